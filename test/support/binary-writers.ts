import { type Frames, pcdHeader, plyHeader } from './text-writers.ts';

const WRITE = {
  i1: 'setInt8',
  u1: 'setUint8',
  u2: 'setUint16',
  i4: 'setInt32',
  f4: 'setFloat32',
  f8: 'setFloat64',
} as const;

export function pack(type: keyof typeof WRITE, values: number[], bigEndian = false): Buffer {
  const size = Number(type[1]);
  const view = new DataView(new ArrayBuffer(values.length * size));
  for (const [index, value] of values.entries()) view[WRITE[type]](index * size, value, !bigEndian);
  return Buffer.from(view.buffer);
}

export function join(...parts: (string | Buffer)[]): Buffer {
  return Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(part, 'latin1') : part)));
}

function byAxis(balls: number[][]): number[][] {
  return [0, 1, 2].map((axis) => balls.map((ball) => ball[axis]));
}

export const writePly = ([balls]: Frames) =>
  join(plyHeader('binary_little_endian', balls.length), pack('f4', balls.flat()));

export const writePlyBig = ([balls]: Frames) =>
  join(plyHeader('binary_big_endian', balls.length, 'double'), pack('f8', balls.flat(), true));

export const writePcd = ([balls]: Frames) =>
  join(pcdHeader('binary', balls.length), pack('f4', balls.flat()));

/** Each float goes into the LZF stream as it is, or as a reference to an equal one just before. */
export function writePcdCompressed([balls]: Frames): Buffer {
  const values = byAxis(balls).flat();
  const packed = join(
    ...values.map((value, index) =>
      value === values[index - 1] ? Buffer.of(2 << 5, 3) : join(Buffer.of(3), pack('f4', [value])),
    ),
  );
  return join(
    pcdHeader('binary_compressed', balls.length),
    pack('i4', [packed.length, values.length * 4]),
    packed,
  );
}

export function npy(type: string, shape: number[], data: Buffer, fortran = false): Buffer {
  const header = `{'descr': ${type}, 'fortran_order': ${fortran ? 'True' : 'False'}, 'shape': (${shape.join(', ')},), }\n`;
  return join('\x93NUMPY\x01\x00', pack('u2', [header.length]), header, data);
}

export const writeNpy = (frames: Frames) =>
  npy("'<f8'", [frames.length, frames[0].length, 3], pack('f8', frames.flat(2)));

/** Version 1.2, with `rest` after each point's coordinates. */
export function writeLas(
  [balls]: Frames,
  format = 0,
  rest = (_row: number): Buffer => Buffer.alloc(8),
): Buffer {
  const header = Buffer.alloc(227);
  header.write('LASF');
  header.set([1, 2], 24);
  header.set(
    join(
      pack('u2', [227]),
      pack('i4', [227, 0]),
      Buffer.of(format),
      pack('u2', [12 + rest(0).length]),
      pack('i4', [balls.length]),
    ),
    94,
  );
  header.set(pack('f8', [0.001, 0.001, 0.001, 100, 100, 100]), 131);
  return join(
    header,
    ...balls.flatMap((ball, row) => [
      pack(
        'i4',
        ball.map((value) => Math.round((value - 100) * 1000)),
      ),
      rest(row),
    ]),
  );
}

export function writeDcd(
  frames: Frames,
  { bigEndian = false, cell = [] as number[], version = 24, free = [] as number[] } = {},
): Buffer {
  const whole = (...values: number[]) => pack('i4', values, bigEndian);
  const record = (data: Buffer) => join(whole(data.length), data, whole(data.length));
  const count = frames[0].length;
  const control = Object.assign(Array(20).fill(0), {
    0: frames.length,
    1: 100,
    2: 10,
    8: free.length && count - free.length,
    10: cell.length && 1,
    19: version,
  });
  return join(
    record(join('CORD', whole(...control))),
    record(join(whole(1), ' '.repeat(80))),
    record(whole(count)),
    free.length > 0 ? record(whole(...free)) : '',
    ...frames.flatMap((balls, index) => [
      cell.length > 0 ? record(pack('f8', cell, bigEndian)) : '',
      ...byAxis(index > 0 && free.length > 0 ? free.map((atom) => balls[atom - 1]) : balls).map((values) =>
        record(pack('f4', values, bigEndian)),
      ),
    ]),
  );
}

const XTC_STEP_BITS = 45;
const XTC_STEP_RANGE = 2 ** 15;

/** Packs each pair of near atoms as a run, and the others in full. */
function packXtc(atoms: number[][]): Buffer {
  const min = byAxis(atoms).map((values) => Math.min(...values));
  const max = byAxis(atoms).map((values) => Math.max(...values));
  const ranges = min.map((least, axis) => BigInt(max[axis] - least + 1));
  const binary = (value: bigint, width: number) => value.toString(2).padStart(width, '0');
  const triple = ([x, y, z]: number[], [, rangeY, rangeZ]: bigint[], width: number) => {
    const whole = (BigInt(x) * rangeY + BigInt(y)) * rangeZ + BigInt(z);
    let text = '';
    for (let done = 0; done < width; done += 8)
      text += binary((whole >> BigInt(done)) & 255n, Math.min(8, width - done));
    return text;
  };
  let bits = '';
  for (let atom = 0; atom < atoms.length; atom++) {
    const step = atoms[atom + 1]?.map((value, axis) => atoms[atom][axis] - value + XTC_STEP_RANGE / 2);
    const near = step?.every((value) => value >= 0 && value < XTC_STEP_RANGE);
    if (near) atom++;
    bits += triple(
      atoms[atom].map((value, axis) => value - min[axis]),
      ranges,
      (ranges[0] * ranges[1] * ranges[2]).toString(2).length,
    );
    bits += near ? `100100${triple(step, Array(3).fill(BigInt(XTC_STEP_RANGE)), XTC_STEP_BITS)}` : '100001';
  }
  const bytes = (bits.match(/.{1,8}/g) ?? []).map((byte) => Number.parseInt(byte.padEnd(8, '0'), 2));
  return join(
    pack('f4', [10_000], true),
    pack('i4', [...min, ...max, XTC_STEP_BITS, bytes.length], true),
    Buffer.from(bytes),
    Buffer.alloc(-bytes.length & 3),
  );
}

export function writeXtc(frames: Frames): Buffer {
  return join(
    ...frames.flatMap((balls, step) => [
      pack('i4', [1995, balls.length, step], true),
      pack('f4', [step / 10, 1, 0, 0, 0, 2, 0, 0, 0, 3], true),
      pack('i4', [balls.length], true),
      balls.length > 9
        ? packXtc(balls.map((ball) => ball.map((value) => Math.round(value * 1000))))
        : pack(
            'f4',
            balls.flat().map((value) => value / 10),
            true,
          ),
    ]),
  );
}

/** A frame without balls holds only the velocities of as many atoms as the others have. */
export function writeTrr(frames: Frames, type: 'f4' | 'f8' = 'f4'): Buffer {
  const count = Math.max(...frames.map(({ length }) => length));
  const size = Number(type[1]);
  return join(
    ...frames.flatMap((balls, step) => [
      pack('i4', [1993, 13, 12], true),
      'GMX_trn_file',
      pack(
        'i4',
        [0, 0, 9 * size, 0, 0, 0, 0, balls.length * 3 * size, count * 3 * size, 0, count, step, 0],
        true,
      ),
      pack(type, [step / 2, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3], true),
      pack(type, [...balls.flat().map((value) => value / 10), ...Array(3 * count).fill(0.5)], true),
    ]),
  );
}
