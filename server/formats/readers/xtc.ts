import type { Coordinates } from '#shared/data/frame';
import { unpackCoordinates } from '../binary/xtc-coordinates.ts';
import { XYZ } from '../frames/assemble.ts';
import { cellOfVectors } from '../frames/cell.ts';
import type { Input } from '../input/input.ts';
import { checkSize } from '../limits.ts';
import type { ParsedFrame } from '../reader.ts';

const MAGIC = 1995;
/** Marks a frame whose length takes 64 bits. */
const LARGE_MAGIC = 2023;
const MOST_UNPACKED_ATOMS = 9;

/** GROMACS trajectories, converted from nanometres to ångströms. */
export async function* readXtc(input: Input): AsyncGenerator<ParsedFrame> {
  while (await input.fill(1)) {
    await input.fill(4);
    const magic = input.bytes.length >= 4 ? input.bytes.readInt32BE() : MAGIC;
    if (magic !== MAGIC && magic !== LARGE_MAGIC) throw input.fail('no XTC frame starts here');
    const header = await input.take(56, "a frame's header");
    const count = header.readInt32BE(4);
    checkSize(input, count);
    if (header.readInt32BE(52) !== count) throw input.fail("the frame's two counts of atoms differ");
    const decimal = (offset: number, scale: number): number =>
      Number((header.readFloatBE(offset) * scale).toPrecision(7));
    const cell = cellOfVectors(Array.from({ length: 9 }, (_, index) => decimal(16 + 4 * index, 10)));
    const [x, y, z] = await (count > MOST_UNPACKED_ATOMS
      ? readPacked(input, count, magic === LARGE_MAGIC)
      : readPlain(input, count));
    yield {
      frame: { x, y, z, columns: new Map(), cell, time: decimal(12, 1) },
      description: { kind: 'particles', axes: XYZ, unit: 'Å', timeUnit: 'ps', roles: {} },
    };
  }
}

async function readPlain(input: Input, count: number): Promise<Coordinates[]> {
  const bytes = await input.take(count * 12, 'the coordinates');
  return [0, 4, 8].map((offset) =>
    Float32Array.from({ length: count }, (_, atom) => bytes.readFloatBE(atom * 12 + offset) * 10),
  );
}

async function readPacked(input: Input, count: number, large: boolean): Promise<Coordinates[]> {
  const header = await input.take(large ? 40 : 36, "a frame's header");
  const perAngstrom = header.readFloatBE() / 10;
  const [min, max] = [4, 16].map((start) => [0, 4, 8].map((offset) => header.readInt32BE(start + offset)));
  const length = large ? Number(header.readBigUInt64BE(32)) : header.readUInt32BE(32);
  if (!(perAngstrom > 0) || length > count * 16) throw input.fail("the frame's header is damaged");
  const packed = await input.take(Math.ceil(length / 4) * 4, 'the coordinates');
  const axes = unpackCoordinates(packed, { count, min, max, stepBits: header.readInt32BE(28) });
  if (!axes) throw input.fail('the coordinates that end here are damaged');
  for (const values of axes) for (let atom = 0; atom < count; atom++) values[atom] /= perAngstrom;
  return axes;
}
