import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { className } from '#shared/data/class-names';
import { trueOffset } from '#shared/data/lengths';
import { datasetOfFrame } from '#shared/data/memory-dataset';
import { countMatches } from '#shared/query/evaluate';
import { defaultStretch, isTrueToScale } from '#shared/style/stretch';
import { unitOfSystem } from '../../server/formats/readers/las/epsg-units.ts';
import { scopeOfFiles } from '../support/queries.ts';
import { memorySource, read, readSource } from '../support/reading.ts';
import { lines } from '../support/text-writers.ts';

const scan = (name: string) =>
  read(name, readFileSync(new URL(`../fixtures/tables/${name}`, import.meta.url)));

async function stretchOf(...rows: string[]) {
  const table = await read('a.csv', lines(rows));
  return defaultStretch(table, await datasetOfFrame(table.frame, table).frame(0));
}

test('a scan takes its unit from its coordinate system, and heights are converted to it', async () => {
  const [feet, mixed] = await Promise.all([scan('feet.las'), scan('metres-and-feet.las')]);
  expect([feet.unit, mixed.unit, mixed.axisUnits[2]]).toEqual(['ft', 'm', 'US ft']);
  expect(trueOffset(mixed, [0, 0, 0], [1, 2, 3937])).toEqual([1, 2, expect.closeTo(1200)]);
  expect([2992, 2263, 32633, 32767].map((code) => unitOfSystem(code)?.symbol)).toEqual([
    'ft',
    'US ft',
    'm',
    undefined,
  ]);
  expect(className(feet, 'classification', '2')).toBe('2 Ground');
});

// The distances are geodesics on WGS 84, from PROJ.
test.each([
  [[10, 45], [10.0014, 45.0014], 190.7648, 1e-6],
  [[135, 35], [140, 39], 628_387.33, 1e-4],
  [[-74, 40.7], [139.7, 35.7], 10_872_922.6, 2e-3],
])('from %j to %j in degrees is %d m', async (from, to, metres, error) => {
  const offset = trueOffset(await scan('degrees.las'), [from[0], from[1], 0], [to[0], to[1], 0]);
  expect(Math.abs(Math.hypot(...offset) / metres - 1)).toBeLessThan(error);
});

test.each(['files', 'pipes'])(
  'tiles on either side of 180° lie side by side, with their own longitudes, as %s',
  async (kind) => {
    const whole = readFileSync(new URL('../fixtures/tables/degrees.las', import.meta.url));
    const tile = (shift: number) => {
      const bytes = Buffer.from(whole);
      // The header's offset, greatest and least of x.
      for (const at of [155, 179, 187]) bytes.writeDoubleLE(bytes.readDoubleLE(at) + shift, at);
      return { ...memorySource('a.las', bytes), size: kind === 'files' ? bytes.length : undefined };
    };
    const { frame, column } = await readSource(tile(169.5), { parts: [tile(-189.5)] });
    const ends = (values) => [values.at(0), values.at(-1)].map((value) => Math.round(value * 2) / 2);
    expect([...ends(frame.x), ...ends(column('x'))]).toEqual([179.5, 180.5, 179.5, -179.5]);
  },
);

test('a query near places in degrees counts in metres', async () => {
  const places = memorySource(
    'a.csv',
    lines('lon,lat,height', '10,60,0', '10.001,60,0', '10,60.001,0', '10,60,70'),
  );
  const scope = await scopeOfFiles([places]);
  expect(
    await Promise.all([50, 60, 80, 120].map((metres) => countMatches(`within ${metres} of row 0`, scope))),
  ).toEqual([1, 2, 3, 4]);
});

test('x, y and z keep their shape, unlike axes make a cube, and depth points down', async () => {
  expect(await stretchOf('x,y,z', '0,0,0', '2,2,60')).toEqual([1, 1, 1]);
  expect(await stretchOf('age,mass,pay', '0,0,0', '2,3,60')).toEqual([30, 20, 1]);
  expect(await stretchOf('x (m),y (m),z (mm)', '0,0,0', '2,2,60')).toEqual([1, 1, 0.001]);
  const quakes = await stretchOf('longitude,latitude,depth,mag', '0,-1,5,4', '2,1,60,5');
  expect(quakes.map(Math.round)).toEqual([111_319, 110_574, -1000]);
  expect(isTrueToScale(await scan('feet.las'), quakes)).toBe(false);
});
