import type { Column, NumberColumn } from '#shared/balls/frame';
import { type Place, quote } from '../format-error.ts';
import { meansMissing } from '../text/decimal.ts';
import type { Fields } from '../text/fields.ts';
import { NumberList } from './number-list.ts';

/** Makes a column from the fields of a text file. An empty field is a missing value. */
export interface Builder {
  add(fields: Fields, field: number): void;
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

  add(fields: Fields, field: number): void {
    const value = fields.number(field);
    if (Number.isNaN(value)) this.#checkMissing(fields.text(field));
    this.#values.push(value);
  }

  finish(): NumberColumn {
    return { kind: 'number', values: this.#values.floats() };
  }

  #checkMissing(text: string): void {
    if (!meansMissing(text)) throw this.#place.fail(`${this.#name} is ${quote(text)}, which is not a number`);
  }
}
