import type { Cell } from '#shared/data/frame';
import { AtomLines } from '../../atoms/atom-lines.ts';
import { addElementsOfMasses } from '../../atoms/masses.ts';
import { frameValues } from '../../atoms/title-values.ts';
import { list, quote } from '../../format-error.ts';
import { type Axes, distinctNames, XYZ } from '../../frames/assemble.ts';
import { chosenAxes } from '../../frames/axes.ts';
import { cellOfVectors, placeInCell } from '../../frames/cell.ts';
import { parsedFrameOf } from '../../frames/named-fields.ts';
import type { Input } from '../../input/input.ts';
import { checkSize } from '../../limits.ts';
import type { ParsedFrame, ReadOptions } from '../../reader.ts';
import { words } from '../../text/characters.ts';
import { parseNumber } from '../../text/decimal.ts';
import type { Lines } from '../../text/lines.ts';
import { readRows, rowFields } from '../../text/rows.ts';

/** Wrapped, unwrapped, scaled, and scaled and unwrapped. */
const POSITIONS = ['', 'u', 's', 'su'].map((suffix): Axes => [`x${suffix}`, `y${suffix}`, `z${suffix}`]);
/** What versions before 2009 wrote without naming it. */
const UNNAMED = ['id', 'type', 'xs', 'ys', 'zs'];
const UNITS = new Map(Object.entries({ real: 'Å', metal: 'Å', si: 'm', cgs: 'cm', micro: 'µm', nano: 'nm' }));

/** The text dumps of LAMMPS and LIGGGHTS, in the styles atom and custom. */
export async function* readLammps(input: Input, options: ReadOptions): AsyncGenerator<ParsedFrame> {
  const lines = new AtomLines(input);
  let unit: string | undefined;
  let time: number | undefined;
  let elapsed = Number.NaN;
  let count: number | undefined;
  let cell: Cell | undefined;
  let begun = false;
  while (await lines.readFilled()) {
    if (!lines.text().trimStart().startsWith('ITEM:'))
      throw lines.fail(`expected an ITEM line, found ${quote(lines.text().trim())}`);
    const [item, ...rest] = words(lines.text().trimStart().slice(5));
    begun = true;
    if (item === 'TIMESTEP') [time] = await readNumbers(lines, 1, 'the time step');
    else if (item === 'TIME') [elapsed] = await readNumbers(lines, 1, 'the time');
    else if (item === 'UNITS') unit = UNITS.get((await lines.expect('the units')).trim());
    else if (item === 'BOX') cell = await readBox(lines, rest);
    else if (item === 'NUMBER') {
      if (rest[1] === 'ENTRIES') throw lines.fail('this is a local dump, which lists no atoms');
      [count] = await readNumbers(lines, 1, 'the number of atoms');
      checkSize(lines, count);
    } else if (item === 'ATOMS') {
      if (count === undefined) throw lines.fail('the atoms come before their number');
      if (lines.unterminated && count > 0) break;
      const { frame, description } = await readAtoms(
        lines,
        count,
        rest.length > 0 ? rest : UNNAMED,
        cell,
        options,
      );
      yield {
        frame: { ...frame, cell, time, values: frameValues([['elapsed time', elapsed]]) },
        description: { ...description, timeUnit: 'step', ...(unit && { unit }) },
      };
      count = undefined;
      begun = false;
    } else await skipItem(lines);
  }
  if (begun) throw lines.cutOff('the file ends before the atoms of its frame');
}

async function skipItem(lines: Lines): Promise<void> {
  while (await lines.readFilled()) if (lines.text().includes('ITEM:')) return lines.back();
}

async function readNumbers(lines: Lines, count: number, part: string): Promise<number[]> {
  if (!(await lines.readFilled())) throw lines.cutOff(`the file ends before ${part}`);
  const numbers = words(lines.text())
    .slice(0, count)
    .map((word) => parseNumber(word));
  if (numbers.length < count || numbers.some(Number.isNaN))
    throw lines.fail(`expected ${part}, found ${quote(lines.text().trim())}`);
  return numbers;
}

async function readBox(lines: Lines, flags: readonly string[]): Promise<Cell | undefined> {
  const width = flags.includes('abc') ? 4 : flags.includes('xy') ? 3 : 2;
  const rows: number[][] = [];
  while (rows.length < 3) rows.push(await readNumbers(lines, width, `${width} numbers of the box`));
  const [a = true, b = true, c = true] = flags
    .filter((flag) => /^[pfsm]{2}$/.test(flag))
    .map((flag) => flag === 'pp');
  const { origin, vectors } =
    width === 4
      ? { origin: rows.map((row) => row[3]), vectors: rows.flatMap((row) => row.slice(0, 3)) }
      : tiltedBox(rows);
  const cell = cellOfVectors(vectors);
  return cell && { ...cell, origin: [origin[0], origin[1], origin[2]], periodic: [a, b, c] };
}

/** A tilted box is written as the bounds around it, so the tilts come off them. */
function tiltedBox([[xLow, xHigh, xy = 0], [yLow, yHigh, xz = 0], [zLow, zHigh, yz = 0]]: number[][]): {
  origin: number[];
  vectors: number[];
} {
  const origin = [xLow - Math.min(0, xy, xz, xy + xz), yLow - Math.min(0, yz), zLow];
  const width = xHigh - Math.max(0, xy, xz, xy + xz) - origin[0];
  const depth = yHigh - Math.max(0, yz) - origin[1];
  return { origin, vectors: [width, 0, 0, xy, depth, 0, xz, yz, zHigh - zLow] };
}

async function readAtoms(
  lines: Lines,
  count: number,
  header: readonly string[],
  cell: Cell | undefined,
  options: ReadOptions,
): Promise<ParsedFrame> {
  checkSize(lines, count, header.length);
  const names = distinctNames(header);
  const axes = options.columns
    ? chosenAxes(lines, names, options.columns)
    : (POSITIONS.find((triple) => triple.every((name) => names.includes(name))) ??
      POSITIONS.find(
        ([x, y]) => names.includes(x) && names.includes(y) && !names.some((name) => /^zs?u?$/.test(name)),
      ));
  if (!axes)
    throw lines.fail(`none of the columns ${list(names)} are x y z, xu yu zu, xs ys zs or xsu ysu zsu`);
  const scaled = /^xsu?$/.test(axes[0]);
  if (scaled && !cell) throw lines.fail('scaled coordinates need a box, and the frame has none');
  const columns = await readRows(lines, count, rowFields(lines, names, axes));
  if (!columns.has(axes[2])) {
    columns.set(axes[2], { kind: 'number', values: new Float64Array(count).fill(scaled ? 0.5 : 0) });
    lines.input.notices.add('The dump has no z, so it is shown flat.');
  }
  addElementsOfMasses(columns);
  const parsed = parsedFrameOf(columns, axes, 'particles');
  if (scaled && cell) {
    placeInCell(parsed.frame, cell);
    if (!XYZ.some((axis) => columns.has(axis)))
      Object.assign(parsed.description, { axes: XYZ, scaledAxes: axes });
  }

  return parsed;
}
