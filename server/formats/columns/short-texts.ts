import { labelIndices } from '#shared/data/columns';
import type { TextColumn } from '#shared/data/frame';
import { decodeText } from '../text/characters.ts';
import { relabel } from './text-builder.ts';

const PAGE_ROWS = 2 ** 10;

/** Gathers fixed columns of up to four characters. Each is kept as one number, and becomes text only at the end. */
export class ShortTexts {
  readonly #names: string[];
  /** The start and end of each field in turn. */
  readonly #columns: Int32Array;
  readonly #pages: Int32Array[] = [];
  #count = 0;

  constructor(fields: Record<string, [from: number, to: number]>) {
    this.#names = Object.keys(fields);
    this.#columns = Int32Array.from(Object.values(fields).flat());
  }

  /** Adds a line whose fields stand `shift` columns further right than usual. */
  add(bytes: Buffer, start: number, end: number, shift: number): void {
    const columns = this.#columns;
    const width = columns.length >> 1;
    const row = this.#count++ % PAGE_ROWS;
    if (row === 0) this.#pages.push(new Int32Array(PAGE_ROWS * width));
    const page = this.#pages[this.#pages.length - 1];
    for (let field = 0; field < width; field++) {
      const from = columns[field * 2];
      const base = from > 0 ? start + shift : start;
      const to = Math.min(base + columns[field * 2 + 1], end);
      let packed = 0;
      for (let index = base + from; index < to; index++) packed = (packed << 8) | bytes[index];
      page[field * PAGE_ROWS + row] = packed;
    }
  }

  finish(): Map<string, TextColumn> {
    return new Map(this.#names.map((name, field) => [name, this.#column(field)]));
  }

  #column(field: number): TextColumn {
    const codes = new Map<number, number>();
    let values = labelIndices(1, this.#count);
    for (const [index, page] of this.#pages.entries()) {
      const rows = page.subarray(
        field * PAGE_ROWS,
        field * PAGE_ROWS + Math.min(PAGE_ROWS, this.#count - index * PAGE_ROWS),
      );
      encode(rows, codes);
      if (codes.size > 256 ** values.BYTES_PER_ELEMENT) {
        const wider = labelIndices(codes.size, this.#count);
        wider.set(values);
        values = wider;
      }
      values.set(rows, index * PAGE_ROWS);
    }
    const bytes = Buffer.alloc(4);
    const labels = [...codes.keys()].map((packed) => decodeText(bytes, 0, bytes.writeInt32BE(packed)));
    return relabel({ kind: 'text', values, labels }, (label) => label.replaceAll('\0', '').trim());
  }
}

/** Replaces each value by its index among the distinct ones. */
function encode(rows: Int32Array, codes: Map<number, number>): void {
  for (let row = 0, last = ~rows[0], code = 0; row < rows.length; row++) {
    if (rows[row] !== last) {
      last = rows[row];
      code = codes.get(last) ?? codes.size;
      if (code === codes.size) codes.set(last, code);
    }
    rows[row] = code;
  }
}
