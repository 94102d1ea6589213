import { isAscii } from 'node:buffer';
import { range } from 'd3-array';
import { pickValues, textColumn } from '#shared/data/columns';
import type { TextColumn } from '#shared/data/frame';
import { packedColumn } from '#shared/data/packed-labels';
import { BACKSLASH, decodeText, QUOTE, SPACE } from '../text/characters.ts';
import type { Fields } from '../text/fields.ts';
import { RUN_ROWS, runSpans, runWords } from '../text/run.ts';
import { viewOf, wordAt } from '../text/words.ts';
import type { Builder } from './builder.ts';
import { CodeList } from './code-list.ts';

/** With more labels than this the table has left the cache, and their strings are worth sparing. */
const MANY_LABELS = 2 ** 14;
const ESCAPED_IN_JSON = [...range(SPACE), QUOTE, BACKSLASH];

/** Each text's key and its label's index, and one text as bytes. They serve within one call, so builders share them. */
const runKeys = new Int32Array(RUN_ROWS);
const runCodes = new Int32Array(RUN_ROWS);
let spelling = Buffer.alloc(256);

/** Gathers labels as bytes, and makes a string of each only at the end. */
export class TextBuilder implements Builder {
  readonly texts = this;
  readonly #codes = new CodeList();
  #labelCount = 0;
  /** The labels end to end, with a word to spare after them. */
  #pool = Buffer.allocUnsafe(64);
  #poolView = viewOf(this.#pool);
  /** Where each label starts in the pool, and after them the end. */
  #starts = new Uint32Array(16);
  /** Open addressing. A slot is a text's `keyOf` and a label's index plus one. */
  #slots = new Int32Array(16);

  add({ bytes, starts, ends }: Fields, field: number): void {
    this.#addBytes(viewOf(bytes), starts[field], ends[field]);
  }

  addText(text: string): void {
    if (spelling.length < 3 * text.length + 4) spelling = Buffer.alloc(6 * text.length);
    let length = 0;
    for (; length < text.length && text.charCodeAt(length) < 128; length++)
      spelling[length] = text.charCodeAt(length);
    this.#addBytes(viewOf(spelling), 0, length < text.length ? spelling.write(text) : length);
  }

  /** Adds some of the current run's texts. */
  addRun(first: number, rows: number): void {
    findKeys(first, rows);
    if (this.#labelCount > MANY_LABELS) prefetchSlots(this.#slots, rows);
    this.#findCodes(first, rows);
    this.#codes.pushAll(runCodes.subarray(0, rows), this.#labelCount);
  }

  finish(): TextColumn {
    const values = this.#codes.finish();
    const starts = this.#starts.subarray(0, this.#labelCount + 1);
    const bytes = this.#pool.subarray(0, starts[this.#labelCount]);
    const decode = (): string[] =>
      range(starts.length - 1).map((code) => decodeText(bytes, starts[code], starts[code + 1]));
    // Two encodings may spell one text.
    if (!isAscii(bytes)) return relabel({ kind: 'text', values, labels: decode() }, (label) => label);
    const areIds = this.#labelCount === values.length && this.#labelCount > MANY_LABELS;
    return areIds && !ESCAPED_IN_JSON.some((byte) => bytes.includes(byte))
      ? packedColumn(values, { bytes: this.#pool, starts }, decode)
      : { kind: 'text', values, labels: decode() };
  }

  #addBytes(bytes: DataView, start: number, end: number): void {
    const code = this.#codeOf(keyOf(bytes, start, end), bytes, start, end);
    this.#codes.push(code, this.#labelCount);
  }

  #findCodes(first: number, rows: number): void {
    for (let row = 0, at = 2 * first, last = ~runKeys[0], code = 0; row < rows; row++, at += 2) {
      const key = runKeys[row];
      if (key !== last || isHash(key)) code = this.#codeOf(key, runWords, runSpans[at], runSpans[at + 1]);
      last = key;
      runCodes[row] = code;
    }
  }

  #codeOf(key: number, bytes: DataView, start: number, end: number): number {
    const slots = this.#slots;
    let slot = firstSlot(slots, key);
    for (; slots[slot + 1] > 0; slot = nextSlot(slots, slot)) {
      const code = slots[slot + 1] - 1;
      if (slots[slot] === key && (!isHash(key) || this.#spells(code, bytes, start, end))) return code;
    }
    slots[slot] = key;
    slots[slot + 1] = this.#labelCount + 1;
    return this.#insert(bytes, start, end);
  }

  #spells(code: number, bytes: DataView, start: number, end: number): boolean {
    const shift = this.#starts[code] - start;
    if (this.#starts[code + 1] !== end + shift) return false;
    for (let at = start; at < end; at += 4)
      if (wordAt(bytes, at, end) !== wordAt(this.#poolView, at + shift, end + shift)) return false;
    return true;
  }

  #insert(bytes: DataView, start: number, end: number): number {
    const shift = this.#starts[this.#labelCount] - start;
    if (end + shift + 4 > this.#pool.length) {
      this.#pool = widened(this.#pool, Buffer.allocUnsafe(2 * (end + shift + 4)));
      this.#poolView = viewOf(this.#pool);
    }
    const pool = this.#poolView;
    for (let at = start; at < end; at += 4) pool.setInt32(at + shift, wordAt(bytes, at, end), true);
    if (++this.#labelCount === this.#starts.length)
      this.#starts = widened(this.#starts, new Uint32Array(2 * this.#labelCount));
    this.#starts[this.#labelCount] = end + shift;
    if (this.#labelCount * 4 > this.#slots.length) this.#slots = enlarged(this.#slots);
    return this.#labelCount - 1;
  }
}

/** A text column with each label rewritten. Labels that become equal are merged. */
export function relabel({ values, labels }: TextColumn, rewrite: (label: string) => string): TextColumn {
  const merged = textColumn(labels.length, (code) => rewrite(labels[code]));
  if (merged.labels.length === labels.length) return { kind: 'text', values, labels: merged.labels };
  return { kind: 'text', values: pickValues(merged.values, values), labels: merged.labels };
}

function widened<Values extends TextColumn['values']>(old: TextColumn['values'], values: Values): Values {
  values.set(old);
  return values;
}

/** Up to four ASCII characters are their own key. Other texts have a hash, whose lowest byte no such key has. */
function keyOf(bytes: DataView, start: number, end: number): number {
  let hash = wordAt(bytes, start, end);
  const length = end - start;
  if (length <= 4 && (hash & 0x80808080 & (length < 4 ? ~(-1 << (length << 3)) : -1)) === 0) return hash;
  for (let at = start + 4; at < end; at += 4) hash = stir(hash) ^ wordAt(bytes, at, end);
  return (stir(hash) & ~64) | 128;
}

function stir(hash: number): number {
  const mixed = Math.imul(hash, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

function isHash(key: number): boolean {
  return (key & 192) === 128;
}

function findKeys(first: number, rows: number): void {
  for (let row = 0, at = 2 * first; row < rows; row++, at += 2)
    runKeys[row] = keyOf(runWords, runSpans[at], runSpans[at + 1]);
}

/** In a loop of their own, the processor fetches many scattered slots at once. What it finds is not needed. */
function prefetchSlots(slots: Int32Array, rows: number): void {
  for (let row = 0; row < rows; row++) runCodes[row] = slots[firstSlot(slots, runKeys[row])];
}

function firstSlot(slots: Int32Array, key: number): number {
  return (Math.imul(key, 0x85ebca6b) >>> Math.clz32(slots.length - 1)) & ~1;
}

function nextSlot(slots: Int32Array, slot: number): number {
  return (slot + 2) & (slots.length - 2);
}

function enlarged(old: Int32Array): Int32Array<ArrayBuffer> {
  const slots = new Int32Array(old.length * 4);
  for (let from = 0; from < old.length; from += 2) {
    if (old[from + 1] === 0) continue;
    let slot = firstSlot(slots, old[from]);
    while (slots[slot + 1] > 0) slot = nextSlot(slots, slot);
    slots[slot] = old[from];
    slots[slot + 1] = old[from + 1];
  }
  return slots;
}
