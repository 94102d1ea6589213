import type { Column, Coordinates } from '#shared/data/frame';
import { readRecords } from '../binary/records.ts';
import { XYZ } from '../frames/assemble.ts';
import { cellOfVectors } from '../frames/cell.ts';
import type { Input } from '../input/input.ts';
import { checkSize, grouped } from '../limits.ts';
import type { ParsedFrame } from '../reader.ts';

const MAGIC = 1993;
/** The magic number, the format's name with its two lengths, and thirteen counts. */
const HEADER_BYTES = 76;
const COUNTS_START = 24;
const ANGSTROMS_PER_NANOMETRE = 10;

/** The lengths in bytes of a frame's parts, any of which may be absent. */
interface Layout {
  count: number;
  /** Of one number: 4 or 8. */
  size: number;
  box: number;
  /** The virial and the pressure. */
  tensors: number;
  positions: number;
  velocities: number;
  forces: number;
}

async function readLayout(input: Input): Promise<Layout> {
  if ((await input.fill(4)) && input.bytes.readInt32BE() !== MAGIC)
    throw input.fail('no TRR frame starts here');
  const header = await input.take(HEADER_BYTES, "a frame's header");
  const [, , box, virial, pressure, , , positions, velocities, forces, count] = Array.from(
    { length: 11 },
    (_, index) => header.readUInt32BE(COUNTS_START + 4 * index),
  );
  checkSize(input, count);
  const size = box ? box / 9 : (positions || velocities || forces) / (3 * count);
  const holds =
    (numbers: number) =>
    (bytes: number): boolean =>
      bytes === 0 || bytes === numbers * size;
  if (
    ![4, 8].includes(size) ||
    ![box, virial, pressure].every(holds(9)) ||
    ![positions, velocities, forces].every(holds(3 * count))
  )
    throw input.fail("the frame's header is damaged");
  return { count, size, box, tensors: virial + pressure, positions, velocities, forces };
}

async function readNumbers(input: Input, count: number, size: number, scale: number): Promise<number[]> {
  const bytes = await input.take(count * size, "a frame's header");
  return Array.from({ length: count }, (_, index) =>
    size === 8
      ? bytes.readDoubleBE(8 * index) * scale
      : Number((bytes.readFloatBE(4 * index) * scale).toPrecision(7)),
  );
}

async function readVectors(input: Input, { count, size }: Layout, scale: number): Promise<Coordinates[]> {
  const type = size === 8 ? 'f8' : 'f4';
  const fields = XYZ.map((name, axis) => ({ name, type, offset: axis * size, bigEndian: true }) as const);
  const axes = [...(await readRecords(input, count, fields, 3 * size)).values()].map(
    ({ values }) => values as Coordinates,
  );
  for (const values of axes) for (let atom = 0; atom < count; atom++) values[atom] *= scale;
  return axes;
}

/** GROMACS trajectories at full precision, in Å, Å/ps and kJ/mol/Å. */
export async function* readTrr(input: Input): AsyncGenerator<ParsedFrame> {
  let [placed, unplaced] = [0, 0];
  while (await input.fill(1)) {
    const layout = await readLayout(input);
    const { size, box, tensors, positions, velocities, forces } = layout;
    const [time, lambda] = await readNumbers(input, 2, size, 1);
    const cell = box ? cellOfVectors(await readNumbers(input, 9, size, ANGSTROMS_PER_NANOMETRE)) : undefined;
    await input.skip(tensors + (positions ? 0 : velocities + forces), 'a frame');
    if (!positions) {
      unplaced++;
      continue;
    }
    const [x, y, z] = await readVectors(input, layout, ANGSTROMS_PER_NANOMETRE);
    const columns = new Map<string, Column>();
    for (const [letter, bytes, scale] of [
      ['v', velocities, ANGSTROMS_PER_NANOMETRE],
      ['f', forces, 1 / ANGSTROMS_PER_NANOMETRE],
    ] as const) {
      const axes = bytes ? await readVectors(input, layout, scale) : [];
      for (const [axis, values] of axes.entries())
        columns.set(letter + XYZ[axis], { kind: 'number', values });
    }
    const roles = velocities ? { velocityX: 'vx', velocityY: 'vy', velocityZ: 'vz' } : {};
    placed++;
    yield {
      frame: {
        x,
        y,
        z,
        columns,
        cell,
        time,
        values: lambda > 0 && lambda < Infinity ? { lambda } : undefined,
      },
      description: { kind: 'particles', axes: XYZ, unit: 'Å', timeUnit: 'ps', roles },
    };
  }
  if (placed === 0) throw input.fail('no frame holds positions, only velocities or forces');
  if (unplaced > 0)
    input.notices.add(
      `Left out ${grouped(unplaced)} of ${grouped(placed + unplaced)} frames, which hold no positions.`,
    );
}
