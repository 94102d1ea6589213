import { describe, expect, it, onTestFinished } from 'vitest';
import { defer } from '#shared/async/deferred';
import { packFrame } from '#shared/chunks/packed-frame';
import { createLiveFeed } from '#shared/live/feed';
import { createPublisher } from '#shared/live/publisher';
import { holdLive, keepHistory } from '#shared/live/requests';
import { BallroomError } from '#shared/protocol/errors';
import { toFrame } from '#shared/sdk/balls';
import { uploadFiles } from '#shared/sync/upload';
import { joinRoom, serverForTest, temporaryDirectory, until } from '../support/server.ts';
import { documentAt, dumpFrame, pointsOf, storedLayer, useTwoNodes } from '../support/ways.ts';

const { createRoom } = useTwoNodes();

/** A script whose frames are each one ball, at x = step. */
function scriptFor(client, name = 'scan') {
  const publisher = createPublisher(client, name);
  function send(mode, step: number) {
    const { frame, description } = toFrame({ positions: [step, 0, 0] });
    publisher.send(mode, frame, description);
    return publisher.sent();
  }
  return {
    publisher,
    push: (step) => send('push', step),
    append: (step) => send('append', step),
    flush: publisher.flush,
  };
}

async function viewerOf(link, gate: () => unknown = () => {}) {
  const client = await joinRoom(link);
  const fetched = [];
  const feed = createLiveFeed({
    get notices() {
      return client.notices;
    },
    on: (name, listener) => client.on(name, listener),
    readBlob: client.readBlob,
    async request(path) {
      fetched.push(path);
      await gate();
      return client.request(path);
    },
  });
  onTestFinished(feed.dispose);
  const steps = async (layer = 'scan') => (await pointsOf(feed.datasets.get(layer))).map(([x]) => x);
  return { client, feed, fetched, steps };
}

const storedSteps = async (link, name = 'scan', frame = 0) =>
  (await pointsOf(await storedLayer(link, name), frame)).map(([x]) => x);
const upTo = (count: number) => Array.from({ length: count }, (_, step) => step);

describe('pushed frames', () => {
  it('reach viewers on every node, late ones too, with each script in its own layer', async () => {
    const room = await createRoom();
    const early = await viewerOf(room.far);
    const [one, two] = [scriptFor(room), scriptFor(room, 'other')];
    for (const step of upTo(5)) await Promise.all([one.push(step), two.push(-step)]);
    for (const viewer of [early, await viewerOf(room.links.view)]) {
      await expect.poll(viewer.steps).toEqual([4]);
      await expect.poll(() => viewer.steps('other')).toEqual([-4]);
    }
  });

  it('skip past a stalled viewer and a hidden one, who hold up nobody', async () => {
    const room = await createRoom();
    const stall = defer();
    const [stalled, hidden, quick] = await Promise.all([
      viewerOf(room.far, () => stall.promise),
      viewerOf(room.far),
      viewerOf(room.far),
    ]);
    hidden.feed.setHidden(true);
    const script = scriptFor(room);
    for (const step of upTo(30)) await script.push(step);
    await expect.poll(quick.steps).toEqual([29]);
    expect([stalled.fetched.length, hidden.fetched.length]).toEqual([1, 0]);

    stall.resolve();
    hidden.feed.setHidden(false);
    for (const viewer of [stalled, hidden]) await expect.poll(viewer.steps).toEqual([29]);
    expect([stalled.fetched.length, hidden.fetched.length]).toEqual([2, 1]);
  });

  it('give way to newer ones when the script outruns the server, and are counted', async () => {
    const room = await createRoom();
    const script = scriptFor(room);
    for (const step of upTo(50)) script.push(step);
    await script.flush();
    expect(script.publisher.dropped).toBe(48);
    expect(await storedSteps(room.links.view)).toEqual([49]);
  });

  it('are stored when the script falls silent', async () => {
    const room = await createRoom();
    const script = scriptFor(room);
    for (const step of upTo(3)) await script.push(step);
    await expect.poll(() => storedSteps(room.links.view)).toEqual([2]);
  });

  it('outlive the server', async () => {
    const data = temporaryDirectory();
    const first = await serverForTest({ data });
    const { links } = await first.createRoom();
    const client = await joinRoom(links.edit);
    const [scan, map] = [scriptFor(client), scriptFor(client, 'map')];
    for (const step of upTo(3)) await Promise.all([scan.push(step), map.append(step)]);
    await first.close();

    await serverForTest({ data, port: first.port });
    expect(await storedSteps(links.view)).toEqual([2]);
    await map.append(3);
    await map.flush();
    expect(await storedSteps(links.view, 'map')).toEqual(upTo(4));
  });

  it('can be scrubbed privately, frozen for everyone, and kept as a trajectory', async () => {
    const room = await createRoom();
    const [viewer, other] = [await viewerOf(room.far), await viewerOf(room.links.view)];
    const script = scriptFor(room);
    for (const step of upTo(6)) await script.push(step);
    await expect.poll(viewer.steps).toEqual([5]);
    const [{ oldest }] = viewer.client.notices;

    viewer.feed.setFrozen(new Map([['scan', oldest + 1]]));
    await holdLive(room, 'scan', oldest + 3);
    for (const step of [6, 7, 8, 9]) await script.push(step);
    await expect.poll(viewer.steps).toEqual([1]);
    await expect.poll(other.steps).toEqual([3]);

    expect(await keepHistory(room, 'scan', { seconds: 30, name: 'kept' })).toMatchObject({ frames: 4 });
    expect(await Promise.all(upTo(4).map((frame) => storedSteps(room.links.view, 'kept', frame)))).toEqual([
      [0],
      [1],
      [2],
      [3],
    ]);
    await holdLive(room, 'scan', null);
    await expect.poll(other.steps).toEqual([9]);
  });

  it('give way to a file that replaces the layer', async () => {
    const room = await createRoom();
    const viewer = await viewerOf(room.far);
    const script = scriptFor(room);
    for (const step of [1, 2]) await script.push(step);
    await expect.poll(viewer.steps).toEqual([2]);
    await uploadFiles(room, [new File([dumpFrame(0) + dumpFrame(1)], 'a.dump')], {
      target: () => ({ layer: 'scan' }),
    });
    await script.flush();
    await expect.poll(() => viewer.feed.datasets.size).toBe(0);
    expect(await storedSteps(room.links.view)).toEqual([0, 1]);
    await expect(script.append(5)).rejects.toMatchObject({ code: 'conflict' });
  });

  it('are refused when damaged, and the layer stays as it was', async () => {
    const room = await createRoom();
    const { frame, description } = toFrame({ positions: [1, 2, 3] });
    const body = packFrame(frame, description);
    body[body.length - 1] ^= 1;
    await expect(room.request('layers/scan/push', { method: 'POST', body })).rejects.toMatchObject({
      code: 'unreadable',
    });
    expect((await documentAt(room.links.view)).layers).toEqual({});
  });
});

describe('an accumulating layer', () => {
  it('drops and doubles nothing, though answers are lost and it is stored on the way', async () => {
    const room = await createRoom();
    const early = await viewerOf(room.far);
    let requests = 0;
    const script = scriptFor({
      async request(path, init) {
        const response = await room.request(path, init);
        if (requests++ % 7 === 0) throw new BallroomError('unreachable', 'The answer was lost.');
        return response;
      },
    });
    for (const step of upTo(60)) {
      const sent = script.append(step);
      if (step % 5 === 0) await sent;
      if (step === 30) await script.flush();
    }
    await script.publisher.sent();
    for (const viewer of [early, await viewerOf(room.links.view)])
      await expect.poll(viewer.steps).toEqual(upTo(60));
    await script.flush();
    expect(await storedSteps(room.links.view)).toEqual(upTo(60));
    expect(script.publisher.dropped).toBe(0);
  });

  it('takes parts from several scripts at once', async () => {
    const room = await createRoom();
    await Promise.all(
      upTo(3).map(async (which) => {
        const script = scriptFor(room);
        for (const step of upTo(8)) await script.append(8 * which + step);
        await script.flush();
      }),
    );
    expect((await storedSteps(room.links.view)).sort((a, b) => a - b)).toEqual(upTo(24));
  });

  it('starts again from a pushed frame, and comes back when it was deleted', async () => {
    const room = await createRoom();
    const script = scriptFor(room);
    for (const [mode, step] of [
      ['append', 1],
      ['append', 2],
      ['push', 3],
      ['append', 4],
    ])
      await script[mode](step);
    await script.flush();
    expect(await storedSteps(room.links.view)).toEqual([3, 4]);

    const editor = await joinRoom(room.links.edit);
    await editor.edit([{ type: 'remove', collection: 'layers', id: 'scan' }]);
    await script.append(5);
    await until(editor, () => editor.document.layers.scan);
    expect(await storedSteps(room.links.view)).toEqual([5]);
  });
});
