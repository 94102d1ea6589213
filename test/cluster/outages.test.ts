import { Redis } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { parseLink } from '#shared/protocol/link';
import { replaceLink, requestRoom } from '#shared/sync/api';
import type { RoomClient } from '#shared/sync/client';
import { uploadFiles } from '#shared/sync/upload';
import { joinRoom as joinAsScript } from '../../server/sdk.ts';
import { openPostgres } from '../../server/store/postgres.ts';
import { Store } from '../../server/store/store.ts';
import { launchBrowser } from '../support/browser.ts';
import { useCluster } from '../support/cluster/use-cluster.ts';
import { expectCameraSeen, expectTogether } from '../support/cluster/watching.ts';
import { openPage } from '../support/page.ts';
import { addLayer, noteBy, patch, present, put } from '../support/records.ts';
import { checkLog } from '../support/room-log.ts';
import { joinRoom, nextEvent, until } from '../support/server.ts';
import { documentAt, dumpFrame, pointsOf, storedLayer } from '../support/ways.ts';

const cluster = useCluster();

/** Each editor counts up in a style of their own, one acknowledged edit after another. */
function keepEditing(editors: RoomClient[]) {
  const counts = editors.map(() => 0);
  let isOver = false;
  const editing = editors.map(async (editor, at) => {
    while (!isOver) {
      await editor.edit([patch('styles', `layer${at}`, { scale: counts[at] + 1 })]);
      counts[at]++;
    }
  });
  const ended = Promise.all(editing);
  ended.catch(() => {});
  return {
    /** Waits until every editor has had more edits acknowledged. */
    async progress(): Promise<void> {
      const before = [...counts];
      await expect.poll(() => counts.every((count, at) => count > before[at] + 15)).toBe(true);
    },
    /** Stops, and checks that the database holds every edit exactly once and that the viewers agree with it. */
    async expectAllStored(room: string, viewers = editors): Promise<void> {
      isOver = true;
      await ended;
      const store = await Store.open(await openPostgres(cluster.options.database));
      const { entries, document } = await checkLog(store, room, 'Room').finally(() => store.close());
      const changes = entries.flatMap((entry) => entry.changes);
      for (const [at, count] of counts.entries()) {
        const scales = changes.filter(({ id }) => id === `layer${at}`).map(({ fields }) => fields.scale);
        expect(scales).toEqual(Array.from({ length: count }, (_, index) => index + 1));
      }
      for (const viewer of viewers) await expect.poll(() => viewer.document.styles).toEqual(document.styles);
    },
  };
}

test('a killed node loses no acknowledged edit, its viewers resume, and no ghost stays', async () => {
  const { id, links } = await cluster.createRoom();
  const editors = [...(await cluster.joinEachNode(links.edit)), ...(await cluster.joinEachNode(links.edit))];
  // This presenter is lost with the node, and has no way back.
  const ghost = await joinRoom(cluster.toEachNode(links.edit)[0]);
  await present(ghost);
  await expectCameraSeen(ghost, editors);
  const other = await cluster.createRoom();
  const [survivor, ...followers] = await cluster.joinEachNode(other.links.edit);
  await present(survivor);
  const load = keepEditing(editors);
  await load.progress();

  await Promise.all([nextEvent(editors[0], 'status'), cluster.nodes[0].daemon.stop('SIGKILL')]);
  await load.progress();
  await load.expectAllStored(id);
  await expectTogether(editors);
  await expect
    .poll(() => editors.map(({ document }) => document.settings.presenter))
    .toEqual(editors.map(() => null));
  expect(editors.map(({ self }) => self.following)).toEqual(editors.map(() => null));

  // By now the presenter who came back would have lost the floor too.
  await expectCameraSeen(survivor, followers);
  expect(followers.map(({ leader }) => leader)).toEqual(followers.map(() => survivor.self.id));
});

test('an import whose node is killed starts again on another', async () => {
  const { links } = await cluster.createRoom();
  const [doomed, ...others] = cluster.toEachNode(links.edit);
  let link = doomed;
  const request = (path, init) => requestRoom(link, path, init);
  const frames = Array.from({ length: 10 }, (_, step) => dumpFrame(step, 40_000));
  const watcher = await joinRoom(others[0]);
  const upload = uploadFiles({ request }, [new File(frames, 'run.lammpstrj')]);
  await until(watcher, () => watcher.notices.length > 0);
  await cluster.nodes[0].daemon.stop('SIGKILL');
  link = parseLink(links.edit);
  const [{ layer }] = await upload;
  await until(watcher, () => watcher.notices.length === 0 && watcher.document.layers[layer]);
  expect(Object.keys(watcher.document.layers)).toEqual([layer]);
  expect((await storedLayer(links.view, 'run.lammpstrj')).frameCount).toBe(10);
});

test('without Redis edits still arrive and links still die, and presence heals when it returns', async () => {
  const { links } = await cluster.createRoom();
  const [presenter, ...followers] = await cluster.joinEachNode(links.owner);
  const holders = await cluster.joinEachNode(links.edit);
  await present(presenter);
  await expectCameraSeen(presenter, followers);

  await cluster.servers.redis.stop();
  const viewers = [presenter, ...followers, await joinRoom(links.view)];
  await followers[0].edit([put('notes', 'note', noteBy(followers[0]))]);
  await Promise.all(viewers.map((viewer) => until(viewer, () => viewer.document.notes.note)));
  await replaceLink(parseLink(links.owner), 'edit');
  for (const link of cluster.toEachNode(links.edit)) {
    await expect(requestRoom(link, '')).rejects.toMatchObject({ code: 'unauthorised' });
  }
  await expect.poll(() => holders.map(({ status }) => status)).toEqual(['closed', 'closed', 'closed']);
  await expect.poll(() => followers.map(({ leader }) => leader)).toEqual([null, null]);
  const upload = uploadFiles(presenter, [new File([dumpFrame(0)], 'late.lammpstrj')]);

  await cluster.servers.redis.daemon.start();
  await expectTogether(viewers);
  await expectCameraSeen(presenter, viewers.slice(1));
  await expect.poll(() => presenter.followerCount).toBe(3);
  expect(await upload).toHaveLength(1);
});

test('appended balls outlive a Redis that loses its values, or goes back to older ones', async () => {
  const { id, links } = await cluster.createRoom();
  const script = await joinAsScript(links.edit);
  const layer = script.layer('map');
  const redis = new Redis(cluster.options.redis);
  onTestFinished(() => redis.disconnect());
  let count = 0;
  const append = () => {
    layer.append({ positions: [++count, 0, 0] });
    return layer.sent();
  };
  await append();
  const key = `ballroom:0:live:${id}:${Object.keys((await documentAt(links.view)).layers)[0]}`;
  const withoutParts = await redis.get(key);
  await append();
  const withParts = await redis.get(key);
  expect(withParts).not.toBe(withoutParts);

  await redis.del(key);
  for (const older of [withParts, withoutParts]) {
    await append();
    await redis.set(key, older);
    await append();
    await layer.flush();
    await redis.set(key, older);
  }
  await append();
  await script.close();
  expect((await pointsOf(await storedLayer(links.view, 'map'))).map(([x]) => x)).toEqual([
    1, 2, 3, 4, 5, 6, 7,
  ]);
});

test('without Postgres people look and follow, and unsaved edits land exactly once afterwards', async () => {
  const { id, links } = await cluster.createRoom();
  const viewers = await cluster.joinEachNode(links.edit);
  const [presenter, ...followers] = viewers;
  const manifest = await addLayer(presenter, 'balls');
  await present(presenter);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await openPage(browser, links.edit, { renderer: 'cpu' });
  const load = keepEditing(viewers);
  await load.progress();

  const complaints = Promise.all(viewers.map((viewer) => nextEvent(viewer, 'error')));
  await cluster.servers.postgres.crash();
  expect(await complaints).toMatchObject(viewers.map(() => ({ code: 'unavailable' })));
  const waiting = viewers.map((viewer, at) => viewer.edit([put('notes', `note${at}`, noteBy(viewer))]));
  await expectCameraSeen(presenter, followers);
  expect(followers.map(({ leader }) => leader)).toEqual([presenter.self.id, presenter.self.id]);
  for (const link of cluster.toEachNode(links.view)) {
    expect((await requestRoom(link, `blobs/${manifest}`)).status).toBe(200);
  }
  expect(viewers.map(({ status }) => status)).toEqual(['unsaved', 'unsaved', 'unsaved']);
  await page.evaluate((change) => ballroom.change([change]), patch('styles', 'balls', { scale: 2 }));
  await page.getByText('Not saved', { exact: true }).waitFor();
  expect(Object.keys(followers[0].document.notes)).toEqual(['note1']);

  await cluster.servers.postgres.daemon.start();
  await Promise.all(waiting);
  await page.getByText('Saved', { exact: true }).waitFor();
  await load.progress();
  await load.expectAllStored(id);
  for (const viewer of viewers)
    expect([viewer.status, Object.keys(viewer.document.notes).length]).toEqual(['saved', 3]);
});

test('a rolling restart costs each viewer one reconnection a node, and nothing else', async () => {
  const { id, links } = await cluster.createRoom();
  /** For each viewer, how many sockets it opened since its last welcome. */
  const tries: number[] = [];
  const viewers: RoomClient[] = [];
  for (let at = 0; at < 9; at++) {
    class Counted extends WebSocket {
      constructor(url: string) {
        super(url);
        tries[at] = (tries[at] ?? 0) + 1;
      }
    }
    viewers.push(await joinRoom(links.edit, { WebSocket: Counted }));
  }
  const [presenter, ...followers] = viewers;
  await present(presenter);
  await expect.poll(() => presenter.followerCount).toBe(8);
  const surprises = [];
  for (const viewer of viewers) viewer.on('error', (error) => surprises.push(error));
  for (const viewer of followers) {
    onTestFinished(
      viewer.on('viewers', () => viewer.self.following === presenter.self.id || surprises.push('let go')),
    );
  }
  const load = keepEditing(viewers.slice(0, 3));

  for (const { daemon } of cluster.nodes) {
    tries.fill(0);
    expect(await daemon.stop()).toBe(0);
    await daemon.start();
    await load.progress();
    await expectTogether(viewers);
    await expectCameraSeen(presenter, followers);
    expect(Math.max(...tries)).toBe(1);
  }
  await load.expectAllStored(id, viewers);
  expect(surprises).toEqual([]);
});
