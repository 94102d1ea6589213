import type { Column, NumberColumn } from '#shared/balls/frame';
import { type Place, quote } from '../format-error.ts';
import { decodeText } from '../text/characters.ts';
import { meansMissing, parseDecimal } from '../text/decimal.ts';
import { NumberList } from './number-list.ts';

/** Makes a column from the fields of a text file. An empty field is a missing value. */
export interface Builder {
  add(bytes: Buffer, start: number, end: number): void;
  finish(): Column;
}

/** For a field that must be a number, such as a coordinate. */
export class FloatBuilder implements Builder {
  readonly #values = new NumberList();
  readonly #place: Place;
  readonly #name: string;

  constructor(place: Place, name: string) {
    this.#place = place;
    this.#name = name;
  }

  add(bytes: Buffer, start: number, end: number): void {
    const value = parseDecimal(bytes, start, end);
    if (Number.isNaN(value)) this.#checkMissing(decodeText(bytes, start, end));
    this.#values.push(value);
  }

  finish(): NumberColumn {
    return { kind: 'number', values: this.#values.floats() };
  }

  #checkMissing(text: string): void {
    if (!meansMissing(text)) throw this.#place.fail(`${this.#name} is ${quote(text)}, which is not a number`);
  }
}
