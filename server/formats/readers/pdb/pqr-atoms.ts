import { findElement } from '#shared/chemistry/elements';
import type { Frame } from '#shared/data/frame';
import { completeElements } from '../../atoms/complete-elements.ts';
import { frameOf, XYZ } from '../../frames/assemble.ts';
import { checkSize } from '../../limits.ts';
import { POINT } from '../../text/characters.ts';
import { Fields } from '../../text/fields.ts';
import type { Lines } from '../../text/lines.ts';
import { finishColumns, type RowField, rowFields } from '../../text/rows.ts';
import type { AtomRecords } from './atom-records.ts';
import { Numbering } from './numbering.ts';

const NAMES = ['record', 'serial', 'atom', 'residue', 'chain', 'residue number', 'insertion code'];
const NUMBERS = [...XYZ, 'charge', 'radius'];
const COLUMNS = [...NAMES, ...NUMBERS, 'element'];

const NUMBER = String.raw`\s*(-?\d+\.\d{3}(?=\d{4}\.)|[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?![\d.]))`;
/** Most programs write PDB's columns, in which long values touch: `HETATM10001`, `HD11NLEU`, `A1000`, `1.000-100.000`. */
const TOUCHING = new RegExp(
  String.raw`^(ATOM|HETATM)\s*(\S+)\s+(\S{1,4}(?=\s)|\S{4}|\S+)\s*(\S{1,4}(?=\s)|\S{3,4})\s+([a-z]\s*|\S\s+)?(-?\d+)([a-z]?)(?=\s)` +
    String.raw`${NUMBER.repeat(5)}(?:\s+([a-z]\S*))?\s*$`,
  'i',
);
const LONGEST_LINE = 200;

/** Where each column is among a line's words, with a chain and without. Word 12 is always empty. */
const WITH_CHAIN = [0, 1, 2, 3, 4, 5, 12, 6, 7, 8, 9, 10, 12];
const WITHOUT_CHAIN = [0, 1, 2, 3, 12, 4, 12, 5, 6, 7, 8, 9, 12];
const IN_ORDER = COLUMNS.map((_, field) => field);

/** Used only between two waits, so readings can share it. */
const fields = new Fields();

/** PQR parts its values by spaces, may lack the chain, and ends each atom in its charge and its radius. */
export class PqrAtoms implements AtomRecords {
  count = 0;
  readonly serials = new Numbering(5);
  readonly #lines: Lines;
  readonly #layout: RowField[];
  /** Of the last atom's radius. */
  #decimals = 0;

  constructor(lines: Lines) {
    this.#lines = lines;
    const texts = COLUMNS.filter((name) => !/serial|number/.test(name));
    this.#layout = rowFields(lines, COLUMNS, NUMBERS, texts);
  }

  add(): string | undefined {
    const lines = this.#lines;
    const places = lines.unterminated && this.isCutShort() ? undefined : this.#split();
    if (!places) {
      this.skip();
      return 'the atom does not end in its residue number, x, y, z, charge and radius';
    }
    const radiusEnd = fields.ends[places[11]];
    this.#decimals =
      radiusEnd - Math.max(fields.starts[places[11]], fields.bytes.lastIndexOf(POINT, radiusEnd - 1)) - 1;
    this.#addRow(places);
    return undefined;
  }

  skip(): void {
    fields.setTexts(COLUMNS.map((name) => (/serial|number/.test(name) ? '0' : '')));
    this.#addRow(IN_ORDER);
  }

  isCutShort(): boolean {
    const decimals = /\.(\d*)$/.exec(this.#lines.text(0, LONGEST_LINE))?.[1].length ?? 0;
    const endsInNumber = /[\d.]$/.test(this.#lines.text(0, LONGEST_LINE));
    return !this.#split() || (endsInNumber && decimals < this.#decimals);
  }

  /** Splits the line into `fields`, and gives each column's place among them. */
  #split(): readonly number[] | undefined {
    const lines = this.#lines;
    if (lines.end - lines.start > LONGEST_LINE) return undefined;
    fields.splitWords(lines.bytes, lines.start, lines.end);
    const { count, values } = fields;
    let isPlain =
      (count === 10 || count === 11) && !Number.isNaN(values[1]) && Number.isInteger(values[count - 6]);
    for (let field = count - 5; isPlain && field < count; field++) isPlain = !Number.isNaN(values[field]);
    if (isPlain) {
      fields.padTo(COLUMNS.length);
      return count === 11 ? WITH_CHAIN : WITHOUT_CHAIN;
    }
    const match = TOUCHING.exec(lines.text());
    if (!match) return undefined;
    const texts = match.slice(1).map((text = '') => text.trim());
    fields.setTexts(findElement(texts[12]) ? texts : texts.with(12, ''));
    return IN_ORDER;
  }

  #addRow(places: readonly number[]): void {
    for (let column = 0; column < places.length; column++)
      this.#layout[column].builder.add(fields, places[column]);
    checkSize(this.#lines, ++this.count);
  }

  finish(): Frame {
    const frame = frameOf(finishColumns(this.#layout), XYZ);
    completeElements(frame);
    return frame;
  }
}
