import { describe, expect, test } from 'vitest';
import { seededRandom } from '#shared/data/random';
import { memorySource, read } from '../support/reading.ts';
import { lines } from '../support/text-writers.ts';

const random = seededRandom(1);
const decimal = () => (random() * 20).toFixed(14);
const rows = (count: number, row: (at: number) => unknown[], delimiter = ' ') =>
  Array.from({ length: count }, (_, at) => row(at).join(delimiter));

describe('a table without a header', () => {
  test.each<[string, (at: number) => unknown[], string]>([
    ['x y label', (at) => [decimal(), decimal(), at % 3], 'x,y,,label'],
    ['x y label, in the order of the labels', (at) => [decimal(), decimal(), at >> 9], 'x,y,,label'],
    ['label x y', (at) => [at % 3, decimal(), decimal()], 'x,y,,label'],
    ['index x y', (at) => [at + 1, (at * 37) % 101, (at * 53) % 97], 'x,y,,index'],
    ['index x y label', (at) => [at, decimal(), decimal(), at % 4], 'x,y,,index,label'],
    ['index x y z', (at) => [at + 1, decimal(), decimal(), decimal()], 'x,y,z,index'],
    ['type x y z', (at) => [[6, 1, 8][at % 3], decimal(), decimal(), decimal()], 'x,y,z,label'],
    ['a grid with whole heights', (at) => [(at % 40) / 2, (at >> 5) / 2, at % 3], 'x,y,z'],
    ['a grid of long rows', (at) => [at % 500, Math.floor(at / 500), decimal()], 'x,y,z'],
    ['heights in whole metres', (at) => [decimal(), decimal(), 400 + (at % 5)], 'x,y,z'],
    ['a floor, and then a wall', (at) => [decimal(), decimal(), at < 600 ? at % 2 : decimal()], 'x,y,z'],
  ])('%s', async (_, row, names) => {
    const { axes, frame, kind, roles } = await read('a.txt', lines(rows(1000, row)));
    expect([...axes, ...frame.columns.keys()].join()).toBe(names);
    expect([kind, roles.category]).toEqual([
      axes[2] ? 'scan' : 'table',
      names.includes('label') ? 'label' : undefined,
    ]);
  });

  test('has a z if its name says so, or the user does', async () => {
    const text = lines(rows(100, (at) => [decimal(), decimal(), at % 3]));
    expect((await read('a.xyz', text)).axes).toEqual(['x', 'y', 'z']);
    expect((await read('a.txt', text, { columns: ['1', '2', '3'] })).balls[2][2]).toBe(2);
  });
});

test.each([
  ['x,y,acc_x,acc_y,acc_z', 'x,y,'],
  ['x_acc,y_acc,z_acc,x,y', 'x,y,'],
  ['gyro_x,gyro_y,gyro_z,lon,lat', 'lon,lat,'],
  ['pos_x,pos_y,mag_x,mag_y,mag_z', 'pos_x,pos_y,'],
  ['x,y,z_score,a,b', 'x,y,'],
  ['x,y,pos_x,pos_y,pos_z', 'pos_x,pos_y,pos_z'],
  ['x,y,elev_m,a,b', 'x,y,elev_m'],
  ['a,b,acc_x,acc_y,acc_z', 'acc_x,acc_y,acc_z'],
])('of %s the coordinates are %s', async (header, expected) => {
  expect((await read('a.csv', lines(header, '1,2,3,4,5', '6,7,8,9,1'))).axes.join()).toBe(expected);
});

test.each([
  ['a.csv', 'x,y,z', 'table'],
  ['a.csv', 'x,y,z,red,green,blue', 'scan'],
  ['a.xyz', 'x,y,z', 'scan'],
  ['a.xyz', 'x,y,z,volume', 'table'],
])('a long %s of %s is a %s, with or without an intensity', async (name, header, kind) => {
  for (const names of [header, `${header},Intensity`]) {
    const body = rows(50_000, (at) => names.split(',').map((_, column) => (at * column) % 251), ',');
    expect((await read(name, lines(names, body))).kind).toBe(kind);
  }
});

test.each([
  [
    [178.5, -179.25, 179],
    [178.5, 180.75, 179],
  ],
  [
    [359, 1.5, 2],
    [-1, 1.5, 2],
  ],
  [
    [-170, -60, 50, 170],
    [-170, -60, 50, 170],
  ],
])('longitudes %j are drawn at %j, and stay as they are in the file', async (given, drawn) => {
  const text = lines(
    'lon,lat',
    given.map((longitude) => `${longitude},-17`),
  );
  const { frame, column, axes, unit } = await read('a.csv', text);
  expect([[...frame.x], column('lon') ?? [...frame.x], unit]).toEqual([drawn, given, 'm']);
  // The page asks for a table again by the names of its axes.
  expect((await read('a.csv', text, { columns: axes })).frame.x).toEqual(frame.x);
});

test('numbered .xyz files are frames if they hold atoms, and tiles if they hold points', async () => {
  const counts = async (text: string) => {
    const { frames } = await read('a1.xyz', text, { parts: [memorySource('a2.xyz', text)] });
    return frames.map(({ x }) => x.length);
  };
  expect([await counts('1\n\nC 0 0 0\n'), await counts('1 2 3\n')]).toEqual([[1, 1], [2]]);
});
