import type { Column } from '#shared/data/frame';
import { decodeText, MINUS, ZERO } from '../text/characters.ts';
import { meansMissing } from '../text/decimal.ts';
import type { Fields } from '../text/fields.ts';
import { type Notation, PLAIN, parseWritten } from '../text/notation.ts';
import type { Builder } from './builder.ts';
import { NumberList } from './number-list.ts';
import { TextBuilder } from './text-builder.ts';

/** A column that is still all numbers after this many rows keeps only their values. */
const SPELLED_ROWS = 1000;
const MISSING_WORDS = 100_000;
/** What people write where a measurement gave no number: not determined, below a limit. */
const NO_READING =
  /^([<>≤≥]=? ?(-?[\d.,]+ ?%?|lo[dq]|m?dl|bg|nwg)|n\.? ?[abdmn]\.?|k\. ?a\.|bdl|missing|unknown|error|tbd|-{2,})$/i;
/** Other words may stand among decimals in up to this share of the rows. */
const STRAY_SHARE = 0.1;
const FEWEST_NUMBERS = 4;

/** For a column of unknown type: numbers for as long as every field is one, and text from then on. */
export class ValueBuilder implements Builder {
  readonly #notation: Notation;
  readonly #numbers = new NumberList();
  #text: TextBuilder | undefined;
  /** The first fields as they were written, each followed by a NUL, in case the column turns out to be text. */
  readonly #spelled: number[] = [];
  /** Later words such as `NA`, by row, for the same case. */
  readonly #words = new Map<number, string>();
  /** What a float64 rounds away from large whole numbers, by row, up to the last of them. */
  readonly #remainders = new NumberList();

  /** Whether text came so late that numbers before it had to be spelled anew: `1.50` as `1.5`. */
  respelled = false;

  /** The words that were taken for missing numbers, though they are not the usual ones for that. */
  strays: { count: number; first: string } | undefined;
  readonly #lenient: boolean;
  #unknownWords = 0;

  /** `lenient` is for tables that people write, where a remark may stand in place of a number. */
  constructor(notation = PLAIN, isText = false, lenient = false) {
    this.#notation = notation;
    this.#lenient = lenient;
    if (isText) this.#text = new TextBuilder();
  }

  get numbers(): NumberList | undefined {
    return this.#text || this.#numbers.length < SPELLED_ROWS ? undefined : this.#numbers;
  }

  get texts(): TextBuilder | undefined {
    return this.#text;
  }

  add(fields: Fields, field: number): void {
    if (this.#text) {
      this.#text.add(fields, field);
      return;
    }
    const value = fields.number(field);
    const start = fields.starts[field];
    const end = fields.ends[field];
    const padded = fields.bytes[start] === ZERO && end > start + 1 && fields.bytes[start + 1] >= ZERO;
    const isOrdinary = start === end || (Math.abs(value) <= Number.MAX_SAFE_INTEGER && !padded);
    if (isOrdinary && this.#numbers.length >= SPELLED_ROWS) this.#numbers.push(value);
    else this.#addWithCare(fields, field);
  }

  #addWithCare(fields: Fields, field: number): void {
    const { bytes, starts, ends } = fields;
    const start = starts[field];
    const end = ends[field];
    let value: number | undefined = fields.number(field);
    if (bytes[start] === ZERO && end - start > 1 && isWhole(bytes, start, end)) value = undefined;
    else if (start < end && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER))
      value = this.#parseUnusual(bytes, start, end);
    if (value === undefined) {
      this.#text = this.#asText(this.#numbers.floats(), this.#remainders.floats());
      this.#text.add(fields, field);
      return;
    }
    if (this.#numbers.length < SPELLED_ROWS) {
      for (let index = start; index < end; index++) this.#spelled.push(bytes[index]);
      this.#spelled.push(0);
    }
    this.#numbers.push(value);
  }

  finish(): Column {
    if (this.#text) return this.#text.finish();
    if (this.#remainders.length === 0 && !this.strays)
      return { kind: 'number', values: this.#numbers.narrowest() };
    const values = this.#numbers.floats();
    const remainders = this.#remainders.floats();
    if (this.strays && !this.#outweighStrays(values)) return this.#asText(values, remainders).finish();
    if (remainders.length === 0) return { kind: 'number', values };
    if (values.some((value) => value % 1 > 0 || value % 1 < 0)) return { kind: 'number', values };
    const exact = new (values.some((value) => value < 0) ? BigInt64Array : BigUint64Array)(values.length);
    let fits = !values.some(Number.isNaN);
    for (let row = 0; fits && row < values.length; row++) {
      const whole = BigInt(values[row]) + BigInt(remainders[row] ?? 0);
      exact[row] = whole;
      fits = exact[row] === whole;
    }
    return fits ? { kind: 'bigint', values: exact } : this.#asText(values, remainders).finish();
  }

  /** The value of a field that is no ordinary number, or nothing if it is text. */
  #parseUnusual(bytes: Buffer, start: number, end: number): number | undefined {
    const text = decodeText(bytes, start, end);
    const row = this.#numbers.length;
    if (isWhole(bytes, start, end)) {
      if (text.length > 20) return undefined;
      while (this.#remainders.length < row) this.#remainders.push(0);
      this.#remainders.push(Number(BigInt(text) - BigInt(Number(text))));
      return Number(text);
    }
    if (!meansMissing(text)) {
      const value = parseWritten(text, this.#notation);
      if (Number.isFinite(value)) return value;
      if (!this.#takeStray(text, row)) return undefined;
    }
    if (this.#words.size < MISSING_WORDS) this.#words.set(row, text);
    return Number.NaN;
  }

  /** Whether the column may yet be numbers with this word in it. One with a digit, such as `V27.0`, is a code. */
  #takeStray(text: string, row: number): boolean {
    if (!this.#lenient) return false;
    if (!NO_READING.test(text) && (/\d/.test(text) || ++this.#unknownWords > 3 + STRAY_SHARE * row))
      return false;
    this.strays = { count: (this.strays?.count ?? 0) + 1, first: this.strays?.first ?? text };
    return true;
  }

  /** Whole numbers with a word among them are labels, as chromosomes are. */
  #outweighStrays(values: Float64Array): boolean {
    const count = values.reduce((sum, value) => sum + Number(!Number.isNaN(value)), 0);
    if (this.#unknownWords === 0) return count > 0;
    const few = count >= FEWEST_NUMBERS && this.#unknownWords <= Math.max(1, STRAY_SHARE * count);
    return few && values.some((value) => Math.abs(value % 1) > 0);
  }

  #asText(values: Float64Array, remainders: Float64Array): TextBuilder {
    this.strays = undefined;
    this.respelled = values.length > SPELLED_ROWS;
    const builder = new TextBuilder();
    const spelled = Buffer.from(this.#spelled);
    let start = 0;
    values.forEach((value, row) => {
      if (row < SPELLED_ROWS) {
        const end = spelled.indexOf(0, start);
        builder.addText(decodeText(spelled, start, end));
        start = end + 1;
      } else if (Number.isInteger(value))
        builder.addText(String(BigInt(value) + BigInt(remainders[row] ?? 0)));
      else builder.addText(Number.isNaN(value) ? (this.#words.get(row) ?? '') : String(value));
    });
    return builder;
  }
}

function isWhole(bytes: Buffer, start: number, end: number): boolean {
  const first = bytes[start] === MINUS ? start + 1 : start;
  for (let index = first; index < end; index++) if ((bytes[index] - ZERO) >>> 0 > 9) return false;
  return first < end;
}
