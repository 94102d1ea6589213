import type { Column, NumberColumn } from '#shared/data/frame';
import { type Place, quote } from '../format-error.ts';
import { meansMissing } from '../text/decimal.ts';
import type { Fields } from '../text/fields.ts';
import { NumberList } from './number-list.ts';

/** Makes a column from the fields of a text file. An empty field is a missing value. */
export interface Builder {
  add(fields: Fields, field: number): void;
  /** Where ordinary numbers may be put without going through `add`, if at present they may. */
  readonly numbers?: NumberList;
  /** The same for texts. */
  readonly texts?: { addRun(first: number, rows: number): void };
  /** Tells the builder how many rows will come. */
  reserve?(count: number): void;
  finish(): Column;
}

/** For a field that must be a number, such as a coordinate. */
export class FloatBuilder implements Builder {
  readonly numbers = new NumberList();
  readonly #place: Place;
  readonly #name: string;

  constructor(place: Place, name: string) {
    this.#place = place;
    this.#name = name;
  }

  reserve(count: number): void {
    this.numbers.reserve(count);
  }

  add(fields: Fields, field: number): void {
    const value = fields.number(field);
    if (Number.isNaN(value)) checkMissing(this.#place, this.#name, fields.text(field));
    this.numbers.push(value);
  }

  finish(): NumberColumn {
    return { kind: 'number', values: this.numbers.floats() };
  }
}

/** Refuses text in place of a number, unless it says that there is none. */
function checkMissing(place: Place, name: string, text: string): void {
  if (!meansMissing(text)) throw place.fail(`${name} is ${quote(text)}, which is not a number`);
}
