import { columnValue } from '../data/columns.ts';
import type { Column } from '../data/frame.ts';
import { csvCell } from './csv.ts';
import { readableValue } from './describe.ts';

const [COMMA, MINUS, POINT, ZERO] = [...',-.0'].map((character) => character.charCodeAt(0));
/** Of the ASCII characters, those that no spreadsheet makes anything of after a cell's first. */
const HARMLESS = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w .:/-]/.test(String.fromCharCode(code))),
);
/** Numbers with more places, or more digits than 31 bits hold, are left to the language. */
const MOST_PLACES = 6;
const POWERS = Array.from({ length: MOST_PLACES + 1 }, (_, places) => 10 ** places);
const LONGEST_NUMBER = 32;

const encoder = new TextEncoder();

/** Writes the same text as `csvRow` straight into bytes, where a string for each cell takes ten times as long. */
export class CsvWriter {
  bytes = new Uint8Array(1024);
  length = 0;
  readonly #plain: boolean;

  /** A plain line ends without a carriage return. */
  constructor(plain = false) {
    this.#plain = plain;
  }

  addRow(columns: readonly Column[], ball: number): void {
    for (let place = 0; place < columns.length; place++) {
      const column = columns[place];
      if (column.kind === 'text') this.#addLabel(column.labels[column.values[ball]]);
      else if (column.kind === 'bigint') this.#addText(String(columnValue(column, ball)));
      else if (column.values instanceof Float64Array) this.#addNumber(column.values[ball]);
      else this.#addNumber(readableValue(column, ball));
      this.bytes[this.length++] = COMMA;
    }
    if (this.#plain) this.length--;
    else this.bytes[this.length - 1] = 13;
    this.bytes[this.length++] = 10;
  }

  /** Leaves room for a line's end too. */
  #reserve(cell: number): void {
    if (this.length + cell + 2 <= this.bytes.length) return;
    const grown = new Uint8Array(2 * (this.length + cell + 2));
    grown.set(this.bytes);
    this.bytes = grown;
  }

  #addText(text: string): void {
    this.#reserve(3 * text.length);
    this.length += encoder.encodeInto(text, this.bytes.subarray(this.length)).written;
  }

  #addLabel(label: string): void {
    this.#reserve(label.length);
    const { bytes, length } = this;
    let harmless = Number(label.charCodeAt(0) >= ZERO);
    for (let at = 0; at < label.length; at++) {
      const code = label.charCodeAt(at);
      harmless &= code < 128 ? HARMLESS[code] : 0;
      bytes[length + at] = code;
    }
    if (harmless) this.length += label.length;
    else this.#addText(csvCell(label));
  }

  #addNumber(value: number | string): void {
    const size = typeof value === 'number' ? Math.abs(value) : Number.NaN;
    for (let places = 0; places <= MOST_PLACES; places++) {
      const digits = Math.round(size * POWERS[places]);
      if (digits / POWERS[places] !== size || digits >= 2 ** 31) continue;
      this.#addDecimal(Number(value) < 0, digits | 0, places);
      return;
    }
    this.#addText(csvCell(value));
  }

  #addDecimal(negative: boolean, digits: number, places: number): void {
    this.#reserve(LONGEST_NUMBER);
    const { bytes } = this;
    if (negative) bytes[this.length++] = MINUS;
    let count = 1;
    for (let limit = 10; limit <= digits; limit *= 10) count++;
    count = Math.max(count, places + 1);
    this.length += places > 0 ? count + 1 : count;
    for (let written = 0, at = this.length, rest = digits; written < count; written++) {
      if (written === places && places > 0) bytes[--at] = POINT;
      const higher = (rest / 10) | 0;
      bytes[--at] = ZERO + rest - 10 * higher;
      rest = higher;
    }
  }
}
