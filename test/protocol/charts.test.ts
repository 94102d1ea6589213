import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { defer } from '#shared/async/deferred';
import { parseLink } from '#shared/protocol/link';
import { postJson, readJson, requestRoom } from '#shared/sync/api';
import { ResultCache } from '../../server/jobs/result-cache.ts';
import { joinRoom } from '../../server/sdk.ts';
import { temporaryDirectory } from '../support/server.ts';
import { ballroom, documentAt, dumpFrame, useTwoNodes } from '../support/ways.ts';

const { createRoom } = useTwoNodes();
const RUN = Array.from({ length: 20 }, (_, step) => dumpFrame(step, 3)).join('');

async function roomWithRun() {
  const room = await createRoom();
  await room.request('layers/run?filename=run.dump', { method: 'PUT', body: RUN });
  const script = await joinRoom(room.links.edit);
  onTestFinished(() => script.close());
  const post = (topic, body) =>
    readJson(requestRoom(parseLink(room.links.view), `layers/run/${topic}`, postJson(body)));
  return { room, layer: script.layer('run'), post };
}

it('gives the same series over HTTP, in the SDK, and from files and a link on the command line', async () => {
  const { room, layer, post } = await roomWithRun();
  const quantity = { of: 'measurement', at: ['id 1', 'id 2'] };
  const onProgress = vi.fn();
  const series = await layer.series(quantity, { onProgress });
  expect(await post('series', { quantity })).toEqual(series);
  expect([series.values.length, series.values[19], onProgress.mock.calls[0][0]]).toEqual([
    20,
    Math.hypot(1, 38),
    0.8,
  ]);

  const file = join(temporaryDirectory(), 'run.dump');
  writeFileSync(file, RUN);
  const measure = (input, ...words) => ballroom(['measure', input, '--at', 'id 1', ...words]).ended;
  const [fromFile, fromLink, mistaken] = await Promise.all([
    measure(file, '--at', 'id 2', '--frames', '18:'),
    measure(room.links.view, '--at', 'id 2', '--frames', '18:30'),
    measure(file, '--at', 'id 7'),
  ]);
  expect(fromFile.stdout).toBe(
    `frame,time,value,unit\n18,18,${series.values[18]},\n19,19,${series.values[19]},\n`,
  );
  expect(fromLink.stdout).toBe(fromFile.stdout);
  expect([mistaken.stdout, mistaken.stderr]).toEqual([
    '',
    expect.stringContaining('Nothing matches "id 7".'),
  ]);
});

it('leaves gaps until a query first matches, however the frames are cut into steps', async () => {
  const { layer, post } = await roomWithRun();
  const quantity = { of: 'measurement', at: ['id 1', 'id 2 and z > 17'] };
  const series = await layer.series(quantity, { onProgress() {} });
  expect(series.values.slice(17)).toEqual([null, Math.hypot(1, 38), Math.hypot(1, 38)]);
  expect(await post('series', { quantity })).toEqual(series);
  await expect(layer.series({ ...quantity, at: ['id 1', 'id 7'] })).rejects.toThrow(
    'Nothing matches "id 7".',
  );
});

it('measures between two layers, and between two copies, as they are placed in each frame', async () => {
  const { room, layer } = await roomWithRun();
  await room.request('layers/still?filename=still.dump', { method: 'PUT', body: dumpFrame(4) });
  const { layers } = await documentAt(room.links.view);
  const still = Object.keys(layers).find((id) => id !== layer.id);
  const from = (ball) =>
    layer.series({ of: 'drawn', balls: [ball, { layer: layer.id, id: 1 }] }, { onProgress() {} });
  const steps = Array.from({ length: 20 }, (_, step) => step);
  expect(await from({ layer: still, id: 1 })).toMatchObject({
    times: steps,
    values: steps.map((step) => Math.abs(step - 4)),
  });
  await room.request('layers/still/place', postJson({ translation: [0, 0, -4] }));
  expect((await from({ layer: still, id: 1 })).values).toEqual(steps);
  await layer.style({ repeat: [2, 1, 1] });
  expect((await from({ layer: layer.id, id: 1, copy: '1,0,0' })).values).toEqual(steps.map(() => 100));
  await expect(from({ layer: 'gone', id: 1 })).rejects.toThrow('needs the layer "gone"');
});

it("follows the room's selection and data, and refuses mistakes by name", async () => {
  const { layer, post, room } = await roomWithRun();
  const histogram = () => layer.distribution('x', { frame: 0, edges: [0, 1, 2] });
  expect(await histogram()).toMatchObject({ counts: [1, 2], selected: [0, 0] });
  await layer.select([3]);
  expect((await histogram()).selected).toEqual([0, 1]);
  expect(await layer.makeup()).toMatchObject({ selected: 1, rest: 2 });
  expect((await layer.section({ from: [0, 0], to: [2, 0], width: 1 })).ids).toEqual([1]);

  const count = async () => (await post('series', { quantity: { of: 'count' }, frames: [0, 0] })).values;
  expect(await count()).toEqual([3]);
  await room.request('layers/run?filename=run.dump', { method: 'PUT', body: dumpFrame(0, 5) });
  expect(await count()).toEqual([5]);

  await expect(post('distribution', { column: 'heat' })).rejects.toThrow('There is no column "heat"');
  await expect(post('series', { quantity: { of: 'count' }, frames: [4, 9] })).rejects.toThrow('no frame 4');
  await expect(post('section', { from: [1, 1], to: [1, 1], width: 1 })).rejects.toMatchObject({
    code: 'invalid',
  });
});

it('works an answer out once for all who ask, and stops when the last has left', async () => {
  const cache = new ResultCache();
  const jobs = [];
  function work(signal) {
    const { promise, resolve, reject } = defer();
    signal.addEventListener('abort', () => reject(signal.reason));
    jobs.push({ signal, resolve });
    return promise;
  }
  const callers = [new AbortController(), new AbortController()];
  const given = Promise.allSettled(callers.map(({ signal }) => cache.get('key', signal, work)));
  callers[0].abort();
  expect(jobs.map(({ signal }) => signal.aborted)).toEqual([false]);
  callers[1].abort();
  expect(jobs[0].signal.aborted).toBe(true);
  await given;

  const ask = () => cache.get('key', new AbortController().signal, work);
  const again = ask();
  jobs[1].resolve(Uint8Array.of(7));
  expect([await again, await ask(), jobs.length]).toEqual([Uint8Array.of(7), Uint8Array.of(7), 2]);
});
