import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decodeColumns } from '#shared/chunks/codec';
import { ChunkError } from '#shared/chunks/container';
import { packFrame, unpackFrame } from '#shared/chunks/packed-frame';
import { encodeColumns } from '#shared/chunks/writing/encode-columns';
import { seal } from '#shared/chunks/writing/seal';
import { columnValue, joinColumns, pickRows, textColumn } from '#shared/data/columns';
import { areUnique, createIdFinder, idColumn } from '#shared/data/id-finder';

const seeded = { seed: 7, numRuns: 300 };
const description = { kind: 'scan', axes: ['x', 'y', 'z'], roles: {}, notices: [] };
const withoutMinusZero = (values) => values.map((value) => value + 0);

const decimals = fc
  .tuple(fc.integer({ min: 0, max: 12 }), fc.array(fc.option(fc.integer())))
  .map(([places, steps]) => Float64Array.from(steps, (step) => Number(`${step}e-${places}`)));

const column = fc.oneof(
  fc
    .oneof(
      fc.float64Array().map(withoutMinusZero),
      decimals,
      fc.float32Array(),
      fc.int32Array(),
      fc.uint32Array(),
      fc.int16Array(),
      fc.uint16Array(),
      fc.int8Array(),
      fc.uint8Array(),
    )
    .map((values) => ({ kind: 'number', values })),
  fc.oneof(fc.bigInt64Array(), fc.bigUint64Array()).map((values) => ({ kind: 'bigint', values })),
  fc.array(fc.string({ unit: 'binary' })).map((texts) => textColumn(texts.length, (at) => texts[at])),
);

describe('the chunk codec', () => {
  test('gives back every value of every type', () => {
    fc.assert(
      fc.property(fc.array(column, { maxLength: 4 }), (columns) => {
        expect(decodeColumns(encodeColumns(columns))).toEqual(columns);
      }),
      seeded,
    );
  });

  test('some rows of a chunk decode as all of them do', () => {
    const values = fc.oneof(
      fc.float64Array({ minLength: 1 }),
      fc.int16Array({ minLength: 1 }),
      fc.float32Array({ minLength: 1 }),
    );
    fc.assert(
      fc.property(values, fc.array(fc.nat()), (values, picks) => {
        const bytes = encodeColumns([
          { kind: 'number', values },
          textColumn(values.length, (at) => `${at % 3}`),
        ]);
        const rows = Uint32Array.from(picks, (pick) => pick % values.length).sort();
        expect(decodeColumns(bytes, rows)).toEqual(
          decodeColumns(bytes).map((column) => pickRows(column, rows)),
        );
      }),
      { seed: 1 },
    );
  });

  test('stores UTM coordinates read from text in two bytes each, exactly', () => {
    const values = Float64Array.from({ length: 5000 }, (_, at) =>
      Number((4320978.61 + at * 0.37).toFixed(2)),
    );
    const bytes = encodeColumns([{ kind: 'number', values }]);
    expect(decodeColumns(bytes)[0].values).toEqual(values);
    expect(bytes.length).toBeLessThan(values.length * 2 + 200);
  });

  test('refuses a blob with any byte changed or its end cut off', () => {
    fc.assert(
      fc.property(column, fc.nat(), fc.integer({ min: 1, max: 255 }), (one, place, flip) => {
        const bytes = encodeColumns([one]);
        expect(() => decodeColumns(bytes.slice(0, place % bytes.length))).toThrow(ChunkError);
        bytes[place % bytes.length] ^= flip;
        expect(() => decodeColumns(bytes)).toThrow(ChunkError);
      }),
      seeded,
    );
  });

  test('refuses a newer format by name', () => {
    const bytes = encodeColumns([]);
    expect(bytes[4], 'released scripts can read it').toBe(1);
    bytes[4] = 3;
    expect(() => decodeColumns(bytes)).toThrow(/format 3.*Upgrade/);
  });

  test('refuses a count that the bytes do not hold', () => {
    const bytes = seal([{ type: 'f32', count: 4e9 }], [new Uint8Array(8)]);
    expect(() => decodeColumns(bytes)).toThrow(/4000000000 values has 8 bytes/);
  });

  test('refuses to write texts that no reader could hold as one string', () => {
    expect(() => seal(Array(501).fill('x'.repeat(1e6)))).toThrow(/over the limit of 500 MB/);
  });

  test('answers any sealed header with columns or a ChunkError', () => {
    fc.assert(
      fc.property(fc.jsonValue(), fc.array(fc.uint8Array()), (content, sections) => {
        for (const decode of [decodeColumns, unpackFrame]) {
          try {
            expect(decode(seal(content, sections))).toEqual([]);
          } catch (error) {
            expect(error).toBeInstanceOf(ChunkError);
          }
        }
      }),
      seeded,
    );
  });
});

describe('a packed frame', () => {
  const frame = {
    x: Float32Array.of(1, 2, 3),
    y: Float64Array.of(4, 5, 6),
    z: Float32Array.of(7, 8, 9),
    columns: new Map([
      ['__proto__', textColumn(3, (at) => 'aba'[at])],
      ['id', { kind: 'bigint', values: BigUint64Array.of(1n, 2n ** 63n, 3n) }],
    ]),
    bonds: Uint32Array.of(0, 2),
    rows: Uint32Array.of(0, 2, 3),
    skipped: 1,
    time: 0.5,
  };

  test('comes back whole, from any offset', () => {
    const shifted = Uint8Array.of(0, ...packFrame(frame, description)).subarray(1);
    expect(unpackFrame(shifted)).toEqual({ frame, description });
  });

  test.each([
    ['no finite position', { x: Float32Array.of(1, Number.NaN, 3) }],
    ['differ in length', { y: Float32Array.of(1) }],
    ['bonds do not join', { bonds: Uint32Array.of(0, 3) }],
  ])('is refused with "%s"', (cause, fault) => {
    expect(() => unpackFrame(packFrame({ ...frame, ...fault }, description))).toThrow(cause);
  });
});

describe('columns', () => {
  test('a finder gives the first row of every id, and knows whether they are unique', () => {
    fc.assert(
      fc.property(column, (ids) => {
        const values = Array.from(ids.values, (_, at) => columnValue(ids, at));
        const usable = values.filter((id) => typeof id === 'string' || Number.isFinite(id));
        const find = createIdFinder(ids);
        expect([...find(idColumn(usable))]).toEqual(usable.map((id) => values.indexOf(id)));
        expect(areUnique(ids)).toBe(new Set(usable).size === values.length);
        expect([...find(idColumn(['no such id']))]).toEqual([-1]);
      }),
      seeded,
    );
  });

  test('of unlike kinds join as text', () => {
    const joined = joinColumns([
      { kind: 'number', values: Float32Array.of(7, Number.NaN) },
      textColumn(1, () => 'a'),
    ]);
    expect([0, 1, 2].map((at) => columnValue(joined, at))).toEqual(['7', '', 'a']);
  });
});
