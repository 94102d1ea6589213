import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { join, npy, pack, writeLas } from '../support/binary-writers.ts';
import { memorySource, read, readSource } from '../support/reading.ts';
import { lines } from '../support/text-writers.ts';

const BALLS = [
  [1, 2, 3],
  [4, 5, 6],
];

describe('PLY', () => {
  const header = (format: string) =>
    lines(
      [
        'ply',
        `format ${format} 1.0`,
        'element face 2',
        'property list uchar int vertex_indices',
        'element vertex 2',
      ],
      [
        'property float x',
        'property list uchar float weights',
        'property float y',
        'property float z',
        'property int id',
        'end_header',
      ],
    );
  const binary = (big: boolean) =>
    join(
      header(big ? 'binary_big_endian' : 'binary_little_endian').replaceAll('\n', big ? '\r\n' : '\n'),
      ...[Buffer.of(10), Buffer.alloc(40), Buffer.of(0)],
      ...BALLS.flatMap(([x, y, z], row) => [
        pack('f4', [x], big),
        Buffer.of(row),
        Buffer.alloc(4 * row),
        pack('f4', [y, z], big),
        pack('i4', [-row - 1], big),
      ]),
    );

  test.each([
    ['text', header('ascii') + lines('3 0 1 0', '0', '1 0 2 3 -1', '4 2 9 9 5 6 -2')],
    ['little-endian', binary(false)],
    ['big-endian', binary(true)],
  ])('in %s passes over faces and lists', async (_, content) => {
    for (const piece of [1, Infinity]) {
      const { balls, column } = await readSource(memorySource('a.ply', content, piece));
      expect([balls, column('id')]).toEqual([BALLS, [-1, -2]]);
    }
  });

  test('gives Gaussian splats their base colour', async () => {
    const properties = ['x', 'y', 'z', 'f_dc_0', 'f_dc_1', 'f_dc_2'].map((name) => `property float ${name}`);
    const { column, colourMax } = await read(
      'a.ply',
      lines('ply', 'format ascii 1.0', 'element vertex 1', properties, 'end_header', '1 2 3 -9.5 0.1 9.5'),
    );
    expect([['red', 'green', 'blue'].flatMap((name) => column(name)), colourMax]).toEqual([
      [0, 135, 255],
      255,
    ]);
  });
});

describe('PCD', () => {
  const ORANGE = 0xff8001;
  const asFloat = pack('i4', [ORANGE]).readFloatLE();
  const header = (type: string, data: string) =>
    lines(
      '# .PCD',
      'FIELDS x y z rgb',
      'SIZE 4 4 4 4',
      `TYPE F F F ${type}`,
      'WIDTH 2',
      'HEIGHT 1',
      `DATA ${data}`,
    );

  test.each([
    ['a decimal', header('F', 'ascii') + lines(`1 2 3 ${asFloat.toPrecision(9)}`, 'nan nan nan 0')],
    ['a whole number', header('U', 'ascii') + lines(`1 2 3 ${0xff000000 + ORANGE}`, 'nan nan nan 0')],
    [
      'a float that is not a number',
      join(
        header('F', 'binary'),
        pack('f4', [1, 2, 3]),
        pack('i4', [0xff000000 | ORANGE]),
        pack('f4', [NaN, 0, 0, 0]),
      ),
    ],
  ])('unpacks a colour written as %s, and skips holes', async (_, content) => {
    const { column, frame } = await read('a.pcd', content);
    expect([...['red', 'green', 'blue'].flatMap((name) => column(name)), frame.skipped]).toEqual([
      255, 128, 1, 1,
    ]);
  });

  test('passes over padding and splits fields of several values', async () => {
    const start = lines(
      'FIELDS x y z _ h',
      'SIZE 4 4 4 1 1',
      'TYPE F F F U I',
      'COUNT 1 1 1 4 2',
      'POINTS 1',
      'DATA binary',
    );
    const { column, frame } = await read('a.pcd', join(start, pack('f4', [1, 2, 3, 0]), pack('i1', [7, -8])));
    expect([[...frame.columns.keys()], column('h 1')]).toEqual([['h 0', 'h 1'], [-8]]);
  });
});

describe('LAS', () => {
  test.each([
    [200, 255],
    [51_400, 65_535],
  ])('with a red of %i has full colour at %i, and keeps its classes', async (red, full) => {
    const rest = (row: number) =>
      join(
        pack('u2', [900]),
        Buffer.of(0b011_010, row ? 128 + 6 : 2, 0, 0),
        pack('u2', [0, red, 0, 0, 12_345]),
      );
    const { balls, column, colourMax, roles } = await read(
      'a.las',
      writeLas([[[1234.561, 2, 3], BALLS[1]]], 2, rest),
    );
    expect([balls, colourMax, roles.category]).toEqual([
      [[1234.561, 2, 3], BALLS[1]],
      full,
      'classification',
    ]);
    expect(
      ['intensity', 'return number', 'number of returns', 'classification', 'withheld'].map(
        (name) => column(name)[1],
      ),
    ).toEqual([900, 2, 3, 6, 1]);
  });

  // Both hold 40 points that follow from their rows, compressed by laspy.
  const fixture = (version: string) =>
    readFileSync(new URL(`../fixtures/formats/version-${version}.laz`, import.meta.url));

  test.each(['1.1', '1.4'])(
    'version %s is read compressed, and leaves no handler on the process',
    async (version) => {
      const handlers = process.listenerCount('uncaughtException');
      const { balls, column } = await read('a.laz', fixture(version));
      expect([balls.length, balls[39], column('intensity')[39]]).toEqual([
        40,
        [500_009.75, 4_000_004.04, 0.5],
        39,
      ]);
      expect(process.listenerCount('uncaughtException')).toBe(handlers);
    },
  );

  test('keeps extra attributes, scaled', async () => {
    expect((await read('a.laz', fixture('1.4'))).column('height').slice(0, 3)).toEqual([2, 2.1, 2.2]);
  });

  test('compressed, is refused when cut off or damaged', async () => {
    await expect(read('a.laz', fixture('1.1').subarray(0, -20))).rejects.toThrow(
      /a.laz, offset \d+: the file ends before its table/,
    );
    const swollen = fixture('1.4');
    // After the chunk table's offset, the first point and the chunk's count comes the size of its first layer.
    swollen.writeUInt32LE(1e9, swollen.readUInt32LE(96) + 8 + swollen.readUInt16LE(105) + 4);
    const { maxRSS } = process.resourceUsage();
    await expect(read('a.laz', swollen)).rejects.toThrow('damaged');
    expect(process.resourceUsage().maxRSS - maxRSS).toBeLessThan(500_000);
    const overclaimed = fixture('1.1');
    overclaimed.writeUInt32LE(40_000_000, 107);
    await expect(read('a.laz', overclaimed)).rejects.toThrow(/a.laz, offset \d+: .*damaged/);
  });
});

describe('NPY', () => {
  test.each([
    ["Fortran's order", npy("'>i4'", [2, 3], pack('i4', [1, 4, 2, 5, 3, 6], true), true), [BALLS]],
    [
      "frames in Fortran's order",
      npy("'|u1'", [2, 1, 3], Buffer.of(1, 4, 2, 5, 3, 6), true),
      [[BALLS[0]], [BALLS[1]]],
    ],
    ['three rows', npy("'|u1'", [3, 1], Buffer.of(1, 2, 3)), [[BALLS[0]]]],
    ['two columns', npy("'|u1'", [2, 2], Buffer.of(1, 2, 4, 5)), [BALLS.map(([x, y]) => [x, y, 0])]],
    ['half floats', npy("'<f2'", [1, 3], pack('u2', [0x3c00, 0xc100, 1])), [[[1, -2.5, 2 ** -24]]]],
  ])('reads %s', async (_, content, positions) => {
    expect((await read('a.npy', content)).positions).toEqual(positions);
  });

  test('reads a structured array with text and 64-bit ids', async () => {
    const type = "[('id', '<u8'), ('', '|V2'), ('pos', '<f4', (3,)), ('name', '<U2')]";
    const { balls, column } = await read(
      'a.npy',
      npy(type, [1], join(pack('i4', [-1, -1]), '  ', pack('f4', BALLS[0]), pack('i4', [233, 0]))),
    );
    expect([balls, column('id'), column('name')]).toEqual([[BALLS[0]], ['18446744073709551615'], ['é']]);
  });
});
