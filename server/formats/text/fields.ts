import { MAX_COLUMNS } from '../limits.ts';
import { decodeText, POINT, QUOTE, SPACE } from './characters.ts';
import { parseDecimal, scanDecimal } from './decimal.ts';

/** The fields of one line, as ranges of its bytes without the spaces around them. */
export class Fields {
  bytes: Buffer = Buffer.alloc(0);
  /** Fields past the limit on columns are counted but not kept. */
  count = 0;
  readonly starts = new Int32Array(MAX_COLUMNS + 1);
  readonly ends = new Int32Array(MAX_COLUMNS + 1);

  /** Each field's number where splitting found it on the way, and otherwise NaN. */
  readonly values = new Float64Array(MAX_COLUMNS + 1).fill(Number.NaN);
  readonly #point: number;

  constructor(point = POINT) {
    this.#point = point;
  }

  /** Splits at runs of spaces and tabs. The byte at `end` must be one of those or a line feed. */
  splitWords(bytes: Buffer, start: number, end: number): void {
    const { starts, ends, values } = this;
    let count = 0;
    for (let index = start; index < end; index++) {
      if (bytes[index] <= SPACE) continue;
      starts[count] = index;
      index = scanDecimal(bytes, index, end, POINT, values, count);
      if (bytes[index] > SPACE) {
        values[count] = Number.NaN;
        while (bytes[++index] > SPACE);
      }
      ends[count++] = index;
    }
    this.bytes = bytes;
    this.count = count;
  }

  /**
   * Splits a table's row, with quotes as in RFC 4180. A space as the delimiter means any run of spaces and tabs.
   * Returns false if a quote is still open at `end`; otherwise doubled quotes are undone in place.
   */
  splitRow(bytes: Buffer, start: number, end: number, delimiter: number): boolean {
    const { starts, ends, values } = this;
    const point = this.#point === delimiter ? POINT : this.#point;
    const spaced = delimiter === SPACE;
    let doubled: number[] | undefined;
    let count = 0;
    this.bytes = bytes;
    for (let index = start; index <= end; index++) {
      while (index < end && bytes[index] <= SPACE && (spaced || bytes[index] !== delimiter)) index++;
      if (spaced && index === end) break;
      let first = index;
      index = scanDecimal(bytes, index, end, point, values, count);
      if (index > first && (index === end || bytes[index] === delimiter) && count < MAX_COLUMNS) {
        starts[count] = first;
        ends[count++] = index;
        continue;
      }
      values[count] = Number.NaN;
      let closing = -1;
      if (bytes[first] === QUOTE) {
        closing = closingQuote(bytes, index + 1, end);
        if (closing < 0) return false;
        index = closing;
      }
      if (spaced) while (bytes[index] > SPACE) index++;
      else while (index < end && bytes[index] !== delimiter) index++;
      let last = index;
      while (last > first && bytes[last - 1] <= SPACE) last--;
      if (closing >= 0 && last === closing + 1) {
        if (bytes.indexOf(QUOTE, ++first) < --last) {
          doubled ??= [];
          doubled.push(count);
        }
        while (first < last && bytes[first] <= SPACE) first++;
        while (last > first && bytes[last - 1] <= SPACE) last--;
      }
      starts[count] = first;
      ends[count++] = last;
      if (count > MAX_COLUMNS) break;
    }
    this.count = count;
    if (doubled) for (const field of doubled) ends[field] = undouble(bytes, starts[field], ends[field]);
    return true;
  }

  /** Splits at fixed columns, given as the start and end of each field in turn. Fields past the line's end are empty. */
  splitFixed(bytes: Buffer, start: number, end: number, columns: Int32Array): void {
    const { starts, ends } = this;
    this.bytes = bytes;
    this.count = columns.length >> 1;
    for (let field = 0; field < this.count; field++) {
      let last = Math.min(start + columns[field * 2 + 1], end);
      let first = Math.min(start + columns[field * 2], last);
      while (first < last && bytes[first] <= SPACE) first++;
      while (last > first && bytes[last - 1] <= SPACE) last--;
      starts[field] = first;
      ends[field] = last;
    }
  }

  /** Takes fields that are already apart. */
  setTexts(texts: readonly string[]): void {
    this.bytes = Buffer.from(`${texts.join(' ')}\n`);
    this.values.fill(Number.NaN, 0, texts.length);
    this.count = texts.length;
    for (const [field, text] of texts.entries()) {
      this.starts[field] = field === 0 ? 0 : this.ends[field - 1] + 1;
      this.ends[field] = this.starts[field] + Buffer.byteLength(text);
    }
  }

  /** Adds empty fields up to `count`. */
  padTo(count: number): void {
    this.starts.fill(0, this.count, count);
    this.ends.fill(0, this.count, count);
    this.values.fill(Number.NaN, this.count, count);
    this.count = count;
  }

  /** The field's number, or NaN if it is anything else. */
  number(field: number): number {
    const value = this.values[field];
    return Number.isNaN(value)
      ? parseDecimal(this.bytes, this.starts[field], this.ends[field], this.#point)
      : value;
  }

  text(field: number): string {
    return field < this.count ? decodeText(this.bytes, this.starts[field], this.ends[field]) : '';
  }

  texts(): string[] {
    return Array.from({ length: Math.min(this.count, this.starts.length) }, (_, field) => this.text(field));
  }
}

function closingQuote(bytes: Buffer, start: number, end: number): number {
  for (let index = start; index < end; index++) {
    if (bytes[index] !== QUOTE) continue;
    if (bytes[index + 1] !== QUOTE) return index;
    index++;
  }
  return -1;
}

function undouble(bytes: Buffer, start: number, end: number): number {
  let written = start;
  for (let index = start; index < end; index++) {
    if (bytes[index] === QUOTE) index++;
    bytes[written++] = bytes[index];
  }
  return written;
}
