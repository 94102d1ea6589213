import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from 'd3-array';
import type { Page } from 'playwright-core';
import type { Chart } from '#shared/style/charts';
import type { Style } from '#shared/style/style';
import { postJson } from '#shared/sync/api';
import { checkPicture } from '../read/whole-way.ts';
import { BATCHES, barcodeOf, type InputName } from './inputs.ts';
import type { Facts, Outcome } from './probe.ts';
import { checkHtml, checkMovie } from './saved-files.ts';
import { layerOf, now, type Stage, type Trial } from './stage.ts';

/** A wobbly ring round the middle of the picture, which takes in most of the balls. */
const OUTLINE = Array.from({ length: 24 }, (_, corner) => {
  const [angle, reach] = [(corner * Math.PI) / 12, 215 + 25 * (corner % 3)];
  return [470 + reach * Math.cos(angle), 345 + 0.95 * reach * Math.sin(angle)];
});

const press = (page: Page, name: string): Promise<void> =>
  page.getByRole('button', { name, exact: true }).first().click();

/** Does something to a page at rest, and checks the picture that it ends in. */
async function change(page: Page, act: () => Promise<unknown>, expected: Partial<Facts>): Promise<Outcome> {
  await page.evaluate('probe.begin()');
  await act();
  const outcome: Outcome = await page.evaluate('probe.outcome()');
  assert.deepEqual({ ...outcome, ...expected }, outcome);
  return outcome;
}

async function byHand(page: Page, act: () => Promise<unknown>, expected: Partial<Facts>): Promise<number> {
  const { actedAt, shownAt, wholeAt } = await change(page, act, expected);
  // A quick picture of a large layer leaves its sticks out.
  return (expected.sticks ? wholeAt : shownAt) - actedAt;
}

async function fromAfar(page: Page, call: () => Promise<unknown>, expected: Partial<Facts>): Promise<number> {
  let calledAt = 0;
  const act = (): Promise<unknown> => {
    calledAt = now();
    return call();
  };
  const { shownAt, wholeAt } = await change(page, act, expected);
  return (expected.sticks ? wholeAt : shownAt) - calledAt;
}

const SETTERS = {
  sdk: (stage: Stage, style: Style) => layerOf(stage).style(style),
  http: (stage: Stage, style: Style) =>
    stage.script.client.request(`layers/${layerOf(stage).id}/style`, postJson(style)),
};

function restyle(
  way: keyof typeof SETTERS,
  stage: Stage,
  style: Style,
  expected: Partial<Facts>,
): Promise<number> {
  return fromAfar(stage.page, () => SETTERS[way](stage, style), expected);
}

/** Changes the style from within the page, as its controls do. */
function restyleInPage({ page }: Stage, fields: Style, expected: Partial<Facts>): Promise<Outcome> {
  const act = (): Promise<void> =>
    page.evaluate((fields) => {
      probe.act();
      ballroom.change([{ type: 'patch', collection: 'styles', id: ballroom.scene.layers[0].id, fields }]);
    }, fields);
  return change(page, act, expected);
}

const QUERIED = {
  query: (bound: number): Style => ({
    filters: [{ by: 'query', query: `quality <= ${bound} and depth > 0` }],
  }),
  parts: (bound: number): Style => ({
    parts: [
      { name: 'Rows', shape: 'balls' },
      {
        name: 'Poor',
        query: `quality <= ${bound} and depth > 0`,
        shape: 'balls',
        colour: { by: 'fixed', colour: '#ff00ff' },
        scale: 1.5,
      },
    ],
  }),
};

/** A first query brings the columns, and the second is timed. Each run has its own, so no answer is cached. */
function queried(kind: keyof typeof QUERIED, measure: (outcome: Outcome) => number): Trial {
  return async (stage) => {
    const { poor } = stage.counts;
    await restyleInPage(stage, QUERIED[kind](0.9), {});
    const style = QUERIED[kind](0.2501 + ++queriesMade / 1e6);
    const outcome = await restyleInPage(stage, style, kind === 'query' ? { shown: poor } : { tinted: poor });
    await restyleInPage(stage, { filters: null, parts: null }, { shown: stage.balls, tinted: 0 });
    return measure(outcome);
  };
}

let queriesMade = 0;
const untilShown = ({ actedAt, shownAt }: Outcome): number => shownAt - actedAt;

/** A selection's ids are stored after it shows, which must not run into the next trial. */
async function untilStored({ script }: Stage, count: number): Promise<void> {
  const signal = AbortSignal.timeout(60_000);
  while (!Object.values(script.document.selections).some((one) => one.count === count))
    await sleep(20, undefined, { signal });
}

async function search(stage: Stage, query: string, matches: number): Promise<number> {
  const { page } = stage;
  await page.getByRole('tab', { name: 'Select' }).click();
  await page.getByRole('combobox', { name: 'Search', exact: true }).fill(query);
  const milliseconds = await byHand(page, () => page.keyboard.press('Enter'), {
    tinted: matches,
  });
  await untilStored(stage, matches);
  return milliseconds;
}

async function drawLasso({ page, balls }: Stage): Promise<Outcome> {
  await page.evaluate(() => {
    ballroom.tool.value = 'select';
  });
  if (!(await page.evaluate(() => ballroom.toolDrags.value))) await press(page, 'Lasso');
  await page.mouse.move(...OUTLINE[0]);
  await page.mouse.down();
  for (const corner of OUTLINE.slice(1)) await page.mouse.move(...corner);
  const outcome = await change(page, () => page.mouse.up(), {});
  assert(outcome.selected > balls / 2, `The lasso holds ${outcome.selected} balls.`);
  assert.equal(outcome.tinted, outcome.selected);
  return outcome;
}

const lasso: Trial = async (stage) => {
  const { actedAt, shownAt, selected } = await drawLasso(stage);
  await untilStored(stage, selected);
  return shownAt - actedAt;
};

async function clearSelections({ page, script }: Stage): Promise<void> {
  const ids = Object.keys(script.document.selections);
  const changes = ids.map((id) => ({ type: 'remove', collection: 'selections', id }));
  if (ids.length > 0) await change(page, () => script.edit(changes), { tinted: 0 });
}

/** For a trial whose columns the earlier ones would have loaded. */
function afterReload(trial: Trial): Trial {
  return async (stage) => {
    const { page } = stage;
    await clearSelections(stage);
    await layerOf(stage).style({ colour: null });
    await (await page.context().newCDPSession(page)).send('Network.clearBrowserCache');
    await page.reload();
    await page.evaluate('probe.outcome()');
    return trial(stage);
  };
}

const lassoHeard: Trial = async (stage) => {
  await clearSelections(stage);
  let stop = (): void => {};
  const heard = new Promise<number[]>((resolve) => {
    stop = stage.script.onSelection(({ ids }) => resolve([now(), ids.length]));
  });
  const [{ actedAt, selected }, [heardAt, count]] = await Promise.all([drawLasso(stage), heard]).finally(
    stop,
  );
  assert.equal(count, selected);
  return heardAt - actedAt;
};

async function selectMany(stage: Stage): Promise<number> {
  const [selection] = Object.values(stage.script.document.selections);
  return selection?.count > stage.balls / 2 ? selection.count : (await drawLasso(stage)).selected;
}

async function download(page: Page, name: string): Promise<[number, Buffer]> {
  await page.evaluate('probe.begin()');
  const [saved] = await Promise.all([page.waitForEvent('download'), press(page, name)]);
  const path = await saved.path();
  const savedAt = now();
  return [savedAt - (await page.evaluate('probe.actedAt()')), await readFile(path)];
}

const exportSelection: Trial = async (stage) => {
  const count = await selectMany(stage);
  const [milliseconds, bytes] = await download(stage.page, 'Save selection as CSV');
  assert.equal(bytes.toString('latin1').split('\r\n').length, count + 2);
  return milliseconds;
};

/** Brings back a large selection that was cleared. */
const undo: Trial = async (stage) => {
  const { page } = stage;
  const count = await selectMany(stage);
  await change(page, () => press(page, 'Clear selection'), { tinted: 0 });
  return byHand(page, () => page.keyboard.press('Control+z'), { tinted: count });
};

/** Clicks the first ball right of the middle that has this value, or any. */
async function clickBall(page: Page, value?: string): Promise<void> {
  const { x, y } = await page.evaluate(async (value) => {
    for (let x = 470; x < innerWidth; x += 5) {
      const hit = await ballroom.renderer.pick(x, 360);
      if (hit && (!value || (await ballroom.scene.describe(hit)).fields.flat().includes(value)))
        return { x, y: 360 };
    }
    throw new Error('No such ball is in sight.');
  }, value);
  await page.evaluate('probe.begin()');
  await page.mouse.click(x, y);
}

const pick: Trial = async ({ page }) => {
  await clickBall(page);
  const milliseconds: number = await page.evaluate('probe.card()');
  assert.match(await page.locator('.details').innerText(), /[ACGT]{16}-1[\s\S]*kind \d+/);
  await press(page, 'Close details');
  return milliseconds;
};

const savePicture: Trial = async ({ page }) => {
  await press(page, 'Menu');
  await press(page, 'Save a picture…');
  for (const [label, pixels] of Object.entries({ Width: '1280', Height: '720' })) {
    await page.getByRole('dialog').getByLabel(label).fill(pixels);
    await page.keyboard.press('Tab');
  }
  const [milliseconds, bytes] = await download(page, 'Save');
  checkPicture(bytes);
  return milliseconds;
};

function seek({ page, script }: Stage, frame: number): Promise<number> {
  const playback = { frame, rate: 0, at: script.client.now(), loop: false };
  return fromAfar(page, () => script.edit([{ type: 'settings', fields: { playback } }]), { frame });
}

async function addBonds(stage: Stage, way: keyof typeof SETTERS): Promise<number> {
  if (Object.values(stage.script.document.styles).some(({ bonds }) => bonds))
    await restyle(way, stage, { bonds: false }, { sticks: 0 });
  return restyle(way, stage, { bonds: true }, { sticks: stage.counts.bonds });
}

const CHARTED = ['quality', 'depth', 'batch', 'class'];

/** A first brush brings the query's script, and the second is timed. */
const brush: Trial = async (stage) => {
  const { page, balls } = stage;
  await clearSelections(stage);
  await layerOf(stage).style({ charts: CHARTED.map((column) => ({ kind: 'distribution', column })) });
  await page
    .locator('.chart-caption')
    .nth(CHARTED.length - 1)
    .waitFor();
  const sweep = async (bars: number): Promise<void> => {
    await page.getByRole('slider', { name: 'Distribution of batch' }).focus();
    for (const key of ['Home', ...Array(bars - 1).fill('Shift+ArrowRight'), 'Enter'])
      await page.keyboard.press(key);
  };
  await change(page, () => sweep(1), {});
  const selected = sum([0, 1, 2], (batch) => Math.ceil((balls - batch) / BATCHES));
  const { actedAt, shownAt, chartedAt } = await change(page, () => sweep(3), { selected, tinted: selected });
  const caption = `${selected.toLocaleString('en')} of ${balls.toLocaleString('en')} rows`;
  await page.evaluate(() => document.activeElement.blur());
  assert.deepEqual(
    await page.locator('.chart-caption').allTextContents(),
    CHARTED.map(() => caption),
  );
  await clearSelections(stage);
  await layerOf(stage).style({ charts: null });
  return Math.max(shownAt, chartedAt) - actedAt;
};

function openChart(chart: () => Chart): Trial {
  return async (stage) => {
    await stage.page.evaluate('probe.begin()');
    const milliseconds = await stage.page.evaluate((chart) => {
      probe.act();
      const { id } = ballroom.scene.layers[0];
      ballroom.change([{ type: 'patch', collection: 'styles', id, fields: { charts: [chart] } }]);
      return probe.chart();
    }, chart());
    await layerOf(stage).style({ charts: null });
    await stage.page.locator('.chart').waitFor({ state: 'detached' });
    return milliseconds;
  };
}

/** A first chart, of the column on show, brings the script that the list of charts would have. */
function openNewChart(chart: Chart): Trial {
  return afterReload(async (stage) => {
    await openChart(() => ({ kind: 'distribution', column: 'class' }))(stage);
    return openChart(() => chart)(stage);
  });
}

const pocket: Trial = async (stage) => {
  const { page } = stage;
  // An ion far from the chains has no pocket to label.
  await clickBall(page, 'GLY');
  await page.getByRole('button', { name: 'Show its pocket' }).waitFor();
  await page.evaluate('probe.begin()');
  await press(page, 'Show its pocket');
  const milliseconds: number = await page.evaluate('probe.labelled()');
  await press(page, 'Close the pocket');
  await page.waitForFunction(() => ballroom.scene.labels.length === 0);
  return milliseconds;
};

function handOver(way: string, check: (bytes: Buffer) => void): Trial {
  return async ({ page }) => {
    await press(page, 'Share');
    await press(page, way);
    const [milliseconds, bytes] = await download(page, 'Save');
    check(bytes);
    if (await page.getByRole('dialog').count()) await page.keyboard.press('Escape');
    return milliseconds;
  };
}

/** One viewer goes through a file's trials in this order. Each works without those before it. */
export const INTERACTIONS: Record<InputName, Record<string, Trial>> = {
  'table.csv': {
    'render/page': savePicture,
    'filter/page': ({ page, balls, counts }) =>
      byHand(page, () => page.locator('.class[title^="kind 0"]').first().click(), {
        shown: balls - counts['kind 0'],
      }),
    'filter/sdk': (stage) =>
      restyle(
        'sdk',
        stage,
        { filters: [{ by: 'range', column: 'quality', range: [0, 0.25] }] },
        {
          shown: stage.counts.poor,
        },
      ),
    'filter/http': async (stage) => {
      const filters = [{ by: 'range', column: 'depth', range: [0, 5000] }];
      const milliseconds = await restyle('http', stage, { filters }, { shown: stage.counts.shallow });
      await restyle('http', stage, { filters: null }, { shown: stage.balls });
      return milliseconds;
    },
    'query/page': queried('query', untilShown),
    'parts/page': queried('parts', untilShown),
    'parts-pause/page': queried('parts', ({ longestPause }) => longestPause),
    'restyle/sdk': (stage) =>
      restyle('sdk', stage, { colour: { by: 'value', column: 'score', range: [2, 3] } }, { hues: 1 }),
    'restyle/page': ({ page }) =>
      byHand(page, () => page.getByLabel('Colour by').selectOption({ label: 'batch' }), { hues: BATCHES }),
    'restyle/http': (stage) =>
      restyle('http', stage, { colour: { by: 'value', column: 'umap1', range: [90, 99] } }, { hues: 1 }),
    'pick/page': pick,
    'search/page': (stage) => search(stage, '"kind 1"', stage.counts['kind 1']),
    'search-id/page': afterReload((stage) => search(stage, barcodeOf(stage.balls - 1), 1)),
    'lasso/page': lasso,
    'export/page': exportSelection,
    'undo/page': undo,
    'lasso/sdk': lassoHeard,
    'brush/page': brush,
    'distribution/page': openNewChart({ kind: 'distribution', column: 'score' }),
    'section/page': openNewChart({ kind: 'section', from: [-99, -99], to: [99, 99], width: 200 }),
    'html/page': handOver('HTML file…', checkHtml),
  },
  'molecule.pdb': {
    'pocket/page': pocket,
    'bonds/page': ({ page, counts }) =>
      byHand(page, () => press(page, 'Ball and stick'), { sticks: counts.bonds }),
    'bonds/sdk': (stage) => addBonds(stage, 'sdk'),
    'bonds/http': (stage) => addBonds(stage, 'http'),
  },
  'gas.dump': {
    'step/page': ({ page }) => byHand(page, () => press(page, 'Next frame'), { frame: 1 }),
    'seek/page': ({ page }) =>
      byHand(page, () => page.getByRole('slider', { name: 'Frame' }).fill('3'), { frame: 3 }),
    'step/sdk': (stage) => seek(stage, 2),
    'search-numbers/page': (stage) => search(stage, '1000..1300', 101),
    'lasso-numbers/page': lasso,
    'series/page': openChart(() => ({
      kind: 'series',
      quantity: { of: 'mean', column: 'x', where: `row >= -${++queriesMade}` },
    })),
    'movie/page': handOver('Movie…', checkMovie),
  },
};
