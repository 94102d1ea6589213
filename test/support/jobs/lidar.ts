import { join } from 'node:path';
import { expect } from 'vitest';
import { finalPicture, findBall } from '../page.ts';
import { button, openTab, region, textsOf } from '../tools.ts';
import { documentAt, launch, PYTHON } from '../ways.ts';
import { type Desk, shownOf } from './desk.ts';

interface Survey {
  file: string;
  /** Where the vehicle starts, in the file's coordinates. */
  start: number[];
  /** How much of the stream there is when the late viewer joins. */
  seconds: number;
}

const EXAMPLE = join(import.meta.dirname, '../../../examples/lidar.py');

/** Streams scans from Python over a survey, joins late, freezes, measures and keeps the last 30 seconds. */
export async function streamLidar(desk: Desk, { file, start, seconds }: Survey) {
  const { links } = await desk.open(file);
  const engineer = await desk.browse(links.owner, { name: 'Engineer', panel: true });
  await desk.step('survey', engineer);
  const script = launch(PYTHON, [EXAMPLE, links.edit, '--start', ...start.map(String)]);
  await button(engineer, 'Freeze').waitFor();
  const history = () =>
    engineer.evaluate(() => ballroom.client.notices.find(({ base }) => base === null).seconds);
  await expect.poll(history, { timeout: 30_000 + 1000 * seconds, interval: 250 }).toBeGreaterThan(seconds);

  const late = await desk.browse(links.view, { phone: true, lan: true, wait: false });
  await region(late, 'Live data').getByText('Live', { exact: true }).waitFor();
  const { layers } = await documentAt(links.view);
  const scan = Object.keys(layers).find((id) => layers[id].name === 'scan');
  await expect.poll(async () => (await shownOf(late, scan)()).count).toBeGreaterThan(10_000);
  await desk.step('live', engineer, late);

  await button(engineer, 'Freeze').click();
  await late.getByText('Frozen for everyone').waitFor();
  await button(engineer, 'Go to scan').click();
  await button(engineer, 'Measure').click();
  await finalPicture(engineer);
  await desk.step('frozen', engineer, late);
  for (const row of [12_000, 12_300]) {
    const { x, y } = await findBall(engineer, row, scan);
    await engineer.mouse.click(x, y);
  }
  await expect.poll(textsOf(engineer, '.measurement')).toEqual([expect.stringMatching(/^\d+\.\d+/)]);
  await openTab(late, 'Measure');
  await expect.poll(textsOf(late, '.entry strong')).toEqual(await textsOf(engineer, '.measurement')());
  await desk.step('measured', engineer, late);
  await button(late, 'Close the panel').tap();

  await engineer.getByLabel('Stretch to keep').selectOption('Last 30 s');
  await button(engineer, 'Keep as a trajectory').click();
  // A slower machine has both more frames to keep by now and longer work on each, so only the test's limit holds.
  await engineer.getByText(/^Kept \d+ frames/).waitFor({ timeout: 0 });
  await region(late, 'Timeline').waitFor();
  await desk.step('kept', engineer, late);
  await button(engineer, 'Return to live').click();
  script.child.kill('SIGINT');
  expect(await script.ended).toMatchObject({ code: 0, stdout: expect.stringContaining('stored') });
  const span = await late.evaluate(async () => {
    const { dataset } = ballroom.scene.layers.find(({ dataset }) => dataset.frameCount > 1);
    const [first, last] = await Promise.all([dataset.frame(0), dataset.frame(dataset.frameCount - 1)]);
    return last.time - first.time;
  });
  expect(span).toBeGreaterThan(Math.min(seconds, 29) - 0.5);
  expect(span).toBeLessThan(30.5);
  await finalPicture(engineer);
  await desk.step('script ended', engineer, late);
}
