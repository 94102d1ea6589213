import type { Column, NumberColumn, TextColumn } from '#shared/balls/frame';
import { findElement } from '#shared/style/elements';
import { type Builder, FloatBuilder } from '../columns/builder.ts';
import { NumberList } from '../columns/number-list.ts';
import { relabel, TextBuilder } from '../columns/text-builder.ts';
import { completeElements } from '../frames/atoms.ts';
import { checkSize } from '../limits.ts';
import { POINT, SPACE } from '../text/characters.ts';
import { parseDecimal } from '../text/decimal.ts';
import type { Fields } from '../text/fields.ts';
import { type FixedField, fixedAdder } from '../text/fixed-columns.ts';
import type { Lines } from '../text/lines.ts';
import { finishColumns } from '../text/rows.ts';

const COORDINATES_END = 54;

/** A number that may have outgrown its columns and gone on in hybrid-36: A0000 follows 99999. */
export function parseHybrid(bytes: Buffer, start: number, end: number): number {
  if (start === end || bytes[start] < 65) return parseCount(bytes, start, end);
  const text = bytes.toString('latin1', start, end);
  if (!/^([A-Z\d]+|[a-z\d]+)$/.test(text)) return Number.NaN;
  const block = 36 ** (text.length - 1);
  return Number.parseInt(text, 36) - 10 * block + 10 ** text.length + (text[0] >= 'a' ? 26 * block : 0);
}

/** Keeps hexadecimal such as `186e1` from passing for an exponent. */
function parseCount(bytes: Buffer, start: number, end: number): number {
  for (let index = start; index < end; index++) if (bytes[index] >= 65) return Number.NaN;
  return parseDecimal(bytes, start, end);
}

/** For numbers that programs overflow or misuse, which is no reason to refuse a file. */
class LenientBuilder implements Builder {
  readonly #values = new NumberList();
  readonly #parse: typeof parseHybrid;

  constructor(parse: typeof parseHybrid) {
    this.#parse = parse;
  }

  add({ bytes, starts, ends }: Fields, field: number): void {
    this.#values.push(this.#parse(bytes, starts[field], ends[field]));
  }

  finish(): NumberColumn {
    return { kind: 'number', values: this.#values.narrowest() };
  }
}

/** The ATOM and HETATM records of one model. */
export class PdbAtoms {
  count = 0;
  readonly #lines: Lines;
  readonly #layout: FixedField[];
  readonly #addUsual: () => void;
  /** For a line whose long serial has pushed the other fields one column to the right. */
  readonly #addPushed: () => void;
  /** For a line whose long serial has grown to the left. */
  readonly #addGrown: () => void;
  /** The rows without an element whose short names start in column 13, as two-letter elements do. */
  readonly #startingEarly: number[] = [];
  /** Whether any name starts in column 14. If none does, the writer did not follow that rule. */
  #aligned = false;

  constructor(lines: Lines) {
    const text = (name: string, from: number, to: number): FixedField => ({
      name,
      from,
      to,
      builder: new TextBuilder(),
    });
    this.#lines = lines;
    this.#layout = [
      { name: 'serial', from: 6, to: 11, builder: new LenientBuilder(parseHybrid) },
      text('atom', 12, 16),
      text('alternate location', 16, 17),
      text('residue', 17, 21),
      text('chain', 21, 22),
      { name: 'residue number', from: 22, to: 26, builder: new LenientBuilder(parseHybrid) },
      text('insertion code', 26, 27),
      { name: 'x', from: 30, to: 38, builder: new FloatBuilder(lines, 'x') },
      { name: 'y', from: 38, to: 46, builder: new FloatBuilder(lines, 'y') },
      { name: 'z', from: 46, to: COORDINATES_END, builder: new FloatBuilder(lines, 'z') },
      { name: 'occupancy', from: 54, to: 60, builder: new LenientBuilder(parseDecimal) },
      { name: 'B factor', from: 60, to: 66, builder: new LenientBuilder(parseDecimal) },
      text('segment', 72, 76),
      text('element', 76, 78),
      text('charge', 78, 80),
      text('record', 0, 4),
    ];
    const pushed = this.#layout.map((field) =>
      field.from === 0 ? field : { ...field, from: field.from + (field.from > 6 ? 1 : 0), to: field.to + 1 },
    );
    this.#addUsual = fixedAdder(lines, this.#layout);
    this.#addPushed = fixedAdder(lines, pushed);
    this.#addGrown = fixedAdder(lines, this.#layout.with(0, { ...this.#layout[0], from: 4 }));
  }

  add(): void {
    const lines = this.#lines;
    const { bytes, start } = lines;
    if (lines.end - start < COORDINATES_END) {
      throw lines.fail(`the atom record ends at column ${lines.end - start}, before its coordinates do`);
    }
    checkSize(lines, ++this.count);
    const pushed = bytes[start + 11] > SPACE && bytes[start + 35] === POINT && bytes[start + 43] === POINT;
    if (bytes[start + 12] === SPACE) this.#aligned = true;
    else if (bytes[start + 15] === SPACE && (lines.end - start < 78 || bytes[start + 77] < 65))
      this.#startingEarly.push(this.count - 1);
    const grown = bytes[start + 5] > SPACE && bytes[start + 5] < 65;
    if (pushed) this.#addPushed();
    else if (grown) this.#addGrown();
    else this.#addUsual();
  }

  finish(): Map<string, Column> {
    const columns = finishColumns(this.#layout);
    const rewrite = (name: string, change: (label: string) => string): void => {
      columns.set(name, relabel(columns.get(name) as TextColumn, change));
    };
    // Old entries hold their code and a line number where the element and charge now are.
    rewrite('element', (label) => (findElement(label) ? label : ''));
    rewrite('charge', (label) => (/[-+]/.test(label) ? label : ''));
    rewrite('record', (label) => (label === 'ATOM' ? label : 'HETATM'));
    completeElements(columns, new Set(this.#aligned ? this.#startingEarly : []));
    if ((columns.get('serial') as NumberColumn).values.some(Number.isNaN)) columns.delete('serial');
    return columns;
  }
}
