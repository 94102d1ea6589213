import type { BallId, Column, NumberArray, TextColumn } from './frame.ts';

type Values = Column['values'];

/** A new array of the same type. */
export function arrayLike<Array extends Values>(values: Array, length: number): Array {
  return new (values.constructor as new (length: number) => Array)(length);
}

/** The narrowest array that can index so many labels. */
export function labelIndices(labelCount: number, length: number): TextColumn['values'] {
  if (labelCount <= 0x100) return new Uint8Array(length);
  return labelCount <= 0x10000 ? new Uint16Array(length) : new Uint32Array(length);
}

/** A value in the form that JSON keeps: a 64-bit integer is text only where a number would round it. */
export function columnValue(column: Column, index: number): BallId {
  if (column.kind === 'number') return column.values[index];
  if (column.kind === 'text') return column.labels[column.values[index]];
  const value = column.values[index];
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

export function pickValues<Array extends Values>(
  values: Array,
  rows: ArrayLike<number>,
  picked = arrayLike(values, rows.length),
): Array {
  // A loop that has seen many array types runs several times slower, so the common ones each get their own.
  const { length } = rows;
  if (values instanceof Float64Array) for (let at = 0; at < length; at++) picked[at] = values[rows[at]];
  else if (values instanceof Float32Array) for (let at = 0; at < length; at++) picked[at] = values[rows[at]];
  else if (values instanceof Uint8Array) for (let at = 0; at < length; at++) picked[at] = values[rows[at]];
  else if (values instanceof Uint16Array) for (let at = 0; at < length; at++) picked[at] = values[rows[at]];
  else if (values instanceof Uint32Array) for (let at = 0; at < length; at++) picked[at] = values[rows[at]];
  else for (let at = 0; at < length; at++) picked[at] = values[rows[at]];
  return picked;
}

function areAlike(words: Int32Array): boolean {
  for (let at = 1, { length } = words; at < length; at++) if (words[at] !== words[0]) return false;
  return true;
}

/** Whether one finite value fills the list. */
export function isUniform(values: NumberArray): boolean {
  const first = values[0];
  if (!Number.isFinite(first) || values[values.length - 1] !== first) return false;
  const { length, byteOffset, BYTES_PER_ELEMENT } = values;
  // Between the four values at each end, narrow ones are compared a word at a time.
  const inWords = BYTES_PER_ELEMENT < 4 && length > 64 && byteOffset % 4 === 0;
  for (let at = 1; at < (inWords ? 4 : length / 2); at++)
    if (values[at] !== first || values[length - 1 - at] !== first) return false;
  return !inWords || areAlike(new Int32Array(values.buffer, byteOffset, values.byteLength >> 2));
}

/** A text column of `length` values, with only the labels that occur. */
export function textColumn(length: number, labelAt: (index: number) => string): TextColumn {
  const codes = new Map<string, number>();
  const wide = new Uint32Array(length);
  for (let at = 0; at < length; at++) {
    const label = labelAt(at);
    const code = codes.get(label) ?? codes.size;
    if (code === codes.size) codes.set(label, code);
    wide[at] = code;
  }
  const values = labelIndices(codes.size, length);
  values.set(wide);
  return { kind: 'text', values, labels: [...codes.keys()] };
}

/** As `textColumn` would make it, but from the labels' numbers, so that no text is read. */
function withUsedLabels(codes: TextColumn['values'], all: readonly string[]): TextColumn {
  const shift = Math.clz32(Math.max(2, Math.min(codes.length, all.length) * 1.5));
  // An open hash table. A slot is a label's old number and its new one from 1.
  const slots = new Uint32Array(2 * 2 ** (32 - shift));
  const wide = new Uint32Array(codes);
  const used = new Uint32Array(Math.min(codes.length, all.length));
  let count = 0;
  for (let at = 0; at < wide.length; at++) {
    let slot = 2 * (Math.imul(wide[at], 0x9e3779b1) >>> shift);
    while (slots[slot + 1] !== 0 && slots[slot] !== wide[at]) slot = (slot + 2) & (slots.length - 1);
    if (slots[slot + 1] === 0) {
      slots[slot] = used[count] = wide[at];
      slots[slot + 1] = ++count;
    }
    wide[at] = slots[slot + 1] - 1;
  }
  // In a loop of their own, the processor fetches many scattered labels at once.
  const labels = new Array<string>(count);
  for (let at = 0; at < count; at++) labels[at] = all[used[at]];
  const values = labelIndices(labels.length, wide.length);
  values.set(wide);
  return { kind: 'text', values, labels };
}

/** The given rows of a column, in the given order. */
export function pickRows(column: Column, rows: ArrayLike<number>): Column {
  if (column.kind === 'number') return { kind: 'number', values: pickValues(column.values, rows) };
  if (column.kind === 'bigint') return { kind: 'bigint', values: pickValues(column.values, rows) };
  const { labels, values } = column;
  if (labels.length <= 0x100) return { kind: 'text', values: pickValues(values, rows), labels };
  return withUsedLabels(pickValues(values, rows), labels);
}

/** Arrays end to end, as float64 if their types differ. */
export function joinValues<Array extends NumberArray>(parts: readonly Array[]): Array | Float64Array {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const alike = parts.length > 0 && parts.every((part) => part.constructor === parts[0].constructor);
  const joined = alike ? arrayLike(parts[0], length) : new Float64Array(length);
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

/** Looks each part's labels up once, and not for every value. */
function joinTexts(parts: readonly TextColumn[], length: number): TextColumn {
  const codes = new Map<string, number>();
  const wide = new Uint32Array(length);
  let filled = 0;
  for (const { values, labels } of parts) {
    const known = new Int32Array(labels.length).fill(-1);
    for (let at = 0; at < values.length; at++) {
      const own = values[at];
      if (known[own] < 0) known[own] = codes.get(labels[own]) ?? codes.set(labels[own], codes.size).size - 1;
      wide[filled++] = known[own];
    }
  }
  const values = labelIndices(codes.size, length);
  values.set(wide);
  return { kind: 'text', values, labels: [...codes.keys()] };
}

/** Columns end to end. Those of unlike kinds become text, which loses nothing. */
export function joinColumns(parts: readonly Column[]): Column {
  if (parts.every((part) => part.kind === 'number')) {
    return { kind: 'number', values: joinValues(parts.map((part) => part.values)) };
  }
  const length = parts.reduce((sum, part) => sum + part.values.length, 0);
  const [first] = parts;
  if (
    first.kind === 'bigint' &&
    parts.every((part) => part.values.constructor === first.values.constructor)
  ) {
    const values = arrayLike(first.values, length);
    let offset = 0;
    for (const part of parts) {
      values.set(part.values as typeof values, offset);
      offset += part.values.length;
    }
    return { kind: 'bigint', values };
  }
  if (parts.every((part) => part.kind === 'text')) return joinTexts(parts, length);
  let part = 0;
  let offset = 0;
  return textColumn(length, (at) => {
    while (at - offset >= parts[part].values.length) offset += parts[part++].values.length;
    const value = columnValue(parts[part], at - offset);
    return Number.isNaN(value) ? '' : String(value);
  });
}

/** As `joinColumns` where no value comes twice, which spares looking each text up among the rest. */
export function joinDistinct(parts: readonly Column[]): Column {
  if (parts.length === 0 || !parts.every((part) => part.kind === 'text')) return joinColumns(parts);
  const labels = new Array<string>(parts.reduce((sum, { values }) => sum + values.length, 0));
  let filled = 0;
  for (const { values, labels: own } of parts)
    for (let at = 0; at < values.length; at++) labels[filled++] = own[values[at]];
  return { kind: 'text', values: countUp(labels.length), labels };
}

/** The numbers from `first` on. */
export function countUp(length: number, first = 0): Uint32Array {
  const numbers = new Uint32Array(length);
  for (let at = 0; at < length; at++) numbers[at] = first + at;
  return numbers;
}
