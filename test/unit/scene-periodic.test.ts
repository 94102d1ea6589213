import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findSeries } from '#shared/charts/series';
import { createUnwrap } from '#shared/chemistry/cell';
import { decodeManifest } from '#shared/chunks/manifest';
import { openDataset } from '#shared/chunks/open-dataset';
import { seal } from '#shared/chunks/writing/seal';
import { seededRandom } from '#shared/data/random';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { applyOperator, transformPoint } from '#shared/projection/transform';
import { add, distance, length, mapAxes, scale } from '#shared/projection/vector';
import { composeView, projectPoint } from '#shared/projection/view';
import { findMatches } from '#shared/query/evaluate';
import { isWithin } from '#shared/raster/runs';
import { askLayer } from '#shared/room/ask';
import { readMeasurement } from '#shared/room/geometry';
import { cell, describeAs, frameOf, openScene, valuesOf } from '../support/scenes.ts';

const atoms = describeAs('molecule', { element: 'element' });
const residues = describeAs('molecule', {
  element: 'element',
  atomName: 'atom',
  residueName: 'residue',
  residueNumber: 'number',
  chain: 'chain',
});
const particles = describeAs('particles', { id: 'id', category: 'type' });

const rounded = (values) => Array.from(values, (value) => Number(Number(value).toFixed(2)) + 0);
const wrapped = (points) => points.map((point) => point.map((value) => value - 10 * Math.floor(value / 10)));
const inCell = (points, columns = {}) => ({ ...frameOf(points, columns), cell });
const carbons = (points) => inCell(points, { element: points.map(() => 'C') });
/** Six carbons that reach over most of the cell, from `start` along x. */
const chain = (start) => [0, 1, 2, 3, 4, 5].map((atom) => [start + 1.5 * atom, 5, 5]);

async function open(frames, description, style = {}) {
  const room = await openScene(frames, description);
  await room.restyle(style);
  const { scene } = room;
  const refs = (balls) => balls.map((ball) => ({ layer: 'main', ...(ball.copy ? ball : { id: ball }) }));
  async function once(read) {
    read();
    await scene.settled();
    return read();
  }
  const inWorld = ({ transform, origin }, values, at) =>
    transformPoint(
      transform,
      mapAxes((axis) => origin[axis] + values[3 * at + axis]),
    );
  return {
    ...room,
    measure: (...balls) => once(() => readMeasurement(refs(balls), scene)),
    places: (...balls) => once(() => refs(balls).map((ball) => rounded(scene.locate(ball)?.world ?? []))),
    shownBalls: () =>
      scene.drawable.layers.flatMap((layer) =>
        layer.balls.flatMap(({ positions, colours }) =>
          [...colours].flatMap((colour, ball) =>
            colour >>> 24 ? [rounded(inWorld(layer, positions, ball))] : [],
          ),
        ),
      ),
    bonds: () =>
      scene.drawable.layers.flatMap((layer) =>
        layer.sticks.flatMap(({ ends, colours, radius }) =>
          rounded(
            [...colours].flatMap((colour, end) =>
              radius > 0 && end % 2 && colour >>> 24
                ? distance(inWorld(layer, ends, end - 1), inWorld(layer, ends, end))
                : [],
            ),
          ),
        ),
      ),
  };
}

describe('measuring in a periodic cell', () => {
  test('the nearest image is the nearest of all, however skewed the cell and whichever walls repeat', () => {
    const lean = fc.integer({ min: -15, max: 15 });
    const side = fc.integer({ min: 6, max: 14 });
    const triple = (part) => fc.tuple(part, part, part);
    const turns = Array.from({ length: 27 }, (_, at) => at - 13);
    const property = fc.property(
      triple(side),
      triple(lean),
      triple(fc.boolean()),
      triple(lean),
      ([a, b, c], [xy, xz, yz], periodic, start) => {
        const vectors = [
          [a, 0, 0],
          [xy, b, 0],
          [xz, yz, c],
        ];
        const step = Float64Array.from(start);
        createUnwrap({ ...cell, vectors, periodic })(step);
        const [first, second, third] = periodic.map((repeats) => (repeats ? turns : [0]));
        let least = Infinity;
        for (const i of first)
          for (const j of second)
            for (const k of third)
              least = Math.min(
                least,
                Math.hypot(start[0] + i * a + j * xy + k * xz, start[1] + j * b + k * yz, start[2] + k * c),
              );
        expect(length(step)).toBeCloseTo(least, 4);
      },
    );
    fc.assert(property, { seed: 2, numRuns: 100 });
  });

  test('neighbours across a wall are near, are drawn so from both sides, and the direct value shows too', async () => {
    const frame = inCell(
      [
        [1, 5, 5],
        [9, 5, 5],
        [1, 9.5, 5],
        [1, 1, 5],
      ],
      { id: [0, 1, 2, 3] },
    );
    const { measure } = await open([frame], particles);
    const reading = await measure(0, 1);
    expect(reading).toMatchObject({ value: 2, direct: 8, text: '2.000 (direct 8.000)' });
    expect([reading.points.map(rounded), reading.echo.map(rounded)]).toEqual([
      [
        [1, 5, 5],
        [-1, 5, 5],
      ],
      [
        [11, 5, 5],
        [9, 5, 5],
      ],
    ]);
    expect(await measure(0, 3)).toMatchObject({ text: '4.000', echo: undefined });
    expect((await measure(0, 3, 2)).text).toBe('180.0° (direct 0.0°)');
  });

  test('a molecule is measured whole, in the page and in a series, but an endless one by its nearest image', async () => {
    const { measure, restyle, document, readBlob } = await open(
      [6, 7].map((start) => carbons(wrapped(chain(start)))),
      atoms,
    );
    expect((await measure(0, 5)).text).toBe('7.500');
    await restyle({ whole: false });
    expect((await measure(0, 5)).text).toBe('7.500 (direct 2.500)');
    const asked = await askLayer({ document: document(), readBlob }, 'main');
    const series = await findSeries({ of: 'measurement', at: ['row 0', 'row 5'] }, asked, 0, 1);
    expect(rounded(series.values)).toEqual([7.5, 7.5]);

    const ring = await open([carbons([...chain(0.5), [9.25, 5, 5]])], atoms);
    expect((await ring.measure(0, 5)).text).toBe('2.500 (direct 7.500)');
  });

  test('an entry stored in chunks of version 1 is not periodic, though a solvated run still is', async () => {
    const columns = (waters) => ({
      atom: ['CA', ...Array(waters).fill('HW1')],
      element: ['C', ...Array(waters).fill('H')],
      'B factor': Array(waters + 1).fill(0),
    });
    async function periodicity(waters) {
      const room = await openScene([inCell(Array(waters + 1).fill([1, 1, 1]), columns(waters))], residues);
      const { manifest } = room.document().layers.main;
      const { version: _, ...old } = decodeManifest(await room.readBlob(manifest));
      const datasets = [manifest, await room.writeBlob(seal(old))].map((hash) =>
        openDataset(hash, room.readBlob),
      );
      return Promise.all(datasets.map(async (dataset) => (await (await dataset).frame(0)).cell.periodic[0]));
    }
    expect(await periodicity(8)).toEqual([true, false]);
    expect(await periodicity(200)).toEqual([true, true]);
  });
});

describe('a periodic run', () => {
  test('molecules are whole at first, where most of their atoms are, and details keep to the file', async () => {
    const { places, bonds, restyle, scene } = await open([carbons(wrapped(chain(8)))], atoms);
    expect(await places(0, 5)).toEqual([
      [-2, 5, 5],
      [5.5, 5, 5],
    ]);
    expect(scene.locate({ layer: 'main', id: 0 }).position).toEqual([8, 5, 5]);
    expect(bonds()).toEqual(Array(5).fill(1.5));
    await restyle({ whole: false });
    expect(bonds()).toEqual(Array(4).fill(1.5));
  });

  test('residues hold their bonds and virtual sites from frame to frame, and let go of an ion', async () => {
    const columns = {
      element: ['O', 'H', '', 'Na'],
      atom: ['OW', 'HW1', 'MW', 'NA'],
      residue: ['SOL', 'SOL', 'SOL', 'NA'],
      number: [1, 1, 1, 2],
    };
    const along = (...xs) =>
      inCell(
        xs.map((x) => [x, 5, 5]),
        columns,
      );
    const { play, places } = await open([along(5, 6, 5.1, 2.7), along(9.95, 0.95, 0.05, 8)], residues);
    await play({ frame: 1 });
    expect((await places(0, 1, 2, 3)).map(([x]) => x)).toEqual([-0.05, 0.95, 0.05, 8]);
  });

  test('no bond is drawn across a run that was wrapped into no cell, not even between two frames', async () => {
    const frames = [2, 3].map((start) => ({
      ...carbons(wrapped(chain(start))),
      cell: undefined,
      bonds: Uint32Array.of(0, 1, 1, 2, 2, 3, 3, 4, 4, 5),
    }));
    const { play, update, bonds, until, shownBalls } = await open(frames, atoms, { smooth: true });
    await play({ rate: 1, loop: false });
    await update({ now: 500 });
    await until(() => shownBalls().some(([x]) => x === 2.5));
    expect(bonds().sort()).toEqual([1, 1.5, 1.5, 1.5, 1.5]);
    await update({ now: 1000 });
    expect(bonds()).toEqual([1.5, 1.5, 1.5, 1.5]);
  });

  test('image flags and continuity unwrap alike, whichever frame is asked for first, and wrapping undoes it', async () => {
    const frames = Array.from({ length: 30 }, (_, frame) => {
      const points = [
        [1 + 3 * frame, 2, 2],
        [5, 5 - 2 * frame, 7],
      ];
      const [ix, iy, iz] = [0, 1, 2].map((axis) => points.map((point) => Math.floor(point[axis] / 10)));
      return inCell(wrapped(points), { id: [7, 8], ix, iy, iz });
    });
    const { restyle, play, places } = await open(frames, particles);
    for (const images of ['flags', 'continuity']) {
      await restyle({ images });
      for (const frame of [25, 3, 29, 12]) {
        await play({ frame });
        expect(await places(7, 8)).toEqual([
          [1 + 3 * frame, 2, 2],
          [5, 5 - 2 * frame, 7],
        ]);
      }
    }
    const stray = await open([inCell([[-1, 25, 3]], { id: [1] })], particles, { images: 'wrap' });
    expect(await stray.places(1)).toEqual([[9, 5, 3]]);
  });

  test('centring gathers a group from both sides of a wall, and wraps the rest round it', async () => {
    const frame = inCell(
      [
        [9, 1, 1],
        [1, 1, 1],
        [6, 1, 1],
      ],
      { id: [0, 1, 2], type: [1, 1, 2] },
    );
    const { places, restyle, scene } = await open([frame], particles, { centre: 'type 1' });
    expect(await places(0, 1, 2)).toEqual([
      [4, 5, 5],
      [6, 5, 5],
      [1, 5, 5],
    ]);
    await restyle({ centre: 'type 3' });
    expect(scene.layers[0].placingProblem).toBe('Nothing matches "type 3".');
    expect(await places(0)).toEqual([[9, 1, 1]]);
  });

  test('aligning holds a tumbling molecule still as it crosses a wall, and measurements follow', async () => {
    const shape = [
      [0, 0, 0],
      [1.5, 0, 0],
      [1.5, 1.5, 0],
      [1.5, 1.5, 1.5],
    ];
    const turned = shape.map(([x, y, z]) => add([9, 9, 3], [z, x, y]));
    const frames = [shape.map((point) => add(point, [2, 2, 2])), wrapped(turned)].map(carbons);
    const { play, places, measure } = await open(frames, atoms, { align: { query: 'element C', frame: 0 } });
    await play({ frame: 1 });
    expect(await places(0, 1, 2, 3)).toEqual(shape.map((point) => add(point, [2, 2, 2])));
    expect(await measure(0, 3)).toMatchObject({ text: '2.598', echo: undefined });
  });

  test('types that are given elements have bonds, and answer to queries by element', async () => {
    const frame = inCell(
      [
        [1, 1, 1],
        [1.96, 1, 1],
        [5, 5, 5],
      ],
      { id: [1, 2, 3], type: [1, 2, 3] },
    );
    const { bonds, scene, document, readBlob } = await open([frame], particles, {
      elements: { 1: 'o', 2: 'H' },
      bonds: true,
    });
    expect(bonds()).toEqual([0.96]);
    expect(valuesOf(await (await scene.search('main', null, 'element O')).ids())).toEqual([1]);
    const { frame: asked } = await askLayer({ document: document(), readBlob }, 'main');
    expect(asked.columns.map(({ name }) => name)).toContain('element');
  });
});

describe('copies', () => {
  const corners = [
    [0, 0, 0],
    [0, 1, 1],
    [1, 0, 1],
    [1, 1, 0],
  ];
  const salt = {
    ...frameOf(
      [...corners, ...corners.map((point) => point.map((half) => 1 - half))].map((point) =>
        scale(point, 2.82),
      ),
      { element: [...Array(4).fill('Na'), ...Array(4).fill('Cl')] },
    ),
    cell: { ...cell, vectors: cell.vectors.map((vector) => scale(vector, 0.564)) },
  };

  test('a crystal fills its cell and its faces, with every bond, and repeats from the same arrays', async () => {
    const { shownBalls, bonds, restyle, scene, measure } = await open([salt], atoms);
    expect(scene.layers[0].style.cell).toBe(true);
    expect([shownBalls().length, new Set(shownBalls().map(String)).size]).toEqual([27, 27]);
    expect(bonds()).toEqual([]);
    await restyle({ bonds: true });
    expect(bonds()).toEqual(Array(54).fill(2.82));
    expect((await measure(0, { id: 0, copy: '1,1,1' })).text).toBe('9.769');

    await restyle({ repeat: [2, 1, 3], bonds: true });
    expect([shownBalls().length, new Set(shownBalls().map(String)).size]).toEqual([105, 105]);
    expect(bonds()).toEqual(Array(4 * 21 + 2 * 35 + 6 * 15).fill(2.82));
    expect(
      new Set(scene.drawable.layers.flatMap(({ balls }) => balls.map(({ positions }) => positions))).size,
    ).toBe(1);

    await restyle({ repeat: [2, 1, 3], cut: { min: [8, -1, -1], max: [9, 99, 99] } });
    expect((await scene.shown('main')).count).toBe(4);
    const slab = scene.drawable.layers.filter(
      ({ cut, origin }) => cut && Math.abs(cut.min[0] + origin[0] - 2.36) < 1e-3,
    );
    expect(slab.map(({ copy }) => copy)).toContain('1,0,2');

    await restyle({ faces: false });
    expect(shownBalls()).toHaveLength(8);
    expect(await measure(0, { id: 0, copy: '1,1,1' })).toBe('absent');
    await restyle({ repeat: [50, 50, 50] });
    expect(scene.layers[0].placingProblem).toMatch(/125000 copies are over its limit of 2000/);
  });

  test("an oxide's metals are not bonded on its far faces, where they come without their oxygens", async () => {
    const places = [
      [0, 2, 2],
      [0, 2, 4.96],
      [1.27, 2, 3.48],
    ];
    const { shownBalls, bonds } = await open([inCell(places, { element: ['Ti', 'Ti', 'O'] })], atoms, {
      whole: false,
      faces: true,
    });
    expect(shownBalls()).toHaveLength(5);
    expect(bonds()).toEqual([1.95, 1.95]);
  });

  test('an entry opens on its first assembly, whose copies are fitted, lassoed and measured', async () => {
    const same = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0];
    const quarterTurn = [0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 40];
    const assemblies = [
      { name: '1', column: 'chain', groups: [{ chains: ['A'], operators: [same, quarterTurn] }] },
      { name: '2', column: 'chain', groups: [{ chains: ['B'], operators: [same] }] },
    ];
    const frame = frameOf(
      [
        [30, 0, 0],
        [0, 0, 9],
      ],
      { element: ['C', 'C'], chain: ['A', 'B'] },
    );
    const { shownBalls, restyle, scene, measure } = await open([frame], { ...residues, assemblies });
    expect(shownBalls()).toEqual([
      [30, 0, 0],
      [0, 30, 40],
    ]);
    expect((await measure(0, { id: 0, copy: '1.2' })).value).toBeCloseTo(Math.hypot(30, 30, 40));
    expect((await scene.shown('main')).count).toBe(1);

    const viewport = { width: 400, height: 400 };
    const camera = scene.fit(viewport, DEFAULT_CAMERA);
    const { x, y } = projectPoint(composeView(camera, viewport, scene.drawable.up), [0, 30, 40]);
    expect(Math.max(Math.abs(x - 200), Math.abs(y - 200))).toBeLessThan(200);
    const lassoed = await scene.lasso('main', [x - 5, y - 5, x + 5, y - 5, x, y + 5], camera, viewport);
    expect(valuesOf(await lassoed.ids())).toEqual([0]);

    await restyle({ assembly: '2' });
    expect(shownBalls()).toEqual([[0, 0, 9]]);
    await restyle({ assembly: false });
    expect(shownBalls()).toHaveLength(2);
  });

  test('a cut and `within` go by where the copies of an assembly are drawn', async () => {
    const turn = (degrees, shift) => {
      const [cos, sin] = [Math.cos, Math.sin].map((ratio) => ratio((degrees * Math.PI) / 180));
      return [cos, -sin, 0, shift, sin, cos, 0, 0, 0, 0, 1, shift / 2];
    };
    const operators = { A: [turn(0, 0), turn(120, 0), turn(240, 0)], B: [turn(70, 3), turn(190, -2)] };
    const groups = Object.entries(operators).map(([chain, own]) => ({ chains: [chain], operators: own }));
    const assemblies = [{ name: '1', column: 'chain', groups }];
    const random = seededRandom(5);
    const points = Array.from({ length: 150 }, () => mapAxes(() => Math.fround(24 * random() - 6)));
    const chains = points.map((_, atom) => 'ABC'[atom % 3]);
    const frame = frameOf(points, { element: points.map(() => 'C'), chain: chains });
    const room = await open([frame], { ...residues, assemblies }, { bonds: false });
    const { scene, restyle, shownBalls } = room;
    const images = points.map((point, atom) =>
      (operators[chains[atom]] ?? []).map((operator) => applyOperator(operator, point)),
    );
    const idsOf = async (found) => valuesOf(await (await found).ids()).sort((a, b) => a - b);
    const atomsThat = (passes) => [...points.keys()].filter(passes);

    const query = 'within 4 of row 0 to 11';
    const targets = atomsThat((atom) => atom < 12);
    const isNearInFile = (atom, other) => distance(points[atom], points[other]) <= 4;
    const near = atomsThat((atom) =>
      targets.some((other) =>
        [chains[atom], chains[other]].includes('C')
          ? isNearInFile(atom, other)
          : images[atom].some((place) => images[other].some((image) => distance(place, image) <= 4)),
      ),
    );
    const nearInFile = atomsThat((atom) => targets.some((other) => isNearInFile(atom, other)));
    expect(near).not.toEqual(nearInFile);
    expect(await idsOf(scene.search('main', null, query))).toEqual(near);
    expect(
      await idsOf(findMatches(query, await askLayer({ ...room, document: room.document() }, 'main'))),
    ).toEqual(near);

    const cut = { min: [-9, -3, 0], max: [4, 12, 9] };
    const isInCut = (place) => place.every((value, axis) => value >= cut.min[axis] && value <= cut.max[axis]);
    await restyle({ cut });
    const inCut = atomsThat((atom) => images[atom].some(isInCut));
    expect(await idsOf(scene.shown('main'))).toEqual(inCut);
    const drawn = scene.drawable.layers.flatMap(({ balls, cut: own }) =>
      balls.flatMap(({ colours, positions }) =>
        [...colours].filter((colour, ball) => colour >>> 24 && isWithin(own, positions, 3 * ball)),
      ),
    );
    expect(drawn).toHaveLength(images.flat().filter(isInCut).length);

    const parts = [{ name: 'Near', query, shape: 'balls' }];
    await restyle({ parts });
    expect(shownBalls()).toHaveLength(near.flatMap((atom) => images[atom]).length);
    await restyle({ parts, assembly: false });
    expect(await idsOf(scene.shown('main'))).toEqual(nearInFile);
  });
});
