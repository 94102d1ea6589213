import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { evenEdges, logEdges } from '#shared/charts/bins';
import { populationOf } from '#shared/charts/questions';
import { exportSection, MOST_PROFILE_POINTS } from '#shared/charts/section';
import { seriesInSteps } from '#shared/charts/series-in-steps';
import { gradientOf, pathLength, planArea } from '#shared/room/survey';
import { layerToAsk } from '../support/charts.ts';
import { cell, describeAs, frameOf, randomPoints } from '../support/scenes.ts';

describe('distributions', () => {
  test('bins rise, hold the whole range, and are never too many', () => {
    const value = fc.double({ min: -1e18, max: 1e18, noNaN: true });
    const holds = (edges, min, max) =>
      edges[0] <= min &&
      edges.at(-1) >= max &&
      edges.length > 1 &&
      edges.length < 700 &&
      edges.every((edge, at) => !at || edge > edges[at - 1]);
    fc.assert(
      fc.property(value, value, (a, b) => {
        const [min, max] = [Math.min(a, b), Math.max(a, b)];
        const [first, last] = [Math.floor(min / 1e4), Math.ceil(max / 1e4)];
        return (
          holds(evenEdges([min, max], false), min, max) &&
          holds(evenEdges([first, last], true), first, last) &&
          (min < 1e-300 || holds(logEdges([min, max]), min, max))
        );
      }),
      { seed: 1, numRuns: 500 },
    );
    expect(evenEdges([3, 5], true)).toEqual([3, 4, 5, 6]);
    expect(logEdges([2, 2]).length).toBe(2);
  });

  test('classes count what filters, the cut and hiding leave, and name a mistaken column', async () => {
    const points = [0, 1, 2, 3, 4, 5].map((x) => [x, 0, 0]);
    const columns = { type: ['T', 'B', 'T', '', 'T', 'NK'], score: [1.5, Infinity, 2, 3, Number.NaN, 2] };
    const { ask } = await layerToAsk([frameOf(points, columns)], describeAs('table'));
    const shown = {
      cut: { min: [0, 0, 0], max: [4, 0, 0] },
      filters: [{ by: 'query', query: 'nonsense > 3' }],
      selections: [
        { query: 'x == 0', effect: 'hide' },
        { query: 'x < 3', effect: 'highlight' },
      ],
    };
    expect(await ask('distribution', { column: 'TYPE', ...shown })).toEqual({
      column: 'type',
      labels: ['B', 'NK', 'T'],
      counts: [1, 0, 2],
      selected: [1, 0, 1],
      missing: 1,
      outside: 0,
    });
    expect(await ask('distribution', { column: 'score', edges: [1, 2, 3] })).toMatchObject({
      counts: [1, 3],
      missing: 1,
      outside: 1,
    });
    await expect(ask('distribution', { column: 'scoer' })).rejects.toThrow('Did you mean score?');
  });
});

describe('series', () => {
  const description = { ...describeAs('particles', { id: 'id' }), unit: 'Å', timeUnit: 'ps' };
  const run = [
    {
      ...frameOf(
        [
          [1, 0, 0],
          [3, 0, 0],
          [5, 4, 0],
        ],
        { id: [1, 2, 3] },
      ),
      values: { energy: -4 },
    },
    frameOf(
      [
        [5, 4, 0],
        [9.5, 0, 0],
        [1, 0, 0],
      ],
      { id: [3, 2, 1] },
    ),
    frameOf(
      [
        [1, 0, 0],
        [5, 4, 0],
      ],
      { id: [1, 3] },
    ),
  ].map((frame, index) => ({ ...frame, cell, time: 2 * index }));

  test('follow ids through shuffled rows and across the walls, with a gap where a ball is absent', async () => {
    const { ask } = await layerToAsk(run, description);
    const valuesOf = async (quantity) => (await ask('series', { quantity })).values;
    expect(await ask('series', { quantity: { of: 'measurement', at: [{ id: 1 }, 'id 2'] } })).toEqual({
      frames: [0, 1, 2],
      times: [0, 2, 4],
      values: [2, 1.5, null],
      unit: 'Å',
      timeUnit: 'ps',
      frameCount: 3,
    });
    expect((await valuesOf({ of: 'measurement', at: ['id 1 2', 'id 1'] })).slice(0, 2)).toEqual([1, 0.75]);
    expect(await valuesOf({ of: 'value', name: 'energy' })).toEqual([-4, null, null]);
    expect(await valuesOf({ of: 'count', where: 'x > 4' })).toEqual([1, 2, 1]);
    expect(await valuesOf({ of: 'mean', column: 'x', where: 'id 2' })).toEqual([3, 9.5, null]);
    expect(await valuesOf({ of: 'rmsd', where: 'id 1 3' })).toEqual(
      [0, 0, 0].map((zero) => expect.closeTo(zero, 9)),
    );
    await expect(valuesOf({ of: 'measurement', at: ['id 1', 'id 9'] })).rejects.toThrow(
      'Nothing matches "id 9"',
    );
    await expect(valuesOf({ of: 'value', name: 'heat' })).rejects.toThrow('They have energy');
  });

  test('read only the chunks that hold their balls, and come in steps', async () => {
    const points = randomPoints(70_000);
    const frames = Array.from({ length: 18 }, (_, step) =>
      frameOf(points.map(([x, y, z]) => [x, y, z + step])),
    );
    const { ask, reads, dataset } = await layerToAsk(frames, describeAs('particles'));
    const quantity = { of: 'measurement', at: ['row 5', 'row 5'] };
    const shares = [];
    const { values } = await seriesInSteps(
      (range) => ask('series', { quantity, frames: range }),
      undefined,
      (share) => shares.push(share),
    );
    expect([values.length, shares]).toEqual([18, [expect.toSatisfy((share) => share > 0 && share < 1)]]);
    const last = await dataset.frame(17);
    expect(last.chunks.map((_, chunk) => reads.includes(last.positions(chunk).key)).sort()).toEqual([
      false,
      true,
    ]);
  });
});

test('a chain that is longer than half its cell is measured whole, across chunks', async () => {
  const side = 150;
  const box = {
    ...cell,
    vectors: cell.vectors.map((vector) => vector.map((length) => (length * side) / 10)),
  };
  const chain = Array.from({ length: 90 }, (_, atom) => [(100 + 1.5 * atom) % side, 0, 0]);
  const waters = randomPoints(140_000, side - 10).map(([x, y, z]) => [x, y + 5, z]);
  const points = [...chain, ...waters];
  const columns = {
    element: points.map((_, atom) => (atom < 90 ? 'C' : 'O')),
    residue: points.map((_, atom) => (atom < 90 ? 'PEG' : 'SOL')),
    number: points.map((_, atom) => atom),
  };
  const roles = { element: 'element', residueName: 'residue', residueNumber: 'number' };
  const { ask } = await layerToAsk(
    [{ ...frameOf(points, columns), cell: box }],
    describeAs('molecule', roles),
  );
  for (const [first, last] of [
    [0, 89],
    [88, 3],
    [20, 75],
    [40, 41],
  ]) {
    const { values } = await ask('series', {
      quantity: { of: 'measurement', at: [`row ${first}`, `row ${last}`] },
    });
    expect(values).toEqual([expect.closeTo(1.5 * Math.abs(last - first), 9)]);
  }
});

describe('surveys', () => {
  test('a section at an angle holds the points of its strip, and exports them', async () => {
    const points = randomPoints(2000).map(([x, y, z]) => [x - 637_000, y + 850_000, z]);
    const { ask, open } = await layerToAsk([frameOf(points)], describeAs('scan'));
    const slice = { from: [-636_990, 850_080], to: [-636_960, 850_040], width: 8 };
    const inside = points.flatMap(([x, y], row) => {
      const [east, north] = [x - slice.from[0], y - slice.from[1]];
      const [along, left] = [0.6 * east - 0.8 * north, 0.8 * east + 0.6 * north];
      return along >= 0 && along <= 50 && Math.abs(left) <= 4 ? [[row, along, left]] : [];
    });
    const profile = await ask('section', { ...slice, colour: { by: 'fixed', colour: '#ff0000' } });
    expect([profile.length, profile.count, profile.colours.length]).toEqual([
      50,
      inside.length,
      inside.length,
    ]);
    for (const [row, along] of inside) {
      const at = profile.ids.indexOf(row);
      expect([profile.distances[at], profile.heights[at]]).toEqual([
        expect.closeTo(along, 5),
        points[row][2],
      ]);
    }
    let text = '';
    for await (const bytes of exportSection(await populationOf({}, await open()), slice, { plain: true }))
      text += new TextDecoder().decode(bytes);
    const [header, ...rows] = text.trim().split('\n');
    expect(header).toBe('row,x,y,z,distance,offset');
    expect(rows.map((row) => row.split(',').map(Number))).toEqual(
      inside.map(([row, ...place]) => [
        row,
        ...points[row],
        ...place.map((value) => expect.closeTo(value, 5)),
      ]),
    );
  });

  test('a crowded profile is an even sample, and counts every point', async () => {
    const { ask } = await layerToAsk([frameOf(randomPoints(130_000))], describeAs('scan'));
    const { count, distances } = await ask('section', { from: [0, 50], to: [100, 50], width: 100 });
    expect(count).toBe(130_000);
    expect(distances.length).toBeGreaterThan(MOST_PROFILE_POINTS / 2);
    expect(distances.length).toBeLessThan(MOST_PROFILE_POINTS);
    expect(distances.filter((distance) => distance < 50).length / distances.length).toBeCloseTo(0.5, 1);
  });

  test('slope, path length and plan area', () => {
    const corners = [
      [0, 0, 0],
      [3, 0, 4],
      [3, 2, 4],
      [0, 2, 0],
    ];
    expect(gradientOf([0, 0, 5], [3, 4, 0])).toEqual({ horizontal: 5, height: -5, slope: -45 });
    expect([pathLength(corners), planArea(corners), planArea(corners.toReversed())]).toEqual([12, 6, 6]);
    expect(planArea([corners[0], corners[2], corners[1], corners[3]])).toBeNaN();
  });
});
