import { expect, it } from 'vitest';
import { columnValue } from '#shared/data/columns';
import { readFrames } from '../../server/formats/read-frames.ts';

const TYPES = { Float64Array: 'f64', Uint8Array: 'u8', BigInt64Array: 'i64' };

function frameOf(header: object, ...arrays: [object, Float64Array | Uint8Array | BigInt64Array][]): Buffer {
  const layouts = arrays.map(([names, { constructor: kind, length }]) => ({
    type: TYPES[kind.name],
    length,
    ...names,
  }));
  const json = Buffer.from(JSON.stringify({ ...header, arrays: layouts }));
  const bodies = [Uint32Array.of(json.length), json, ...arrays.map(([, values]) => values)];
  const bytes = bodies.map(({ buffer, byteOffset, byteLength }) =>
    Buffer.from(buffer, byteOffset, byteLength),
  );
  return Buffer.concat([Buffer.from('ARRAYS\x001'), ...bytes]);
}

async function read(...parts: Buffer[]) {
  async function* open() {
    for (const byte of Buffer.concat(parts)) yield Uint8Array.of(byte);
  }
  const frames = [];
  for await (const frame of readFrames({ name: 'data', open })) frames.push(frame);
  return frames;
}

const positions = (...values: number[]): [object, Float64Array] => [
  { field: 'positions' },
  Float64Array.from(values),
];
const WATER = frameOf(
  { balls: { kind: 'molecule', bonds: [0, 1, 0, 2], time: 0.5 } },
  positions(0.1, 0, 0, Number.NaN, 0, 0, 0, 1, 0),
  [{ column: 'atom', labels: ['OW', 'HW'] }, Uint8Array.of(0, 1, 1)],
  [{ field: 'ids' }, BigInt64Array.of(1n, 2n, 2n ** 62n + 1n)],
);

it('keeps the columns and bonds of every row for later frames, also of one without a place', async () => {
  const [first, second] = await read(WATER, frameOf({ keep: true }, positions(0, 0, 0, 1, 0, 0, 0, 1, 0)));
  expect(first.description.roles).toEqual({ id: 'id', atomName: 'atom', element: 'element' });
  expect([[...first.frame.x], [...first.frame.rows], [...first.frame.bonds]]).toEqual([
    [0.1, 0],
    [0, 2],
    [0, 1],
  ]);
  expect([...second.frame.bonds]).toEqual([0, 1, 0, 2]);
  expect(['id', 'element'].map((name) => columnValue(second.frame.columns.get(name), 2))).toEqual([
    '4611686018427387905',
    'H',
  ]);
});

it.each([
  [[WATER.subarray(0, -1)], 'ends inside an array'],
  [[WATER, Buffer.from('something else')], 'no frame starts here'],
  [[Buffer.from('ARRAYS\x001\x01\0\0\0{')], 'not JSON'],
  [[WATER, frameOf({ keep: true }, positions(0, 0, 0))], 'cannot keep'],
  [[frameOf({}, positions(0, 0, 0), [{ column: 'a', labels: ['b'] }, Uint8Array.of(1)])], 'label 1 of 1'],
  [[frameOf({}, [{ field: 'x', length: 2 ** 40 }, Uint8Array.of(1)])], 'over the limit'],
  [
    [frameOf({}, [{ column: 'x' }, Uint8Array.of(1)], [{ column: 'y' }, Uint8Array.of(1, 2)])],
    'differ in length',
  ],
])('names the cause of bad arrays (%#)', async (parts, cause) => {
  await expect(read(...parts)).rejects.toThrow(cause);
});
