import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { encodeColumns } from '#shared/chunks/writing/encode-columns';
import { textColumn } from '#shared/data/columns';
import { idColumn } from '#shared/data/id-finder';
import { composeView, projectPoint } from '#shared/projection/view';
import { createRasteriser } from '#shared/raster/rasteriser';
import { looksFor } from '#shared/shapes/looks';
import type { Part } from '#shared/style/style';
import { describeAs, frameOf, inLine, openScene, randomPoints, valuesOf } from '../support/scenes.ts';

const [RED, GREEN, BLUE] = ['#ff0000', '#00ff00', '#0000ff'];
const fixed = (colour: string) => ({ by: 'fixed', colour }) as const;
const viewport = { width: 400, height: 300 };
const table = describeAs('table');
const rows = frameOf(inLine(4), { score: [1, 2, 3, 100], kind: ['a', 'a', 'b', 'c'] });

const molecule = describeAs('molecule', {
  element: 'element',
  atomName: 'atom',
  residueName: 'residue',
  residueNumber: 'number',
  chain: 'chain',
});

/** Two straight chains of 250 residues with a CA and a CB each, and by residue 3 a ligand, an ion and a water. */
function protein(ligandAt = 7.6) {
  const residues = Array.from({ length: 500 }, (_, at) => at);
  const atoms = [
    ...residues.flatMap((at) =>
      ['CA', 'CB'].map((name, side) => [
        3.8 * at,
        1.5 * side,
        0,
        'C',
        name,
        'ALA',
        at + 1,
        at < 250 ? 'A' : 'B',
      ]),
    ),
    [ligandAt, 5, 0, 'N', 'N1', 'LIG', 901, 'A'],
    [ligandAt, 6.3, 0, 'O', 'O1', 'LIG', 901, 'A'],
    [20, -9, 0, 'Zn', 'ZN', 'ZN', 902, 'A'],
    [30, -12, 0, 'O', 'O', 'HOH', 903, 'W'],
  ];
  const columns = ['element', 'atom', 'residue', 'number', 'chain'].map((name, at) => [
    name,
    atoms.map((atom) => atom[3 + at]),
  ]);
  return frameOf(atoms, Object.fromEntries(columns));
}

const legendOf = (scene, column) => scene.layers[0].legends.find((legend) => legend.column === column);
const countsOf = (legend) => Object.fromEntries(legend.classes.map(({ label, count }) => [label, count]));
const shownCount = (balls) => balls().filter(({ shown }) => shown).length;

describe('parts', () => {
  test('take what they leave out from the layer, and share one set of arrays', async () => {
    const { scene, restyle, ballsAlongX } = await openScene([rows], table);
    await restyle({
      colour: fixed(BLUE),
      size: { by: 'fixed', radius: 1 },
      scale: 2,
      parts: [
        { name: 'Low', query: 'score < 50', shape: 'balls' },
        { name: 'B', query: 'kind b', shape: 'balls', colour: fixed(RED), scale: 0.25 },
      ],
    });
    expect(ballsAlongX()).toMatchObject([
      { colour: BLUE, radius: 2, shown: true },
      { colour: BLUE, radius: 2, shown: true },
      { colour: RED, radius: 0.5, shown: true },
      { shown: false },
    ]);
    expect(scene.drawable.layers.filter(({ balls }) => balls.length > 0)).toHaveLength(1);
    expect(scene.layers[0].legends).toMatchObject([
      { kind: 'parts', parts: [{ name: 'Low' }, { name: 'B' }] },
    ]);
  });

  test('each ball looks as the last part says that has it, under any filter', async () => {
    const { scene, restyle, ballsAlongX } = await openScene([frameOf(inLine(9))], table);
    const span = fc.tuple(fc.nat(8), fc.nat(8)).map((ends) => ends.toSorted());
    const part = fc.record({
      span: fc.option(span),
      colour: fc.constantFrom(RED, GREEN, null),
      scale: fc.constantFrom(0.5, 2, null),
      opacity: fc.constantFrom(0.5, null),
      hidden: fc.constantFrom(false, false, true),
    });
    const holds = (range, row) => !range || (row >= range[0] && row <= range[1]);
    const queryOf = (range) => range && `row ${range[0]} to ${range[1]}`;
    const check = async (wanted, filter): Promise<void> => {
      await restyle({
        colour: fixed(BLUE),
        size: { by: 'fixed', radius: 1 },
        filters: [{ by: 'query', query: queryOf(filter) }],
        parts: wanted.map(
          ({ span, colour, ...rest }): Part => ({
            ...rest,
            name: '',
            shape: 'balls',
            query: queryOf(span),
            colour: colour && fixed(colour),
          }),
        ),
      });
      const expected = inLine(9).map((_, row) => {
        const last = wanted.findLast(({ span, hidden }) => !hidden && holds(span, row));
        if (!last || !holds(filter, row)) return { shown: false };
        return {
          shown: true,
          colour: last.colour ?? BLUE,
          radius: last.scale ?? 1,
          opacity: last.opacity ?? 1,
        };
      });
      expect(ballsAlongX()).toMatchObject(expected);
      expect((await scene.shown('main')).count).toBe(expected.filter(({ shown }) => shown).length);
    };
    await fc.assert(fc.asyncProperty(fc.array(part, { maxLength: 5 }), span, check), {
      seed: 1,
      numRuns: 150,
    });
  });

  test('one of ids is read from its blob, and a mistaken query says why and harms no other part', async () => {
    const { scene, restyle, writeBlob, ballsAlongX } = await openScene([rows], table);
    const ids = await writeBlob(encodeColumns([idColumn([1, 3])]));
    await restyle({
      filters: [{ by: 'query', query: 'score >' }],
      parts: [
        { name: 'Picked', ids, shape: 'balls' },
        { name: 'Typo', query: 'scroe > 1', shape: 'balls' },
      ],
    });
    expect(ballsAlongX().map(({ shown }) => shown)).toEqual([false, true, false, true]);
    expect([...scene.layers[0].queryErrors.keys()].sort()).toEqual(['score >', 'scroe > 1']);
    expect(scene.layers[0].queryErrors.get('scroe > 1')).toMatch(/score/);
  });

  test('`selected` follows the highlights, by ids or by query', async () => {
    const { restyle, select, update, ballsAlongX } = await openScene([rows], table);
    await restyle({ parts: [{ name: 'Near', query: 'within 1.6 of selected', shape: 'balls' }] });
    await select([[0], 'highlight']);
    expect(ballsAlongX().map(({ shown }) => shown)).toEqual([true, true, false, false]);
    const author = { viewer: 'viewer', name: 'Viewer', colour: RED };
    await update(
      {},
      { selections: { s: { author, layer: 'main', query: 'kind c', count: 1, effect: 'highlight' } } },
    );
    expect(ballsAlongX().map(({ shown }) => shown)).toEqual([false, false, true, true]);
  });

  test("legends hold what is drawn: a part's own range, its classes, and sizes", async () => {
    const { scene, restyle } = await openScene([rows], table);
    const parts: Part[] = [
      { name: 'Low', query: 'score < 50', shape: 'balls', colour: { by: 'value', column: 'score' } },
      { name: 'High', query: 'score > 2', shape: 'balls', size: { by: 'value', column: 'x', range: [0, 4] } },
    ];
    await restyle({ colour: { by: 'class', column: 'kind' }, parts });
    expect(legendOf(scene, 'score')).toMatchObject({ kind: 'ramp', range: [1, 3], layerName: 'Main' });
    expect(countsOf(legendOf(scene, 'kind'))).toEqual({ b: 1, c: 1 });
    expect(legendOf(scene, 'x').steps.map(({ value }) => value)).toEqual([0, 1, 2, 3, 4]);
    expect(legendOf(scene, 'x').steps.at(-1).share).toBe(1);
    await restyle({ hidden: true, parts });
    expect(scene.layers[0].legends).toEqual([]);
  });

  test('labels are on the shown balls, and within the cut', async () => {
    const { scene, restyle } = await openScene([rows], table);
    await restyle({
      axes: false,
      cut: { min: [1, -1, -1], max: [9, 1, 1] },
      filters: [{ by: 'class', column: 'kind', hidden: ['c'] }],
      parts: [{ name: 'All', shape: 'balls', labels: { by: 'value', column: 'score' } }],
    });
    expect(scene.labels.toSorted((a, b) => a.place[0] - b.place[0])).toEqual([
      { text: '2', kind: 'part', place: [1.5, 0, 0] },
      { text: '3', kind: 'part', place: [3, 0, 0] },
    ]);
    expect((await scene.shown('main')).count).toBe(2);
  });
});

describe('a protein', () => {
  test('starts as its chains, with its ligand and ion, and its water is one switch away', async () => {
    const { scene, update, restyle, balls } = await openScene([protein()], molecule);
    await update();
    const { parts, calibration } = scene.layers[0];
    expect(parts.map(({ name, shape, hidden }) => [name, shape, hidden])).toEqual([
      ['Chains', 'cartoon', false],
      ['Ligands', 'ball-and-stick', false],
      ['Ions', 'balls', false],
      ['Water', 'ball-and-stick', true],
    ]);
    expect(
      looksFor({}, calibration)
        .filter(({ current }) => current)
        .map(({ name }) => name),
    ).toEqual(['Cartoon']);
    expect(countsOf(legendOf(scene, 'chain'))).toEqual({ A: 500, B: 500 });
    expect(countsOf(legendOf(scene, 'element'))).toEqual({ N: 1, O: 1, Zn: 1 });
    expect(scene.drawable.layers[1].sticks[0].colours).toHaveLength(2);
    expect(new Set(scene.drawable.layers[0].meshes[0].balls).size).toBe(500);
    expect(shownCount(balls)).toBe(3);
    await restyle({ parts: parts.map(({ given }) => ({ ...given, hidden: false })) });
    expect(shownCount(balls)).toBe(4);
  });

  test('every look is current once it is chosen, and its parts can be listed without a change', async () => {
    const { scene, update, restyle, balls } = await openScene([protein()], molecule);
    await update();
    const { calibration } = scene.layers[0];
    expect(looksFor({}, calibration)).toHaveLength(5);
    for (const { name, style } of [...looksFor({}, calibration), { style: { bonds: true, scale: 0.4 } }]) {
      await restyle(style);
      expect(looksFor(style, calibration).find(({ current }) => current)?.name).toBe(name);
      const before = balls();
      await restyle({ ...style, parts: scene.layers[0].parts.map(({ given }) => given) });
      expect(balls()).toEqual(before);
    }
  });

  test('a binding site and its labels follow the frames', async () => {
    const { scene, update, restyle, play } = await openScene([protein(), protein(38)], molecule);
    await update();
    await restyle(
      looksFor({}, scene.layers[0].calibration).find(({ name }) => name === 'Binding site').style,
    );
    expect(scene.labels.map(({ text }) => text)).toEqual(['ALA 3 A']);
    await play({ frame: 1 });
    expect(scene.labels.map(({ text }) => text)).toEqual(['ALA 11 A']);
    expect(scene.shownFrame).toBe(1);
  });

  test("a ligand's bonds and label move with it between frames", async () => {
    const { scene, restyle, play, update, until } = await openScene([protein(), protein(17.6)], molecule);
    const ligand: Part = { name: 'Ligand', query: 'ligand', shape: 'sticks', labels: { by: 'residue' } };
    await restyle({ smooth: true, parts: [{ name: 'Chains', shape: 'trace' }, ligand] });
    await play({ frame: 0, rate: 1, at: 0 });
    await update({ now: 500 });
    await until(() => scene.labels[0].place[0] > 8);
    const { sticks, origin } = scene.drawable.layers[1];
    expect(scene.labels[0].place[0]).toBeCloseTo(12.6, 2);
    expect(sticks[0].ends[0] + origin[0]).toBeCloseTo(12.6, 2);
  });

  test.each([true, false])(
    'beside `backbone` and bonds: %s, the scale leaves the trace alone',
    async (bonds) => {
      const { scene, restyle } = await openScene([protein()], molecule);
      for (const scale of [null, 2]) {
        await restyle({ backbone: true, bonds, scale });
        expect(scene.drawable.layers[bonds ? 1 : 0].sticks[0].radius).toBeCloseTo(0.55);
      }
    },
  );

  test('an ion that only a later frame has is drawn there', async () => {
    const first = protein();
    first.columns.set(
      'residue',
      textColumn(1004, (at) => (at < 1000 ? 'ALA' : 'HOH')),
    );
    const { play, balls } = await openScene([first, protein()], molecule);
    await play({ frame: 1 });
    expect(shownCount(balls)).toBe(3);
  });

  test('a selected side chain or water shows on a cartoon', async () => {
    const { select, balls } = await openScene([protein()], molecule);
    await select([[1, 1003], 'highlight']);
    expect(shownCount(balls)).toBe(5);
  });

  test('any part is picked and lassoed, a cartoon anywhere along it', async () => {
    const { scene, restyle } = await openScene([protein()], molecule);
    await restyle({ filters: [{ by: 'range', column: 'x', range: [0, 12] }] });
    const camera = scene.fit(viewport);
    const view = composeView(camera, viewport, scene.drawable.up);
    const rasteriser = createRasteriser();
    rasteriser.draw(scene.drawable, camera, viewport, { pixelRatio: 1 });
    const idAt = async (point) => {
      const { x, y } = projectPoint(view, point);
      return (await scene.describe(rasteriser.pick(x, y, 0))).ball;
    };
    expect(await idAt([7.6, 6.3, 0])).toEqual({ layer: 'main', id: 1001 });
    expect(await idAt([5, 0, 0])).toEqual({ layer: 'main', id: 2 });
    const found = await scene.lasso('main', [0, 0, 400, 0, 400, 300, 0, 300], camera, viewport);
    expect(new Set(valuesOf(await found.ids()))).toEqual(new Set([0, 2, 4, 6, 1000, 1001]));
  });
});

test('a part counts against the memory budget by its share of the balls', async () => {
  const element = new Array(100_000).fill('C');
  const { scene, restyle } = await openScene([frameOf(randomPoints(100_000), { element })], molecule, 8e6);
  const withSticks = (query: string): Part[] => [
    { name: 'All', shape: 'balls' },
    { name: 'Some', query, shape: 'sticks' },
  ];
  await restyle({ parts: withSticks('x < 1') });
  expect(scene.progress.loaded).toBe(100_000);
  await restyle({ parts: withSticks('x > 1') });
  expect(scene.progress.loaded).toBeLessThan(100_000);
});

test.each([
  ['a filter', { filters: [{ by: 'query', query: 'x < 20 and y < 20 and z < 20' }] }],
  ['a cut', { cut: { min: [0, 0, 0], max: [20, 20, 20] } }],
  ['a part', { parts: [{ name: 'Corner', query: 'x < 20 and y < 20 and z < 20', shape: 'balls' }] }],
])('a fit fills the picture with what %s leaves', async (_, style) => {
  const { scene, restyle, balls } = await openScene([frameOf(randomPoints(20_000))], table);
  await restyle(style);
  const view = composeView(scene.fit(viewport), viewport, scene.drawable.up);
  const corner = balls().filter(({ position }) => Math.max(...position) < 20);
  const heights = corner.map(({ position }) => projectPoint(view, position).y);
  expect(Math.min(...heights)).toBeGreaterThan(0);
  expect(Math.max(...heights)).toBeLessThan(viewport.height);
  expect(Math.max(...heights) - Math.min(...heights)).toBeGreaterThan(0.7 * viewport.height);
});

test('axes leave a round molecule over half of the area that it had', async () => {
  const points = randomPoints(4000, 40).filter((point) => Math.hypot(...point.map((at) => at - 20)) < 20);
  const { scene, restyle } = await openScene([frameOf(points)], describeAs('molecule'));
  await restyle({ axes: false });
  const bare = scene.fit(viewport);
  await restyle({ axes: true });
  expect((bare.focalLength / scene.fit(viewport, bare).focalLength) ** 2).toBeGreaterThan(0.5);
});
