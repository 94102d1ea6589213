import { columnValue, textColumn } from '#shared/data/columns';
import type { Cell, Column, Frame } from '#shared/data/frame';
import { AtomLines } from '../../atoms/atom-lines.ts';
import { BondList, rowFinder } from '../../atoms/bond-list.ts';
import { elementsOfTypes } from '../../atoms/masses.ts';
import { FormatError } from '../../format-error.ts';
import { numbersOf, XYZ } from '../../frames/assemble.ts';
import { cellOfVectors } from '../../frames/cell.ts';
import { parsedFrameOf } from '../../frames/named-fields.ts';
import type { Input } from '../../input/input.ts';
import { checkSize, grouped } from '../../limits.ts';
import type { ParsedFrame } from '../../reader.ts';
import { SPACE, words } from '../../text/characters.ts';
import { parseNumber } from '../../text/decimal.ts';
import type { Lines } from '../../text/lines.ts';
import { readRows, rowFields } from '../../text/rows.ts';
import { findStyle } from './atom-styles.ts';

const CAPITAL_A = 65;
const SAMPLE_BYTES = 2 ** 14;
const MAX_TYPES = 100_000;
const VELOCITIES = ['vx', 'vy', 'vz'];
/** A row may start with a type's label, but a heading has no number. */
const HEADING = /^[A-Z][A-Za-z\d]*( [A-Z][A-Za-z]*)*$/;

/** The numbers of each header line, by the words after them, such as `atom types` or `xlo xhi`. */
type Header = Map<string, number[]>;

interface Sections {
  atoms?: Map<string, Column>;
  velocities?: Map<string, Column>;
  bonds?: Map<string, Column>;
  /** The rows as they are written, each with its comment last. */
  masses?: string[][];
  labels?: string[][];
}

export function resemblesLammpsData(lines: readonly string[]): boolean {
  const has = (pattern: RegExp): boolean => lines.slice(0, 100).some((line) => pattern.test(line));
  return has(/^\s*\d+\s+atoms\b/) && has(/\d\s+(atom\s+types|xlo\s+xhi|avec)\b/);
}

function splitComment(line: string): [values: string[], comment: string] {
  const [values, comment = ''] = line.split('#', 2);
  return [words(values), comment];
}

/** Ends on the first heading. */
async function readHeader(lines: Lines): Promise<Header> {
  const header: Header = new Map();
  while (await lines.readFilled()) {
    const [values] = splitComment(lines.text(0, 1000));
    if (HEADING.test(values.join(' ')) && header.size > 0) return header;
    const numbers = values.map((word) => parseNumber(word)).filter(Number.isFinite);
    if (numbers.length > 0 && header.size < 1000) header.set(values.slice(numbers.length).join(' '), numbers);
  }
  throw lines.cutOff('the file ends before its atoms');
}

function cellOf(header: Header): Cell | undefined {
  const [[xLow, xHigh], [yLow, yHigh], [zLow, zHigh]] = XYZ.map(
    (axis) => header.get(`${axis}lo ${axis}hi`) ?? [-0.5, 0.5],
  );
  const [xy = 0, xz = 0, yz = 0] = header.get('xy xz yz') ?? [];
  const general = ['avec', 'bvec', 'cvec'].flatMap((name) => header.get(name) ?? []);
  const restricted = header.has('xlo xhi')
    ? [xHigh - xLow, 0, 0, xy, yHigh - yLow, 0, xz, yz, zHigh - zLow]
    : [];
  const cell = cellOfVectors(general.length > 0 ? general : restricted);
  const [x = 0, y = 0, z = 0] = general.length > 0 ? (header.get('abc origin') ?? []) : [xLow, yLow, zLow];
  return cell && { ...cell, origin: [x, y, z] };
}

function readColumns(lines: Lines, count: number, names: readonly string[]): Promise<Map<string, Column>> {
  return readRows(lines, count, rowFields(lines, names, [...XYZ, ...VELOCITIES, 'first', 'second']));
}

async function readAtoms(lines: Lines, header: Header, comment: string): Promise<Map<string, Column>> {
  const [count] = header.get('atoms') ?? [Number.NaN];
  checkSize(lines, count);
  const ahead = (await lines.peek(SAMPLE_BYTES)).toString('latin1').split('\n');
  const rows = ahead
    .map((line) => splitComment(line)[0])
    .filter((row) => row.length > 0)
    .slice(0, count);
  const [typeCount] = header.get('atom types') ?? [Infinity];
  // A row that is cut or damaged is refused at its own line, later.
  const whole = rows.filter((row) => row.length === rows[0].length);
  const style = findStyle(comment, whole, { typeCount, hasBonds: Boolean(header.get('bonds')?.[0]) });
  if (!style) throw lines.fail('the atoms fit no atom style; name it in their heading, as in "Atoms # full"');
  if (style.isGuess)
    lines.input.notices.add(`The file does not name its atom style, so it is read as ${style.name}.`);
  return readColumns(lines, count, style.columns);
}

/** A section with a row for each atom type. Some programs list fewer. */
async function readTypes(lines: Lines): Promise<string[][]> {
  const rows: string[][] = [];
  while (await lines.readFilled()) {
    const [values, comment] = splitComment(lines.text(0, 1000));
    if (HEADING.test(values.join(' '))) {
      lines.back();
      break;
    }
    if (values.length > 1 && rows.push([values[0], values[1], words(comment)[0] ?? '']) > MAX_TYPES)
      throw lines.fail(`the file is over the limit of ${grouped(MAX_TYPES)} atom types`);
  }
  return rows;
}

/** Rows of the sections that are passed over are most of a file, so no string is made of them. */
function startsWithLetter({ bytes, start, end }: Lines): boolean {
  let index = start;
  while (index < end && bytes[index] <= SPACE) index++;
  return bytes[index] >= CAPITAL_A;
}

async function readSections(lines: Lines, header: Header): Promise<Sections> {
  const sections: Sections = {};
  const [[atoms], [bonds]] = ['atoms', 'bonds'].map((name) => header.get(name) ?? [0]);
  let justRead: string | undefined;
  do {
    const [values, comment] = splitComment(lines.text(0, 1000));
    if (values.length === 0) continue;
    const heading = values.join(' ');
    if (justRead === 'Atoms' && /^\d+ \S+ \S+ \S+ /.test(heading))
      throw new FormatError(
        lines.input.name,
        `line ${lines.number}`,
        `there are more than the ${grouped(atoms)} atoms of the header`,
      );
    justRead = heading;
    if (heading === 'Atoms') sections.atoms = await readAtoms(lines, header, comment);
    else if (heading === 'Masses') sections.masses = await readTypes(lines);
    else if (heading === 'Atom Type Labels') sections.labels = await readTypes(lines);
    else if (heading === 'Velocities')
      sections.velocities = await readColumns(lines, atoms, ['id', ...VELOCITIES]);
    else if (heading === 'Bonds')
      sections.bonds = await readColumns(lines, bonds, ['id', 'type', 'first', 'second']);
    else if (await lines.each(() => !startsWithLetter(lines))) lines.back();
  } while (await lines.readFilled());
  if (!sections.atoms) throw lines.cutOff('the file ends before its atoms');
  if (bonds > 0 && !sections.bonds)
    lines.input.notices.add('The header counts bonds and none follow, so the file may be cut off.');
  return sections;
}

/** Types go by their labels where the file has any, and get their elements from their masses. */
function nameTypes(
  columns: Map<string, Column>,
  { masses = [], labels = [] }: Sections,
  isReduced: boolean,
): void {
  const given = columns.get('type') as Column;
  const labelOf = new Map(labels.map(([number, label]) => [number, label]));
  const named = (type: string): string => labelOf.get(type) ?? type;
  const types = textColumn(given.values.length, (row) => named(String(columnValue(given, row))));
  if (labels.length > 0) columns.set('type', types);
  if (isReduced || columns.has('diameter')) return;
  const listed = new Map(
    masses.map(([type, mass, comment]) => [named(type), { mass: parseNumber(mass), comment }]),
  );
  const symbols = elementsOfTypes(
    types.labels.map((type) => {
      const { mass = Number.NaN, comment = '' } = listed.get(type) ?? {};
      return { mass, label: /^\d/.test(type) ? comment : type };
    }),
  );
  if (symbols)
    columns.set(
      'element',
      textColumn(types.values.length, (row) => symbols[types.values[row]]),
    );
}

/** Velocities and bonds name their atoms by id, in any order. */
function joinSections(
  lines: Lines,
  atoms: Map<string, Column>,
  { velocities, bonds }: Sections,
): Pick<Frame, 'bonds'> {
  const ids = numbersOf(atoms.get('id') as Column);
  const rowOf = rowFinder(ids);
  const rowsIn = (section: Map<string, Column>, name: string): Uint32Array =>
    Uint32Array.from(numbersOf(section.get(name) as Column), (id) => {
      const row = rowOf(id);
      if (row !== undefined) return row;
      throw new FormatError(
        lines.input.name,
        undefined,
        `a bond or velocity names the atom ${id}, which is not listed`,
      );
    });
  if (velocities) {
    const rows = rowsIn(velocities, 'id');
    for (const name of VELOCITIES) {
      const [given, values] = [numbersOf(velocities.get(name) as Column), new Float64Array(ids.length)];
      for (let at = 0; at < rows.length; at++) values[rows[at]] = given[at];
      atoms.set(name, { kind: 'number', values });
    }
  }
  if (!bonds) return {};
  const list = new BondList();
  const [firsts, seconds] = [rowsIn(bonds, 'first'), rowsIn(bonds, 'second')];
  for (let at = 0; at < firsts.length; at++) list.add(firsts[at], seconds[at]);
  return list.finish();
}

/** What `read_data` reads and `write_data` writes. Image flags are kept as columns, and are not applied. */
export async function* readLammpsData(input: Input): AsyncGenerator<ParsedFrame> {
  const lines = new AtomLines(input);
  const title = (await lines.expect('the title')).slice(0, 1000);
  if (/^\s*\d+\s+atoms\s*$/.test(title)) lines.back();
  const header = await readHeader(lines);
  const sections = await readSections(lines, header);
  const atoms = sections.atoms as Map<string, Column>;
  const bonds = joinSections(lines, atoms, sections);
  nameTypes(atoms, sections, /units = (?!real|metal)/.test(title));
  const { frame, description } = parsedFrameOf(atoms, XYZ, 'particles');
  if (atoms.has('element'))
    Object.assign(description, {
      kind: 'molecule',
      unit: 'Å',
      roles: { ...description.roles, element: 'element' },
    });
  yield { frame: { ...frame, ...bonds, cell: cellOf(header) }, description };
}
