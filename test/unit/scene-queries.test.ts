import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { BallId } from '#shared/data/frame';
import { createIdFinder, idColumn } from '#shared/data/id-finder';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { transformPoint } from '#shared/projection/transform';
import { composeView, projectPoint } from '#shared/projection/view';
import { ballsWithIds } from '#shared/query/ball-set';
import { csvCell, csvRow } from '#shared/query/csv';
import { CsvWriter } from '#shared/query/csv-writer';
import { describeAs, frameOf, inLine, openScene, randomPoints, valuesOf } from '../support/scenes.ts';

const HUGE = 2n ** 60n;
const people = frameOf(inLine(4), {
  key: { kind: 'bigint', values: BigInt64Array.of(HUGE + 1n, HUGE + 2n, 3n, 4n) },
  name: ['C', 'Ca', '=1+1', 'Sea, "calm"'],
  score: { kind: 'number', values: Float32Array.of(0.1, -2, 5, Number.NaN) },
});
const [first, second] = [String(HUGE + 1n), String(HUGE + 2n)];
const description = describeAs('table', { id: 'key' });

async function joined(pieces: AsyncIterable<Uint8Array>): Promise<string> {
  return (await buffer(pieces)).toString();
}

const idsOf = async (found) => new Set(valuesOf(await (await found).ids()));

describe('selections', () => {
  test("show in their owner's colour, the later over the earlier, and dim the rest towards either background", async () => {
    const { select, restyle, update, ballsAlongX } = await openScene([people], description);
    await restyle({ colour: { by: 'fixed', colour: '#000000' } });
    await select([[first, 3], 'highlight', '#ff0000'], [[3], 'highlight', '#0000ff']);
    expect(ballsAlongX().map(({ colour }) => colour)).toEqual(['#df0000', '#b4b6b9', '#0000df', '#b4b6b9']);
    await update({ theme: 'dark' });
    await restyle({ colour: { by: 'fixed', colour: '#ffffff' } });
    expect(ballsAlongX()[1].colour).toBe('#56595f');
    await select();
    expect(ballsAlongX()[1].colour).toBe('#ffffff');
  });

  test('enlarge a table’s rows, so that dimmed ones do not cover them, unless size shows a value', async () => {
    const { select, restyle, ballsAlongX } = await openScene([people], description);
    const radii = () => ballsAlongX().map(({ radius }) => radius);
    await restyle({ size: { by: 'fixed', radius: 2 } });
    await select([[first], 'highlight'], [[3], 'highlight']);
    expect(radii()).toEqual([3, 2, 3, 2]);
    await restyle({ size: { by: 'value', column: 'score' } });
    const whileSelected = radii();
    await select();
    expect(radii()).toEqual(whileSelected);
  });

  test('one isolation narrows another, hiding wins, and the count is of what is left', async () => {
    const { scene, select, ballsAlongX } = await openScene([people], description);
    await select([[first, second, 3, 4], 'isolate'], [[second, 3, 4], 'isolate'], [[4], 'hide']);
    expect(ballsAlongX().map(({ shown }) => shown)).toEqual([false, true, true, false]);
    expect(await idsOf(scene.shown('main'))).toEqual(new Set([second, 3]));
    await select();
    expect(ballsAlongX().every(({ shown }) => shown)).toBe(true);
  });

  test('one whose ids cannot be read is reported, and the layer is still drawn', async () => {
    const { scene, update, balls } = await openScene([people], description);
    const author = { viewer: 'viewer', name: '', colour: '#ff0000' };
    await update(
      {},
      { selections: { lost: { author, layer: 'main', ids: 'f'.repeat(32), count: 1, effect: 'isolate' } } },
    );
    expect(scene.errors.get('main')).toMatch(/selection/);
    expect(balls().filter(({ shown }) => shown)).toHaveLength(4);
  });

  test('a draft shows in place of the selection that it replaces, and stays once it is stored', async () => {
    const { scene, update, ballsAlongX } = await openScene([people], description);
    const author = { viewer: 'viewer', name: '', colour: '#ff0000' };
    const [oldIds, newIds] = ['a', 'b'].map((digit) => digit.repeat(32));
    const holding = (ids) => ({
      selections: { mine: { author, layer: 'main', ids, count: 1, effect: 'highlight' } },
    });
    const marked = () => ballsAlongX().map(({ colour }) => /^#[ef].[01].[01].$/.test(colour));
    await update();
    scene.noteStored(oldIds, await scene.search('main', 'name', 'C'));
    const found = await scene.search('main', 'name', 'Ca');
    for (const balls of ['name == "Ca"', found]) {
      const draft = { found: [['main', balls]], colour: author.colour, replaces: ['mine'] };
      await update({ draft }, holding(oldIds));
      expect(marked()).toEqual([false, true, false, false]);
    }
    scene.noteStored(newIds, found);
    await update({ draft: null }, holding(newIds));
    expect(marked()).toEqual([false, true, false, false]);
    await update({}, holding(oldIds));
    expect(marked()).toEqual([true, false, false, false]);
  });

  test('ids of any kind are found at their first row', () => {
    const id = fc.oneof(fc.integer({ min: -5, max: 20 }), fc.constantFrom(1e15, 0.5, 'a', '07', first));
    const ids = fc.oneof(fc.array(id), fc.array(fc.integer({ min: -5, max: 20 })));
    const property = fc.property(ids, ids, (known: BallId[], probe: BallId[]) => {
      const expected = probe.map((wanted) => known.map(String).indexOf(String(wanted)));
      expect([...createIdFinder(idColumn(known))(idColumn(probe))]).toEqual(expected);
    });
    fc.assert(property, { seed: 11, numRuns: 500 });
  });
});

describe('search', () => {
  test.each([
    ['name', 'c', [first]],
    ['name', 'CALM', [4]],
    ['score', '0.1', [first]],
    ['score', '> 0.1', [3]],
    ['score', '<=0.1', [first, second]],
    ['score', '5..-2', [first, second, 3]],
    ['key', second, [second]],
    ['x', '>= 3', [3, 4]],
    [null, 'ca', [second]],
    [null, '5', [3]],
    [null, ' ', []],
  ])('in %s for "%s"', async (column, query, ids) => {
    const { scene, update } = await openScene([people], description);
    await update();
    expect(await idsOf(scene.search('main', column, query))).toEqual(new Set(ids));
  });
});

describe('lasso', () => {
  test('takes exactly the shown balls in a hollow outline, those beyond the memory budget too', async () => {
    const points = randomPoints(70_000);
    const frame = frameOf(points, { odd: points.map((_, row) => row % 2) });
    const { scene, restyle, place } = await openScene([frame], describeAs('scan'), 1e6);
    await place({ rotation: [0.3, 0.2, 0.1], translation: [5, 0, 0] });
    await restyle({
      filters: [{ by: 'class', column: 'odd', hidden: ['1'] }],
      cut: { min: [0, 0, 0], max: [100, 100, 60] },
    });
    expect(scene.progress.loaded).toBeLessThan(points.length);

    const viewport = { width: 600, height: 400 };
    const camera = { ...DEFAULT_CAMERA, position: [50, 50, 50] as const, focalLength: 30 };
    const ell = [100, 50, 300, 50, 300, 200, 500, 200, 500, 350, 100, 350];
    const view = composeView(camera, viewport, 'z');
    const expected = points.flatMap((point, row) => {
      const { x, y, visible } = projectPoint(
        view,
        transformPoint(scene.layers[0].transform, [point[0], point[1], point[2]]),
      );
      const inside = x > 100 && y < 350 && ((x < 300 && y > 50) || (x < 500 && y > 200));
      return visible && inside && row % 2 === 0 && point[2] <= 60 ? row : [];
    });
    expect(expected.length).toBeGreaterThan(500);
    expect(await idsOf(scene.lasso('main', ell, camera, viewport))).toEqual(new Set(expected));
  });
});

describe('details and export', () => {
  test('a ball has its true place, its place in the world and all its fields', async () => {
    const { scene, place, ballsAlongX } = await openScene([people], description);
    await place({ translation: [0, 0, 10] });
    expect(await scene.describe({ layer: 'main', index: ballsAlongX()[0].index })).toMatchObject({
      ball: { layer: 'main', id: first },
      position: [0, 0, 0],
      world: [0, 0, 10],
      fields: [
        ['key', first],
        ['name', 'C'],
        ['score', 0.1],
      ],
    });
  });

  test("a CSV has the file's ids and order, and no cell that could run", async () => {
    const { scene, place } = await openScene([people], description);
    await place({ rotation: [1, 2, 3] });
    const balls = ballsWithIds(async () => idColumn([4, 3, second, 99]));
    expect((await joined(scene.exportCsv('main', balls))).split('\r\n')).toEqual([
      '\ufeffkey,x,y,z,name,score',
      `${second},1.5,0,0,Ca,-2`,
      "3,3,0,0,'=1+1,5",
      '4,4.5,0,0,"Sea, ""calm""",',
      '',
    ]);
  });

  test('without ids, balls keep the rows that they had before any were skipped', async () => {
    const frame = {
      ...frameOf([
        [512345.678, 4987654.321, 1],
        [2, 2, 2],
      ]),
      rows: Uint32Array.of(1, 3),
      skipped: 2,
    };
    const { scene, update } = await openScene([frame], describeAs('scan'));
    await update();
    const text = await joined(scene.exportCsv('main', await scene.search('main', 'z', '1')));
    expect(text).toBe('\ufeffrow,x,y,z\r\n1,512345.678,4987654.321,1\r\n');
  });

  test('a large export with text ids has every row once, in order', async () => {
    const points = randomPoints(70_000);
    const keys = points.map((_, row) => `é${row}`);
    const { scene, update } = await openScene([frameOf(points, { key: keys })], description);
    await update();
    const ids = await (await scene.search('main', 'x', '> 10')).ids();
    const lines = (
      await joined(
        scene.exportCsv(
          'main',
          ballsWithIds(async () => ids),
        ),
      )
    ).split('\r\n');
    const expected = points.flatMap((point, row) => (point[0] > 10 ? `${keys[row]},${point}` : []));
    expect(lines.slice(1, -1).join('\n') === expected.join('\n')).toBe(true);
  });

  test('rows written as bytes are those written as text', () => {
    const decimal = fc.tuple(fc.integer(), fc.nat(9)).map(([digits, places]) => digits / 10 ** places);
    const cell = fc.oneof(decimal, fc.nat(20), fc.double(), fc.string(), fc.string({ unit: 'grapheme' }));
    const property = fc.property(fc.array(cell, { minLength: 1, maxLength: 200, size: 'max' }), (cells) => {
      const writer = new CsvWriter();
      writer.addRow(
        cells.map((value) => idColumn([value])),
        0,
      );
      expect(Buffer.from(writer.bytes.subarray(0, writer.length)).toString()).toBe(csvRow(cells));
    });
    fc.assert(property, { seed: 12, numRuns: 100 });
  });

  test.each([
    ['@SUM(A1)', "'@SUM(A1)"],
    [' +cmd', "' +cmd"],
    ['\t1', `"'\t1"`],
    ['a;=1', '"a;=1"'],
    ['-1.5e3', '-1.5e3'],
    [-3, '-3'],
  ])('the cell %j is written as %s', (cell, written) => {
    expect(csvCell(cell)).toBe(written);
  });
});
