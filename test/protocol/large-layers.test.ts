import { expect, onTestFinished, test } from 'vitest';
import { seededRandom } from '#shared/data/random';
import { transformPoint } from '#shared/projection/transform';
import { composeView, projectPoint } from '#shared/projection/view';
import type { Style } from '#shared/style/style';
import { postJson, readJson } from '#shared/sync/api';
import { lassoLayer, toggleByQuery, uniteByQuery } from '../../client/tools/select/by-query.ts';
import { exportOnServer, searchOnServer, shownOn } from '../../client/tools/select/large-layers.ts';
import { joinRoom } from '../../server/sdk.ts';
import { openHeadlessTab } from '../support/headless-tab.ts';
import { put } from '../support/records.ts';
import { valuesOf } from '../support/scenes.ts';
import { until } from '../support/server.ts';
import { useTwoNodes } from '../support/ways.ts';

const { createRoom } = useTwoNodes();
const COUNT = 150_000;
/** Holds about a third of the balls. */
const BUDGET = 3e6;
const ORIGIN = [500_000, 4_000_000, 200];
const viewport = { width: 800, height: 600 };
const author = { viewer: 'someone', name: 'Someone', colour: '#ff00ff' };

const random = seededRandom(1);
const [x, y, z] = [1000, 1000, 30].map((side, axis) =>
  Float64Array.from({ length: COUNT }, () => ORIGIN[axis] + side * random()),
);
const kinds = Uint8Array.from(x, (_, ball) => ball % 30);
const rectangle = (left, top, right, bottom) => [left, top, right, top, right, bottom, left, bottom];

async function openSurvey() {
  const { links } = await createRoom();
  const script = await joinRoom(links.edit);
  await script.layer('survey').set({ x, y, z, kind: 'scan', columns: { kinds } });
  await script.close();
  const { page, client, draw, close } = await openHeadlessTab(links.edit, 'the-lidar-engineer', BUDGET);
  onTestFinished(close);
  await draw();
  const { scene } = page;
  const fitted = scene.fit(viewport);
  scene.lookFrom(fitted, viewport);
  await scene.settled();
  const [{ id, followsCamera }] = scene.layers;
  expect(followsCamera).toBe(true);
  async function change(...changes) {
    await client.edit(changes);
    await draw();
  }
  return {
    page,
    id,
    fitted,
    draw,
    restyle: (style: Style) => change(put('styles', id, style)),
    keep: (name, effect, members) =>
      change(put('selections', name, { author: page.author.value, layer: id, count: 1, effect, ...members })),
    lasso: (outline, camera = fitted) => lassoLayer(page, scene.layers[0], outline, [camera, viewport]),
    /** By projecting every ball. */
    inside([left, top, , , right, bottom]: number[], camera = fitted) {
      const [view, { transform }] = [composeView(camera, viewport, scene.drawable.up), scene.layers[0]];
      return [...x.keys()].filter((ball) => {
        const spot = projectPoint(view, transformPoint(transform, [x[ball], y[ball], z[ball]]));
        return spot.visible && spot.x > left && spot.x < right && spot.y > top && spot.y < bottom;
      });
    },
  };
}

const idsOf = async (balls) => valuesOf(await balls.ids()).toSorted((a, b) => +a - +b);

test('a lasso on a layer that is too large to hold is a query, through any camera', async () => {
  const { lasso, inside, fitted } = await openSurvey();
  const outline = rectangle(250, 200, 600, 420);
  for (const camera of [
    fitted,
    { ...fitted, orthographic: true, near: -50, tilt: 0.3 },
    { ...fitted, focalLength: 60, pitch: -0.1 },
  ]) {
    const [found, wanted] = [await lasso(outline, camera), inside(outline, camera)];
    expect(wanted.length).toBeGreaterThan(1000);
    expect([found.count, typeof found.query]).toEqual([wanted.length, 'string']);
    expect(await idsOf(found)).toEqual(wanted);
  }
  const ring = Array.from({ length: 2000 }, (_, at) =>
    at % 2 ? 300 + 90 * Math.sin((at - 1) / 318) : 400 + 90 * Math.cos(at / 318),
  );
  expect((await lasso(ring)).query.length).toBeLessThan(1200);
});

test('a lasso, and the count and CSV of what is shown, leave out whatever hides a ball', async () => {
  const { page, id, lasso, inside, restyle, keep, draw } = await openSurvey();
  const cut = { min: [500_100, 4_000_000, 0], max: [500_900, 4_001_000, 225] } as const;
  await restyle({
    cut,
    filters: [
      { by: 'class', column: 'kinds', hidden: ['3', '4'] },
      { by: 'range', column: 'z', range: [202, 230] },
    ],
    parts: [
      { name: 'Low', shape: 'balls', query: 'kinds < 20' },
      { name: 'Unseen', shape: 'balls', hidden: true },
    ],
  });
  await keep('hidden', 'hide', { query: 'kinds 7' });
  const shows = (ball) =>
    x[ball] >= cut.min[0] &&
    x[ball] <= cut.max[0] &&
    z[ball] >= 202 &&
    z[ball] <= 225 &&
    kinds[ball] < 20 &&
    ![3, 4, 7].includes(kinds[ball]);

  // Each lasso is drawn within the isolation of the one before.
  for (let step = 0; step < 5; step++) {
    const outline = rectangle(250 + 10 * step, 200, 600, 420);
    const { count, query } = await lasso(outline);
    expect([count, typeof query]).toEqual([inside(outline).filter(shows).length, 'string']);
    await keep(`step${step}`, 'isolate', { query });
  }
  const [gone, ...left] = inside(rectangle(290, 200, 600, 420)).filter(shows);
  await page.client.request(`layers/${id}/selection`, postJson({ ids: [gone], effect: 'hide' }));
  await until(page.client, () => Object.values(page.document.value.selections).some(({ ids }) => ids));
  await draw();
  expect(await idsOf(await lasso(rectangle(0, 0, 800, 600)))).toEqual(left);

  const shown = shownOn(page, page.scene.layers[0]);
  expect((await searchOnServer(page, id, shown)).count).toBe(left.length);
  expect((await page.scene.shown(id)).count).toBe(left.length);
  const lines = (await (await exportOnServer(page, id, shown)).text()).trim().split('\n');
  expect(lines.slice(1).map((line) => Number.parseInt(line, 10))).toEqual(left);

  const asking = postJson({ ...shown, column: 'kinds', classes: true });
  const { labels, counts } = await readJson<{ labels: string[]; counts: number[] }>(
    page.client.request(`layers/${id}/distribution`, asking),
  );
  expect(counts).toEqual(labels.map((label) => left.filter((ball) => kinds[ball] === +label).length));
});

test('a selection by query takes more balls, and gives one up, without listing its ids', async () => {
  const { page, id } = await openSurvey();
  const before = { author, layer: id, effect: 'highlight', count: COUNT / 30, query: 'kinds 0' } as const;
  const changed = await Promise.all([
    uniteByQuery(page, before, await searchOnServer(page, id, 'kinds 0 1')),
    toggleByQuery(page, before, 30),
    toggleByQuery(page, before, 31),
  ]);
  expect(changed.map(({ count }) => count)).toEqual([2 * before.count, before.count - 1, before.count + 1]);
  expect(await toggleByQuery(page, { ...before, query: `kinds${' 0'.repeat(1995)}` }, 31)).toBeUndefined();
});
