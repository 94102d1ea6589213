import { findElement } from '#shared/chemistry/elements';
import type { Column, TextColumn } from '#shared/data/frame';
import { checkMissing } from '../columns/builder.ts';
import { NumberList } from '../columns/number-list.ts';
import { ShortTexts } from '../columns/short-texts.ts';
import { relabel } from '../columns/text-builder.ts';
import { XYZ } from '../frames/assemble.ts';
import { completeElements } from '../frames/atoms.ts';
import { checkSize } from '../limits.ts';
import { POINT, SPACE, ZERO } from '../text/characters.ts';
import { parsePadded } from '../text/decimal.ts';
import type { Lines } from '../text/lines.ts';

const CAPITAL_A = 65;
const COORDINATES_END = 54;

/** A number that may have outgrown its columns and gone on in hybrid-36, where A0000 follows 99999. */
export function parseHybrid(bytes: Buffer, start: number, end: number): number {
  let index = start;
  while (index < end && bytes[index] === SPACE) index++;
  const first = index;
  let value = 0;
  for (; index < end && (bytes[index] - ZERO) >>> 0 <= 9; index++) value = value * 10 + bytes[index] - ZERO;
  if (index === end && index > first) return value;
  const text = bytes.toString('latin1', start, end);
  if (/^ *-?\d+ *$/.test(text)) return Number(text);
  if (!/^([A-Z][A-Z\d]+|[a-z][a-z\d]+)$/.test(text)) return Number.NaN;
  const block = 36 ** (text.length - 1);
  return Number.parseInt(text, 36) - 10 * block + 10 ** text.length + (text[0] >= 'a' ? 26 * block : 0);
}

/** The ATOM and HETATM records of one model. Only a bad coordinate is a reason to refuse one. */
export class PdbAtoms {
  count = 0;
  readonly #lines: Lines;
  readonly #coordinates = [new NumberList(), new NumberList(), new NumberList()];
  readonly #serials = new NumberList();
  readonly #residueNumbers = new NumberList();
  readonly #occupancies = new NumberList();
  readonly #bFactors = new NumberList();
  readonly #texts = new ShortTexts({
    element: [76, 78],
    atom: [12, 16],
    'alternate location': [16, 17],
    residue: [17, 21],
    chain: [21, 22],
    'insertion code': [26, 27],
    segment: [72, 76],
    charge: [78, 80],
    record: [0, 1],
  });
  /** The rows without an element whose short names start in column 13, as two-letter elements do. */
  readonly #startingEarly: number[] = [];
  /** Whether any name starts in column 14. If none does, the writer did not follow that rule. */
  #aligned = false;

  constructor(lines: Lines) {
    this.#lines = lines;
  }

  add(): void {
    const lines = this.#lines;
    const { bytes, start, end } = lines;
    // A serial of six digits either pushes the other fields to the right or grows to the left.
    const shift =
      bytes[start + 11] > SPACE && bytes[start + 35] === POINT && bytes[start + 43] === POINT ? 1 : 0;
    const at = start + shift;
    if (end < at + COORDINATES_END)
      throw lines.fail(`the atom record ends at column ${end - start}, before its coordinates do`);
    this.#serials.push(
      parseHybrid(
        bytes,
        bytes[start + 5] > SPACE && bytes[start + 5] < CAPITAL_A ? start + 5 : start + 6,
        at + 11,
      ),
    );
    this.#residueNumbers.push(parseHybrid(bytes, at + 22, at + 26));
    for (let axis = 0, from = at + 30; axis < 3; axis++, from += 8) {
      const value = parsePadded(bytes, from, from + 8);
      if (Number.isNaN(value))
        checkMissing(lines, XYZ[axis], lines.text(from - start, from - start + 8).trim());
      this.#coordinates[axis].push(value);
    }
    this.#occupancies.push(parsePadded(bytes, at + 54, Math.min(at + 60, end)));
    this.#bFactors.push(parsePadded(bytes, at + 60, Math.min(at + 66, end)));
    this.#texts.add(bytes, start, end, shift);
    if (bytes[at + 12] === SPACE) this.#aligned = true;
    else if (bytes[at + 15] === SPACE && (end < at + 78 || bytes[at + 77] < CAPITAL_A))
      this.#startingEarly.push(this.count);
    checkSize(lines, ++this.count);
  }

  finish(): Map<string, Column> {
    const texts = this.#texts.finish();
    const rewrite = (name: string, change: (label: string) => string): void => {
      texts.set(name, relabel(texts.get(name) as TextColumn, change));
    };
    // Old entries hold their code and a line number where the element and charge now are.
    rewrite('element', (label) => (findElement(label) ? label : ''));
    rewrite('charge', (label) => (/[-+]/.test(label) ? label : ''));
    rewrite('record', (label) => (label === 'A' ? 'ATOM' : 'HETATM'));
    const serials = this.#serials.narrowest();
    const columns = new Map<string, Column>([
      ['serial', { kind: 'number', values: serials }],
      ...texts,
      ['residue number', { kind: 'number', values: this.#residueNumbers.narrowest() }],
      ['occupancy', { kind: 'number', values: this.#occupancies.narrowest() }],
      ['B factor', { kind: 'number', values: this.#bFactors.narrowest() }],
      ...XYZ.map((name, axis): [string, Column] => [
        name,
        { kind: 'number', values: this.#coordinates[axis].floats() },
      ]),
    ]);
    completeElements(columns, new Set(this.#aligned ? this.#startingEarly : []));
    if (serials instanceof Float64Array && serials.some(Number.isNaN)) columns.delete('serial');
    return columns;
  }
}
