import { expect, test } from 'vitest';
import { describeAs, frameOf, inLine, openScene, randomPoints } from '../support/scenes.ts';

test('logarithmic colours take equal steps for equal ratios, from the least value above 0', async () => {
  const columns = { count: [-3, 0, 1, 10, 100, 1000], exponent: [0, 0, 0, 1, 2, 3] };
  const { restyle, ballsAlongX, scene } = await openScene([frameOf(inLine(6), columns)], describeAs('table'));
  const colours = () => ballsAlongX().map(({ colour }) => colour);
  await restyle({ colour: { by: 'value', column: 'exponent', range: [0, 3] } });
  const even = colours();
  await restyle({ colour: { by: 'value', column: 'count', log: true, range: [0, 1000] } });
  expect(colours()).toEqual(even);
  expect(scene.layers[0].legends[0]).toMatchObject({ title: 'count (log)', range: [1, 1000] });
});

test('a chosen class colour shows on its balls and in the legend, and leaves the others alone', async () => {
  const frame = frameOf(inLine(3), { type: ['T', 'constructor', 'B'] });
  const { restyle, ballsAlongX, scene } = await openScene([frame], describeAs('table'));
  const colours = () => ballsAlongX().map(({ colour }) => colour);
  await restyle({ colour: { by: 'class', column: 'type' } });
  const automatic = colours();
  await restyle({ colour: { by: 'class', column: 'type', colours: { T: '#cc3311' } } });
  expect(colours()).toEqual(automatic.with(0, '#cc3311'));
  expect(scene.layers[0].legends[0].classes.at(-1)).toMatchObject({ label: 'T', colour: '#cc3311' });
});

test('in a flat plot, each class that shows is named in its largest cluster', async () => {
  // Three in four T cells lie at x 0 to 1, and the rest at 20 to 21. The B cells lie between.
  const points = randomPoints(500, 1).map(([x, y], row) => [x + [0, 0, 0, 20, 10][row % 5], y, 0]);
  const frame = frameOf(points, { type: points.map((_, row) => (row % 5 === 4 ? 'B' : 'T')) });
  const { restyle, place, scene } = await openScene([frame], {
    ...describeAs('table'),
    axes: ['x', 'y', ''],
  });
  const names = () =>
    scene.labels.flatMap(({ kind, text, place }) => (kind === 'part' ? [[text, Math.floor(place[0])]] : []));
  const [colour, plain] = [
    { by: 'class', column: 'type' },
    { pivot: [0, 0, 0], stretch: [1, 1, 1] },
  ];
  await place(plain);
  await restyle({ colour });
  expect(names()).toEqual([
    ['B', 10],
    ['T', 0],
  ]);
  await restyle({ colour, filters: [{ by: 'range', column: 'x', range: [15, 30] }] });
  expect(names()).toEqual([['T', 20]]);
  await restyle({ colour: { ...colour, names: false } });
  expect(names()).toEqual([]);
});
