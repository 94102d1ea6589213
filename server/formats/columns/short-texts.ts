import type { TextColumn } from '#shared/data/frame';
import { decodeText } from '../text/characters.ts';
import { CodeList } from './code-list.ts';
import { relabel } from './text-builder.ts';

const PAGE_ROWS = 2 ** 9;

/** These serve only within one call: a field's codes, and the words that it has held lately, each with its code. */
const pageCodes = new Int32Array(PAGE_ROWS);
const recent = new Int32Array(2 * 128);

/** Gathers fixed columns of up to four characters. Each is read as one word, and becomes text only at the end. */
export class ShortTexts {
  readonly #fields: { name: string; from: number; to: number; known: Map<number, number>; codes: CodeList }[];
  /** Each field's start and the bits of its word that count, for lines of the latest length and shift. */
  readonly #places: Int32Array;
  #shape = -1;
  /** The words of the latest lines. */
  readonly #page: Int32Array;
  #filled = 0;

  constructor(fields: Record<string, [from: number, to: number]>) {
    this.#fields = Object.entries(fields).map(([name, [from, to]]) => ({
      name,
      from,
      to,
      known: new Map(),
      codes: new CodeList(),
    }));
    this.#places = new Int32Array(2 * this.#fields.length);
    this.#page = new Int32Array(PAGE_ROWS * this.#fields.length);
  }

  /** Adds a line whose fields stand `shift` columns further right than usual. */
  add(words: DataView, start: number, end: number, shift: number): void {
    if (2 * (end - start) + shift !== this.#shape) this.#place(end - start, shift);
    const places = this.#places;
    const page = this.#page;
    let filled = this.#filled;
    for (let at = 0, { length } = places; at < length; at += 2)
      page[filled++] = words.getInt32(start + places[at], true) & places[at + 1];
    this.#filled = filled;
    if (filled === page.length) this.#emptyPage();
  }

  finish(): Map<string, TextColumn> {
    this.#emptyPage();
    const bytes = Buffer.alloc(4);
    return new Map(
      this.#fields.map(({ name, known, codes }) => {
        const labels = [...known.keys()].map((word) => decodeText(bytes, 0, bytes.writeInt32LE(word)));
        const column: TextColumn = { kind: 'text', values: codes.finish(), labels };
        return [name, relabel(column, (label) => label.replaceAll('\0', '').trim())];
      }),
    );
  }

  #place(length: number, shift: number): void {
    this.#shape = 2 * length + shift;
    this.#fields.forEach(({ from, to }, field) => {
      const start = Math.min(from > 0 ? from + shift : 0, length);
      const characters = Math.min(to - from, length - start);
      this.#places[2 * field] = start;
      this.#places[2 * field + 1] = characters < 4 ? (1 << (8 * characters)) - 1 : -1;
    });
  }

  #emptyPage(): void {
    const width = this.#fields.length;
    const rows = this.#filled / width;
    for (const [field, { known, codes }] of this.#fields.entries()) {
      encode(this.#page, field, width, rows, known);
      codes.pushAll(pageCodes.subarray(0, rows), known.size);
    }
    this.#filled = 0;
  }
}

/** Finds the index of each of a field's words among the distinct ones. */
function encode(
  page: Int32Array,
  field: number,
  width: number,
  rows: number,
  known: Map<number, number>,
): void {
  recent.fill(-1);
  for (let row = 0, at = field, last = ~page[field], code = 0; row < rows; row++, at += width) {
    if (page[at] !== last) {
      last = page[at];
      const slot = (Math.imul(last, 0x9e3779b1) >>> 25) << 1;
      if (recent[slot] !== last || recent[slot + 1] < 0) {
        recent[slot] = last;
        recent[slot + 1] = known.get(last) ?? known.set(last, known.size).size - 1;
      }
      code = recent[slot + 1];
    }
    pageCodes[row] = code;
  }
}
