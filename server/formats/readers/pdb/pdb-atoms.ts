import { findElement } from '#shared/chemistry/elements';
import type { Column, Frame } from '#shared/data/frame';
import { completeElements } from '../../atoms/complete-elements.ts';
import { NumberList } from '../../columns/number-list.ts';
import { ShortTexts } from '../../columns/short-texts.ts';
import { relabel } from '../../columns/text-builder.ts';
import { quote } from '../../format-error.ts';
import { frameOf, XYZ } from '../../frames/assemble.ts';
import { checkSize } from '../../limits.ts';
import { POINT, SPACE } from '../../text/characters.ts';
import { meansMissing, parsePadded } from '../../text/decimal.ts';
import { scanFixed } from '../../text/fixed-numbers.ts';
import type { Lines } from '../../text/lines.ts';
import type { AtomRecords } from './atom-records.ts';
import { Numbering } from './numbering.ts';

const CAPITAL_A = 65;
const COORDINATES_END = 54;
/** Where the element, the B factor and the occupancy end. */
const FIELD_ENDS = [78, 66, 60];

/** The current line's x, y and z, and then its occupancy and B factor. */
const scanned = new Float64Array(5);

type TextFields = ConstructorParameters<typeof ShortTexts>[0];

const NAMES: TextFields = {
  atom: [12, 16],
  'alternate location': [16, 17],
  residue: [17, 21],
  chain: [21, 22],
  'insertion code': [26, 27],
};
const PDB_TEXTS: TextFields = {
  element: [76, 78],
  ...NAMES,
  segment: [72, 76],
  charge: [78, 80],
  record: [0, 1],
};
/** AutoDock's type has up to three letters, and some programs start it a column early. */
const PDBQT_TEXTS: TextFields = { ...NAMES, type: [76, 80], record: [0, 1] };

/** AutoDock marks aromatic carbon, acceptors, donors and the ends of an opened ring. `G` and `W` are no atoms. */
function elementOfType(type: string): string {
  if (/^(A|CG\d?)$/.test(type)) return 'C';
  if (/^([NOS]A|[NOH]S|HD)$/.test(type)) return type[0];
  return type !== 'W' && findElement(type) ? type : '';
}

/** Atoms in the fixed columns of PDB, or of PDBQT, which ends each in its partial charge and its type. */
export class PdbAtoms implements AtomRecords {
  count = 0;
  readonly serials = new Numbering(5);
  readonly #lines: Lines;
  readonly #coordinates = [new NumberList(), new NumberList(), new NumberList()];
  readonly #residueNumbering = new Numbering(4);
  readonly #serials = new NumberList();
  readonly #residueNumbers = new NumberList();
  readonly #occupancies = new NumberList();
  readonly #bFactors = new NumberList();
  readonly #partialCharges: NumberList | undefined;
  readonly #texts: ShortTexts;
  /** The rows without an element whose short names start in column 13, as two-letter elements do. */
  readonly #startingEarly: number[] = [];
  /** Whether any name starts in column 14. If none does, the writer did not follow that rule. */
  #aligned = false;
  #shortestLine = 0;

  constructor(lines: Lines, format: 'PDB' | 'PDBQT' = 'PDB') {
    this.#lines = lines;
    this.#texts = new ShortTexts(format === 'PDB' ? PDB_TEXTS : PDBQT_TEXTS);
    if (format === 'PDBQT') this.#partialCharges = new NumberList();
  }

  add(): string | undefined {
    const lines = this.#lines;
    const { bytes, words, start } = lines;
    const end = lines.unterminated && this.isCutShort() ? this.#endOfWholeFields() : lines.end;
    // A serial of six digits either pushes the other fields to the right or grows to the left.
    const shift =
      bytes[start + 11] > SPACE && bytes[start + 35] === POINT && bytes[start + 43] === POINT ? 1 : 0;
    const at = start + shift;
    const fault = this.#readPosition(at);
    if (fault) {
      this.skip();
      return fault;
    }
    for (let axis = 0; axis < 3; axis++) this.#coordinates[axis].push(scanned[axis]);
    const serialStart = bytes[start + 5] > SPACE && bytes[start + 5] < CAPITAL_A ? start + 5 : start + 6;
    this.#serials.push(this.serials.next(bytes, serialStart, at + 11));
    this.#residueNumbers.push(this.#residueNumbering.next(bytes, at + 22, at + 26));
    for (let slot = 3, from = at + 54; slot < 5; slot++, from += 6)
      scanFixed(bytes, words, from, from + 3, Math.min(from + 6, end), scanned, slot);
    this.#occupancies.push(scanned[3]);
    this.#bFactors.push(scanned[4]);
    this.#partialCharges?.push(parsePadded(bytes, at + 66, Math.min(at + 76, end)));
    this.#texts.add(words, start, end, shift);
    if (bytes[at + 12] === SPACE) this.#aligned = true;
    else if (bytes[at + 15] === SPACE && (end < at + 78 || bytes[at + 77] < CAPITAL_A))
      this.#startingEarly.push(this.count);
    if (this.#shortestLine === 0 || end - start < this.#shortestLine) this.#shortestLine = end - start;
    checkSize(lines, ++this.count);
    return undefined;
  }

  skip(): void {
    const unknown = [this.#occupancies, this.#bFactors, this.#partialCharges, ...this.#coordinates];
    for (const list of unknown) list?.push(Number.NaN);
    for (const list of [this.#serials, this.#residueNumbers]) list.push(0);
    this.#texts.add(this.#lines.words, 0, 0, 0);
    checkSize(this.#lines, ++this.count);
  }

  isCutShort(): boolean {
    // What follows the element is blank in most lines, and an editor may have trimmed it.
    const expected = Math.max(COORDINATES_END, Math.min(this.#shortestLine, FIELD_ENDS[0]));
    return this.#lines.end - this.#lines.start < expected;
  }

  #endOfWholeFields(): number {
    const { start, end } = this.#lines;
    return start + (FIELD_ENDS.find((column) => start + column <= end) ?? COORDINATES_END);
  }

  /** Gives the fault, if there is one. */
  #readPosition(at: number): string | undefined {
    const lines = this.#lines;
    const { bytes, words, start, end } = lines;
    if (end < at + COORDINATES_END)
      return `the atom record ends at column ${end - start}, before its coordinates do`;
    for (let axis = 0, from = at + 30; axis < 3; axis++, from += 8) {
      scanFixed(bytes, words, from, from + 4, from + 8, scanned, axis);
      if (!Number.isNaN(scanned[axis])) continue;
      const text = lines.text(from - start, from - start + 8).trim();
      if (!meansMissing(text)) return `${XYZ[axis]} is ${quote(text)}, which is not a number`;
    }
    // A lost or added character before them leaves three numbers that are still readable, and wrong.
    const isShifted = bytes[at + 34] !== POINT && bytes[at + 42] !== POINT && bytes[at + 50] !== POINT;
    const spills = bytes[at + 54] > SPACE && bytes[at + 57] !== POINT;
    return isShifted && (spills || (bytes[at + 29] > SPACE && bytes[at + 28] === SPACE))
      ? 'the coordinates are not in their columns'
      : undefined;
  }

  finish(): Frame {
    const texts = this.#texts.finish();
    const rewrite = (name: string, change: (label: string) => string, from = name): void => {
      const column = texts.get(from);
      if (column) texts.set(name, relabel(column, change));
    };
    // Old entries hold their code and a line number where the element and charge now are.
    rewrite('element', (label) => (findElement(label) ? label : ''));
    rewrite('element', elementOfType, 'type');
    rewrite('charge', (label) => (/[-+]/.test(label) ? label : ''));
    rewrite('record', (label) => (label === 'H' ? 'HETATM' : 'ATOM'));
    const numbers = (list: NumberList): Column => ({ kind: 'number', values: list.narrowest() });
    const columns = new Map<string, Column>([
      ['serial', numbers(this.#serials)],
      ...texts,
      ['residue number', numbers(this.#residueNumbers)],
      ['occupancy', numbers(this.#occupancies)],
      ['B factor', numbers(this.#bFactors)],
    ]);
    if (this.#partialCharges) columns.set('charge', numbers(this.#partialCharges));
    for (const [axis, name] of XYZ.entries())
      columns.set(name, { kind: 'number', values: this.#coordinates[axis].floats() });
    const frame = frameOf(columns, XYZ);
    completeElements(frame, new Set(this.#aligned ? this.#startingEarly : []));
    return frame;
  }
}
