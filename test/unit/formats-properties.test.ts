import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { packFrame, unpackFrame } from '#shared/chunks/packed-frame';
import { FormatError, readFrames } from '../../server/formats/index.ts';
import { parseNumber } from '../../server/formats/text/decimal.ts';
import * as binary from '../support/binary-writers.ts';
import { memorySource, read, readSource } from '../support/reading.ts';
import * as text from '../support/text-writers.ts';

const TRAJECTORIES = {
  'a.xyz': text.writeXyz,
  'a.pdb': text.writePdb,
  'a.cif': text.writeCif,
  'a.pqr': text.writePqr,
  'a.pdbqt': text.writePdbqt,
  'a.mol2': text.writeMol2,
  'a.trr': binary.writeTrr,
  'double.trr': (frames) => binary.writeTrr(frames, 'f8'),
  'a.sdf': text.writeSdf,
  'a.gro': text.writeGro,
  'a.lammpstrj': text.writeLammps,
  'a.dcd': binary.writeDcd,
  'big.dcd': (frames) => binary.writeDcd(frames, { bigEndian: true }),
  'a.xtc': binary.writeXtc,
  'a.npy': binary.writeNpy,
};
const STILLS = {
  'a.csv': text.writeCsv,
  'points.xyz': text.writePoints,
  POSCAR: text.writePoscar,
  'a.data': text.writeLammpsData,
  'component.cif': text.writeComponent,
  'a.obj': text.writeObj,
  'points3D.txt': text.writeColmap,
  'text.ply': text.writePlyText,
  'little.ply': binary.writePly,
  'big.ply': binary.writePlyBig,
  'text.pcd': text.writePcdText,
  'binary.pcd': binary.writePcd,
  'compressed.pcd': binary.writePcdCompressed,
  'a.las': binary.writeLas,
};
/** These give no count, so a cut between two rows of the first frame leaves a valid file. */
const UNCOUNTED = [
  'a.obj',
  'points3D.txt',
  'a.csv',
  'points.xyz',
  'a.pdb',
  'a.pqr',
  'a.pdbqt',
  'a.cif',
  'component.cif',
];

// Eighths are exact both in three decimals and in float32.
const coordinate = fc.integer({ min: -7999, max: 7999 }).map((eighths) => eighths / 8);
const ball = fc.array(coordinate, { minLength: 3, maxLength: 3 });

function framesOf(most: number) {
  return fc
    .integer({ min: 5, max: 40 })
    .chain((count) =>
      fc.array(fc.array(ball, { minLength: count, maxLength: count }), { minLength: 1, maxLength: most }),
    );
}

/** XTC keeps small frames as float32 nanometres. */
function rounded(frames: text.Frames): text.Frames {
  return frames.map((balls) => balls.map((values) => values.map((value) => Number(value.toFixed(3)))));
}

function refusalOr<Result>(reading: Promise<Result>): Promise<Result | undefined> {
  return reading.catch((error) => {
    expect(error).toBeInstanceOf(FormatError);
    expect(error.message).toMatch(/^[\w.]+(, (line|offset) \d+)?: .+$/);
    return undefined;
  });
}

describe.each(Object.entries({ ...TRAJECTORIES, ...STILLS }))('%s', (name, write) => {
  const files = framesOf(name in STILLS ? 1 : 3);

  test('comes back as written, in any pieces, gzipped or not, named or not', async () => {
    const property = fc.asyncProperty(
      files,
      fc.integer({ min: 3, max: 2000 }),
      fc.boolean(),
      fc.boolean(),
      async (frames, piece, zip, named) => {
        const content = zip ? gzipSync(write(frames)) : write(frames);
        const { positions, notices } = await readSource(memorySource(named ? name : 'pipe', content, piece));
        expect(rounded(positions)).toEqual(frames);
        expect(notices).toEqual([]);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });

  test('cut anywhere, gives only whole frames or a refusal', async () => {
    const property = fc.asyncProperty(files, fc.nat(), async (frames, cut) => {
      const whole = Buffer.from(write(frames));
      const length = cut % whole.length;
      const result = await refusalOr(read(name, whole.subarray(0, length)));
      const firstLength = write(frames.slice(0, 1)).length;
      if (length > firstLength + 40) expect(result).toBeDefined();
      if (!result) return;
      const got = rounded(result.positions);
      if (UNCOUNTED.includes(name) && length < firstLength)
        expect(got[0].slice(0, -1)).toEqual(frames[0].slice(0, got[0].length - 1));
      else expect(got).toEqual(frames.slice(0, got.length));
    });
    await fc.assert(property, { seed: 2, numRuns: 60 });
  });

  test('damaged anywhere, gives valid frames or a refusal', async () => {
    const damage = fc.array(
      fc.tuple(
        fc.oneof(fc.nat(250), fc.nat()),
        fc.oneof(fc.nat(255), fc.constantFrom(0, 10, 32, 45, 57, 255)),
      ),
      { minLength: 1, maxLength: 6 },
    );
    const property = fc.asyncProperty(files, damage, async (frames, changes) => {
      const bytes = Buffer.from(write(frames));
      for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
      const result = await refusalOr(read(name, bytes));
      for (const frame of result?.frames ?? [])
        expect(unpackFrame(packFrame(frame, result)).frame.x).toEqual(frame.x);
    });
    await fc.assert(property, { seed: 3, numRuns: 60 });
  });

  test('holding arbitrary bytes, gives a refusal or balls', async () => {
    const start = Buffer.from(write([[[1, 2, 3]]]));
    const property = fc.asyncProperty(
      fc.nat(start.length),
      fc.uint8Array({ maxLength: 400, size: 'max' }),
      async (kept, bytes) => {
        const result = await refusalOr(read(name, Buffer.concat([start.subarray(0, kept), bytes])));
        expect(result?.frames.length).not.toBe(0);
      },
    );
    await fc.assert(property, { seed: 4, numRuns: 30 });
  });
});

test.each(Object.keys(TRAJECTORIES))(
  '%s cut inside its third frame opens with two and says so',
  async (name) => {
    const frames = Array(3).fill(Array.from({ length: 30 }, (_, row) => [row, 1 - row * 30, 0.125]));
    const whole = Buffer.from(TRAJECTORIES[name](frames));
    const { positions, notices } = await read(name, whole.subarray(0, whole.length * 0.87));
    expect(positions).toEqual(frames.slice(0, 2));
    expect(notices).toEqual(['The file is cut off after 2 whole frames.']);
  },
);

test.each(Object.keys(TRAJECTORIES).filter((name) => name !== 'a.cif'))(
  '%s gives a frame before any later byte arrives',
  async (name) => {
    async function* growing() {
      yield Buffer.from(TRAJECTORIES[name]([[[10, 20, 40]]]));
      await new Promise(() => undefined);
    }
    const { value } = await readFrames({ name: 'pipe', open: growing }, { growing: true }).next();
    expect([...value.frame.z]).toEqual([40]);
  },
);

test('every decimal number is read as the nearest float64', () => {
  const digits = fc.stringMatching(/^[-+]?\d{1,12}\.\d{0,14}(e[-+]?\d{1,2})?$/, { size: 'max' });
  const printed = fc
    .tuple(fc.double({ min: -1e6, max: 1e6, noNaN: true }), fc.nat(20))
    .map(([value, places]) => (value + 1 / 3).toExponential(places));
  const property = fc.property(fc.oneof(digits, printed), (written) =>
    Object.is(parseNumber(written), Number(written)),
  );
  expect(fc.check(property, { seed: 5, numRuns: 20_000 }).counterexample).toBeNull();
  expect(
    ['9007199254740993', '9007199254740993.0001', '1.5D3', '1e', '.', '0x10', ''].map((written) =>
      parseNumber(written),
    ),
  ).toEqual([9007199254740992, 9007199254740994, 1500, NaN, NaN, NaN, NaN]);
});
