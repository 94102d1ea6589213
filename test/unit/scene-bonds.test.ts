import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { inTurns } from '#shared/async/time-slices';
import { findElement } from '#shared/chemistry/elements';
import { findBonds } from '#shared/chemistry/find-bonds';
import { textColumn } from '#shared/data/columns';
import type { Frame } from '#shared/data/frame';
import type { Scene } from '#shared/scene/scene';
import { DEMOS } from '../../server/demos/index.ts';
import { molecule } from '../../server/demos/molecule.ts';
import { describeAs, frameOf, inLine, openScene } from '../support/scenes.ts';

const roles = {
  element: 'element',
  atomName: 'atom',
  residueName: 'residue',
  chain: 'chain',
  alternateLocation: 'alt',
};
const description = describeAs('molecule', roles);

function shownSticks(scene: Scene): { length: number }[] {
  return scene.drawable.layers[0].sticks.flatMap(({ ends, colours }) =>
    Array.from({ length: ends.length / 6 }, (_, stick) => stick)
      .filter((stick) => colours[2 * stick] >>> 24 && colours[2 * stick + 1] >>> 24)
      .map((stick) => ({
        length: Math.hypot(...[0, 1, 2].map((axis) => ends[6 * stick + axis] - ends[6 * stick + 3 + axis])),
      })),
  );
}

async function bondLengths(frame: Frame, style = {}): Promise<number[]> {
  const { scene, restyle } = await openScene([frame], description);
  await restyle(style);
  return shownSticks(scene)
    .map(({ length }) => Number(length.toFixed(2)))
    .sort();
}

describe('bonds', () => {
  test('the grid finds exactly the pairs that trying every pair does', async () => {
    const coordinate = fc.integer({ min: 0, max: 700 }).map((value) => value / 100);
    const atom = fc.tuple(
      coordinate,
      coordinate,
      coordinate,
      fc.constantFrom(0, 0, 0, 500),
      fc.oneof({ arbitrary: fc.constantFrom(...'HCO'), weight: 60 }, fc.constantFrom(...'SI')),
    );
    const property = fc.asyncProperty(fc.array(atom, { maxLength: 130, size: 'max' }), async (atoms) => {
      const positions = Float32Array.from(atoms.flatMap(([x, y, z, away]) => [x + away, y - away, z + away]));
      const radius = (place: number) => findElement(atoms[place][4])?.covalent ?? 0;
      const pairs = await inTurns(
        findBonds({ positions, elements: textColumn(atoms.length, (at) => atoms[at][4]) }),
      );
      const found = Array.from({ length: pairs.length / 2 }, (_, pair) =>
        pairs
          .slice(2 * pair, 2 * pair + 2)
          .sort()
          .join(),
      );
      expect(new Set(found).size).toBe(found.length);
      const wrong = atoms.flatMap((_, second) =>
        atoms.slice(0, second).filter((_, first) => {
          const gap = Math.hypot(
            ...[0, 1, 2].map((axis) => positions[3 * first + axis] - positions[3 * second + axis]),
          );
          const margin = Math.min(gap - 0.4, radius(first) + radius(second) + 0.4 - gap);
          return Math.abs(margin) > 1e-4 && found.includes(`${first},${second}`) !== margin > 0;
        }),
      );
      expect(wrong).toEqual([]);
    });
    await fc.assert(property, { seed: 4, numRuns: 80 });
  });

  test('the metals of a carbonyl keep their bond', async () => {
    const places = [-4.45, -3.3, -1.45, 1.45, 3.3, 4.45].map((x) => [x, 0, 0]);
    const element = ['O', 'C', 'Mn', 'Mn', 'C', 'O'];
    expect(await bondLengths(frameOf(places, { element }))).toEqual([1.15, 1.15, 1.85, 1.85, 2.9]);
  });

  test.each([
    ['an oxide', ['Ti', 'Ti', 'O'], [1.95, 1.95]],
    ['a carbide', ['Ti', 'Ti', 'C'], [1.95, 1.95, 2.96]],
  ])('two metals have a bond unless they are ions: %s', async (_, element, lengths) => {
    const places = [
      [-1.48, 0, 0],
      [1.48, 0, 0],
      [0, 1.27, 0],
    ];
    expect(await bondLengths(frameOf(places, { element }))).toEqual(lengths);
  });

  test('a heap of atoms in one spot gives a bounded number of bonds', async () => {
    const count = 200_000;
    const positions = Float32Array.from({ length: 3 * count }, (_, at) => (at % 7) / 7);
    const pairs = await inTurns(findBonds({ positions, elements: textColumn(count, () => 'C') }));
    expect(pairs.length).toBeLessThan(count);
  });

  test('alternate locations bond to shared atoms and never to each other', async () => {
    const frame = frameOf(
      [
        [0, 0, 0],
        [1.5, 0, 0],
        [1.2, 0.9, 0],
      ],
      { element: ['C', 'C', 'C'], alt: ['', 'A', 'B'] },
    );
    expect(await bondLengths(frame)).toEqual([1.5, 1.5]);
  });

  test("a file's own bonds are all there are, unless it is one of residues", async () => {
    const element = ['C', 'C', 'C', 'C'];
    const bonds = Uint32Array.of(0, 1, 0, 3);
    expect(await bondLengths({ ...frameOf(inLine(4), { element }), bonds })).toEqual([1.5, 4.5]);
    expect(await bondLengths({ ...frameOf(inLine(4), { element, atom: element }), bonds })).toEqual([
      1.5, 1.5, 1.5, 4.5,
    ]);
  });

  test('a listed bond does not stretch across a skewed periodic box, or one that the file leaves out', async () => {
    const frame = frameOf(
      [
        [0.5, 0.5, 1],
        [2, 0.5, 1],
        [5.2, 9.5, 1],
      ],
      { element: ['C', 'C', 'C'] },
    );
    const cell = {
      origin: [0, 0, 0],
      vectors: [
        [10, 0, 0],
        [5, 10, 0],
        [0, 0, 10],
      ],
      periodic: [true, true, true],
    } as const;
    const bonded = { ...frame, bonds: Uint32Array.of(0, 1, 0, 2) };
    expect(await bondLengths({ ...bonded, cell })).toEqual([1.04, 1.5]);
    expect(await bondLengths({ ...bonded, cell }, { whole: false })).toEqual([1.5]);
    expect(await bondLengths(bonded)).toEqual([1.5]);
  });

  test('a hidden atom takes its bonds with it, and their ends are not sent again', async () => {
    const { scene, update, restyle } = await openScene(
      [frameOf(inLine(4), { element: ['C', 'C', 'C', 'H'] })],
      description,
    );
    await update();
    const [{ ends }] = scene.drawable.layers[0].sticks;
    await restyle({ filters: [{ by: 'class', column: 'element', hidden: ['H'] }] });
    expect(shownSticks(scene)).toHaveLength(2);
    expect(scene.drawable.layers[0].sticks[0].ends).toBe(ends);
  });
});

describe('backbones', () => {
  test('a trace follows each chain, breaks at gaps, passes calcium by, and leaves ligands on show', async () => {
    const along = [0, 3.8, 7.6, 11.4, 15.2, 19, 30, 33.8, 37.6, 41.4, 50, 60];
    const frame = frameOf(
      along.map((x) => [x, 0, 0]),
      {
        element: [...'CCCCCCCCC', 'Ca', 'C', 'O'],
        atom: [...new Array(10).fill('CA'), 'CB', 'O'],
        residue: [...new Array(9).fill('ALA'), 'CA', 'ALA', 'HOH'],
        chain: [...'AAABBBBBBBBB'],
      },
    );
    const { scene, restyle, ballsAlongX } = await openScene([frame], description);
    await restyle({ backbone: true, bonds: false });
    expect(shownSticks(scene).reduce((sum, { length }) => sum + length, 0)).toBeCloseTo(6 * 3.8, 3);
    expect(
      ballsAlongX()
        .slice(9)
        .map(({ shown }) => shown),
    ).toEqual([true, false, false]);
  });
});

describe('water', () => {
  test.each([
    ['small beside a protein', 'ALA', 1.52 * 0.22],
    ['its full size on its own', 'NA', 1.52],
  ])('is %s', async (_, other, radius) => {
    const frame = frameOf(inLine(2), { element: ['O', 'N'], atom: ['O', 'N'], residue: ['HOH', other] });
    const { restyle, ballsAlongX } = await openScene([frame], description);
    await restyle({ bonds: false });
    expect(ballsAlongX()[0]).toMatchObject({ shown: true, radius: expect.closeTo(radius) });
  });
});

describe('demos', () => {
  test('the molecule has sound bond lengths, and a right-handed trace for each strand of DNA', async () => {
    const [frame] = molecule.frames();
    const { scene, restyle } = await openScene([frame], molecule.description);
    await restyle({ bonds: true });
    const lengths = shownSticks(scene).map(({ length }) => length);
    expect(Math.min(...lengths)).toBeGreaterThan(1.2);
    expect(Math.max(...lengths)).toBeLessThan(1.65);
    // Four unbroken chains, in which a base pair has two sugar rings and three in its bases.
    expect(lengths).toHaveLength(frame.x.length - 4 + 5 * 20);

    await restyle({ parts: [{ name: 'DNA', query: 'nucleic', shape: 'trace' }] });
    const { sticks, origin } = scene.drawable.layers[0];
    const ends = sticks[0].ends.map((offset, at) => offset + origin[at % 3]);
    for (let at = 0; at < ends.length; at += 6) {
      const turning = ends[at + 1] * ends[at + 5] - ends[at + 2] * ends[at + 4];
      expect(turning * (ends[at + 3] - ends[at])).toBeGreaterThan(0);
    }
  });

  test.each([...DEMOS])('%s comes out the same every time, and draws every ball', async (_, demo) => {
    const [[first], [again]] = [demo.frames(), demo.frames()];
    expect(again.x).toEqual(first.x);
    const { scene, restyle } = await openScene([first], demo.description);
    await restyle(demo.style);
    expect(scene.errors.size).toBe(0);
    expect(scene.progress.loaded).toBe(first.x.length);
  });
});

test('a large molecule takes a new shape before its bonds are found, and a small part paints only its own chunks', async () => {
  const pairs = Array.from({ length: 210_000 }, (_, atom) => [
    4 * ((atom >> 1) % 50) + 1.2 * (atom % 2),
    4 * (Math.floor(atom / 100) % 50),
    4 * Math.floor(atom / 5000),
  ]);
  const frame = frameOf(pairs, { element: pairs.map(() => 'O') });
  const { scene, restyle } = await openScene([frame], describeAs('molecule', { element: 'element' }));
  await restyle({ parts: [{ name: 'All', shape: 'balls' }] });
  const { radiusScale } = scene.drawable.layers[0];
  const steps = new Set<string>();
  const stop = scene.onChange(() => {
    const [layer] = scene.drawable.layers;
    const sticks = layer.sticks.reduce((sum, { colours }) => sum + colours.length / 2, 0);
    if (layer.radiusScale !== radiusScale) steps.add(`${scene.progress.loaded} ${sticks}`);
  });
  await restyle({ parts: [{ name: 'All', shape: 'ball-and-stick' }] });
  stop();
  expect([...steps]).toEqual(['210000 0', '210000 105000']);

  await restyle({ parts: [{ name: 'One', shape: 'ball-and-stick', query: 'within 2 of row 0' }] });
  expect(shownSticks(scene)).toHaveLength(1);
  const { balls } = scene.drawable.layers[0];
  expect(new Set(balls.map(({ colours }) => colours)).size).toBeLessThan(balls.length);
});
