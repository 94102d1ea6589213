import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { openDataset } from '#shared/chunks/open-dataset';
import { packFrame } from '#shared/chunks/packed-frame';
import { holdLive, keepHistory, readArrivals } from '#shared/live/requests';
import { parseLink } from '#shared/protocol/link';
import { toFrame } from '#shared/sdk/balls';
import { createRoom, requestRoom } from '#shared/sync/api';
import { readArchive } from '../../server/archive/read-archive.ts';
import { createScratchBlobs } from '../../server/blobs/scratch-blobs.ts';
import { joinRoom as joinAsScript } from '../../server/sdk.ts';
import { joinRoom, serverForTest, temporaryDirectory, until } from '../support/server.ts';
import { startServerProcess } from '../support/server-process.ts';
import { documentAt, pointsOf, storedLayer } from '../support/ways.ts';

/** A script that speaks plain HTTP. Every ball of a frame is at x = step. */
function scriptAt(link) {
  const request = (path, init?) => requestRoom(link, path, init);
  function send(path, step, balls = 1) {
    const x = new Float32Array(balls).fill(step);
    const { frame, description } = toFrame({ x, y: x.map((_, at) => at), z: x });
    return request(`layers/${path}`, { method: 'POST', body: packFrame(frame, description) });
  }
  return { request, send, flush: (layer) => request(`layers/${layer}/flush`, { method: 'POST' }) };
}

async function roomOn(server) {
  const { id, links } = await server.createRoom();
  return { id, links, ...scriptAt(parseLink(links.edit)) };
}

const stepsOf = async (dataset, frame = 0) => (await pointsOf(dataset, frame)).map(([x]) => x);
const storedSteps = async (link, name, frame = 0) => stepsOf(await storedLayer(link, name), frame);
const upTo = (count) => Array.from({ length: count }, (_, step) => step);

it('after kill -9, fails the flush of a lost frame and applies no append twice', async () => {
  const data = temporaryDirectory();
  const first = await startServerProcess(data);
  const { id, secrets } = await createRoom(first.link, { name: 'Survey' });
  const before = scriptAt({ base: first.link.base, room: id, secret: secrets.edit });
  await before.send('map/append?id=first', 1);
  await before.send('map/append?id=flushed', 2);
  await before.flush('map');
  await before.send('map/append?id=waiting', 3);
  for (const layer of ['safe', 'scan']) for (const step of [1, 2]) await before.send(`${layer}/push`, step);
  await before.flush('safe');
  await before.send('scan/push', 3);
  await first.stop('SIGKILL');

  const { url } = await serverForTest({ data, logLevel: 'silent' });
  const after = scriptAt({ base: url, room: id, secret: secrets.edit });
  const view = `${url}?room=${id}#key=${secrets.view}`;
  await after.flush('safe');
  for (const call of [
    () => after.flush('scan'),
    () => after.flush('scan'),
    () => after.send('scan/append', 4),
  ]) {
    await expect(call()).rejects.toMatchObject({ code: 'lost', message: expect.stringContaining('"scan"') });
  }
  await after.send('scan/push', 3);
  await after.flush('scan');
  expect(await storedSteps(view, 'scan')).toEqual([3]);

  for (const request of ['first', 'flushed', 'waiting']) await after.send(`map/append?id=${request}`, 9);
  await after.flush('map');
  expect(await storedSteps(view, 'map')).toEqual([1, 2, 3]);
});

it('stores the parts that the journal of version 0.1.0 lists', async () => {
  const server = await serverForTest();
  const room = await roomOn(server);
  for (const step of upTo(3)) await room.send('map/append', step);
  const { journal } = server.context.store;
  const { manifests: _, ...stream } = await journal.read(room.id, 'map');
  await journal.write(room.id, 'map', { ...stream, held: null });
  await room.flush('map');
  expect(await storedSteps(room.links.view, 'map')).toEqual(upTo(3));
});

it('has the SDK send a frame again when the bus has lost it, also under appended parts', async () => {
  const server = await serverForTest({ logLevel: 'silent' });
  const { links } = await server.createRoom();
  const room = await joinAsScript(links.edit);
  const [scan, map] = [room.layer('scan'), room.layer('map')];
  for (const step of [1, 2]) {
    for (const layer of [scan, map]) layer.push({ positions: [step, 0, 0] });
    await Promise.all([scan.sent(), map.sent()]);
  }
  // Closing the bus of one process only empties it.
  await server.context.bus.close();
  map.append({ positions: [3, 0, 0] });
  await room.close();
  expect([await storedSteps(links.view, 'scan'), await storedSteps(links.view, 'map')]).toEqual([
    [2],
    [2, 3],
  ]);
});

it("keeps one room's unstored frame and another's frozen history while a third fills the memory", async () => {
  const liveBytes = 1_000_000;
  const server = await serverForTest({ limits: { liveBytes } });
  const [slow, frozen, flood] = await Promise.all(upTo(3).map(() => roomOn(server)));
  for (const step of upTo(4)) await slow.send('scan/push', step);
  // This is over its even share.
  for (const step of upTo(10)) await frozen.send('scan/push', step, 4000);
  const history = await readArrivals(frozen, 'scan');
  await holdLive(frozen, 'scan', history.at(-1).sequence);
  for (const step of upTo(20))
    await Promise.all(['a', 'b'].map((layer) => flood.send(`${layer}/push`, step, 4000)));

  expect((await readArrivals(slow, 'scan')).length).toBe(4);
  await slow.flush('scan');
  expect(await storedSteps(slow.links.view, 'scan')).toEqual([3]);
  expect(await keepHistory(frozen, 'scan', { seconds: 60 })).toMatchObject({ frames: 10 });
  const flooded = [...(await readArrivals(flood, 'a')), ...(await readArrivals(flood, 'b'))];
  expect((flooded.length + 10) * 4000 * 12).toBeLessThanOrEqual(liveBytes);
  await flood.flush('a');
  expect((await storedSteps(flood.links.view, 'a'))[0]).toBe(19);
});

it('fails the flush when the bus has gone back to an older snapshot', async () => {
  const server = await serverForTest({ logLevel: 'silent' });
  const room = await roomOn(server);
  const [{ bus }, key] = [server.context, `live:${room.id}:scan`];
  await room.send('scan/push', 1);
  const snapshot = await bus.get(key);
  await room.send('scan/push', 2);
  await bus.set(key, snapshot, 60_000);
  await expect(room.flush('scan')).rejects.toMatchObject({ code: 'lost' });
});

it('makes a room wait whose frozen layers fill the memory twice over, and no other', async () => {
  const server = await serverForTest({ limits: { liveBytes: 100_000 } });
  const [hoarder, other] = [await roomOn(server), await roomOn(server)];
  await hoarder.send('scan/push', 0);
  await holdLive(hoarder, 'scan', (await readArrivals(hoarder, 'scan'))[0].sequence);
  await hoarder.send('scan/push', 1, 20_000);
  await other.send('scan/push', 1);
  await expect(hoarder.send('scan/push', 2)).rejects.toMatchObject({ code: 'too-fast' });
  await holdLive(hoarder, 'scan', null);
  await hoarder.flush('scan');
  await hoarder.send('scan/push', 2);
});

describe('a frozen layer', () => {
  it('keeps its later history while an editor scrubs back, and hands its measurements to what is kept', async () => {
    const room = await roomOn(await serverForTest());
    for (const step of upTo(10)) await room.send('scan/push', step, 2);
    const sequences = (await readArrivals(room, 'scan')).map(({ sequence }) => sequence);
    for (const shown of [9, 2, 9]) {
      await holdLive(room, 'scan', sequences[shown]);
      for (const step of [20, 21, 22]) await room.send('scan/push', step, 2);
    }
    const editor = await joinRoom(room.links.edit);
    const author = { viewer: editor.self.id, name: '', colour: '#000000' };
    const balls = [0, 1].map((id) => ({ layer: 'scan', id }));
    await editor.edit([
      { type: 'put', collection: 'measurements', id: 'm', value: { author, createdAt: 0, balls } },
    ]);

    const { layer, frames } = await keepHistory(room, 'scan', { seconds: 60, name: 'kept' });
    expect([frames, await storedSteps(room.links.view, 'kept', 9)]).toEqual([10, [9, 9]]);
    const { styles, measurements } = await documentAt(room.links.view);
    expect([styles.scan.hidden, styles[layer].hidden]).toEqual([true, null]);
    expect(Object.values(measurements).map(({ balls }) => balls[1])).toEqual([balls[1], { layer, id: 1 }]);
    const kept = await storedLayer(room.links.view, 'kept');
    expect(kept.description).toMatchObject({ timeUnit: 's', recording: { layer: 'scan' } });
    expect((kept.description.recording.rate * (await kept.frame(9)).time) / 9).toBeCloseTo(1, 1);
  });

  it('is exported at the frame on show, and no export makes the room grow', async () => {
    const server = await serverForTest();
    const room = await roomOn(server);
    for (const step of upTo(4))
      await Promise.all([room.send('scan/push', step), room.send('map/append', step)]);
    await Promise.all([room.flush('scan'), room.flush('map')]);
    const sequences = (await readArrivals(room, 'scan')).map(({ sequence }) => sequence);
    await holdLive(room, 'scan', sequences[2]);
    async function exported(query = '') {
      const { body } = await requestRoom(parseLink(room.links.view), `export${query}`);
      const blobs = createScratchBlobs();
      const { layers } = await readArchive(
        { name: 'a.ballroom', open: () => Readable.fromWeb(body) },
        blobs.writeBlob,
      );
      const steps = async (id) => stepsOf(await openDataset(layers[id].manifest, blobs.readBlob));
      return Promise.all(['scan', 'map'].map(steps)).finally(blobs.close);
    }
    const size = await server.context.blobs.size(room.id);
    expect(await exported()).toEqual([[2], upTo(4)]);
    expect(await exported(`?frozen=scan:${sequences[1]}`)).toEqual([[1], upTo(4)]);
    expect(await server.context.blobs.size(room.id)).toBe(size);
    await room.send('map/append', 4);
    expect((await exported())[1]).toEqual(upTo(5));
  });
});

it('ends a stream with any edit that gives its layer other data, and brings parts back with an undone removal', async () => {
  const room = await roomOn(await serverForTest());
  for (const step of upTo(3))
    await Promise.all([room.send('scan/push', step + 5), room.send('map/append', step)]);
  const editor = await joinRoom(room.links.edit);
  const { map } = editor.document.layers;
  await editor.edit([{ type: 'remove', collection: 'layers', id: 'map' }]);
  await expect(room.flush('map')).rejects.toMatchObject({ code: 'not-found' });
  await editor.edit([
    { type: 'put', collection: 'layers', id: 'map', value: map },
    { type: 'patch', collection: 'layers', id: 'scan', fields: { manifest: map.manifest } },
  ]);
  await until(editor, () => !editor.notices.some(({ layer }) => layer === 'scan'));
  await Promise.all([room.flush('scan'), room.flush('map')]);
  expect(await storedSteps(room.links.view, 'map')).toEqual(upTo(3));
  expect(editor.document.layers.scan.manifest).toBe(map.manifest);
});
