import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createLiveFeed } from '#shared/live/feed';
import { parseLink } from '#shared/protocol/link';
import { deleteRoom, readRoomInfo, replaceLink, requestRoom } from '#shared/sync/api';
import { uploadFiles } from '#shared/sync/upload';
import { parseBucket } from '../../server/blobs/bucket.ts';
import { openS3Storage } from '../../server/blobs/s3.ts';
import { joinRoom as joinAsScript } from '../../server/sdk.ts';
import { launchBrowser } from '../support/browser.ts';
import { useCluster } from '../support/cluster/use-cluster.ts';
import { expectCameraSeen, expectTogether } from '../support/cluster/watching.ts';
import { cameraOf, difference, drag, finalPicture, openPage, readPixels } from '../support/page.ts';
import { addLayer, noteBy, present, put, settings } from '../support/records.ts';
import { joinRoom, serverForTest, temporaryDirectory, until } from '../support/server.ts';
import { ballroom, documentAt, dumpFrame, pointsOf, storedLayer } from '../support/ways.ts';

const cluster = useCluster();

test("viewers on three nodes see each other's cameras, edits and playback", async () => {
  const { links } = await cluster.createRoom();
  const viewers = await cluster.joinEachNode(links.edit);
  await expectTogether(viewers);
  for (const mover of viewers)
    await expectCameraSeen(
      mover,
      viewers.filter((other) => other !== mover),
    );

  await Promise.all(viewers.map((viewer, at) => viewer.edit([put('notes', `note${at}`, noteBy(viewer))])));
  const playback = { frame: 3, rate: 24, at: viewers[1].now(), loop: true };
  await viewers[1].edit([settings({ playback })]);
  const stored = await documentAt(links.view);
  expect(Object.keys(stored.notes).sort()).toEqual(['note0', 'note1', 'note2']);
  expect(stored.settings.playback).toEqual(playback);
  await expect.poll(() => viewers.map(({ document }) => document)).toEqual([stored, stored, stored]);

  await viewers[2].close();
  await expectTogether(viewers.slice(0, 2));
});

test('a crowd over three nodes is counted once, and follows a presenter on any of them', async () => {
  const { links } = await cluster.createRoom();
  const crowd = await Promise.all(Array.from({ length: 90 }, () => joinRoom(links.view)));
  expect(await cluster.socketCounts()).toEqual([30, 30, 30]);
  const presenter = await joinRoom(links.edit);
  await present(presenter);
  await expect.poll(() => [presenter.viewerCount, presenter.followerCount]).toEqual([91, 90]);
  await expectCameraSeen(presenter, crowd);
});

test('a viewer who reloads onto another node finds the room at once, and their own camera', async () => {
  const { links } = await cluster.createRoom();
  const [first, second, third] = cluster.toEachNode(links.view);
  const identity = 'the-same-person-as-before';
  const [before, witness] = [await joinRoom(first, { identity }), await joinRoom(second)];
  await expectCameraSeen(before, [witness]);
  await before.close();
  await expectTogether([witness]);
  const after = await joinRoom(third, { identity });
  expect(after.self).toMatchObject({
    id: before.self.id,
    camera: { pan: expect.closeTo(before.self.camera.pan, 3) },
  });
  await expectTogether([after, witness]);
});

test('live frames that go to each node in turn reach viewers on all, and the last is stored', async () => {
  const { id, links } = await cluster.createRoom();
  const feeds = (await cluster.joinEachNode(links.view)).map(createLiveFeed);
  onTestFinished(() => feeds.forEach((feed) => void feed.dispose()));
  const script = await joinAsScript(links.edit);
  const [moving, growing] = [script.layer('moving'), script.layer('growing')];
  const shown = (layer) => Promise.all(feeds.map(({ datasets }) => pointsOf(datasets.get(layer.id))));
  const pile = [];
  for (let step = 1; step <= 6; step++) {
    const point = [step, 2, 3];
    pile.push(point);
    moving.push({ positions: point });
    growing.append({ positions: point });
    await expect.poll(() => shown(moving)).toEqual(feeds.map(() => [point]));
    await expect
      .poll(async () => (await shown(growing)).map(({ length }) => length))
      .toEqual([step, step, step]);
  }
  await script.close();
  expect(await pointsOf(await storedLayer(links.view, 'moving'))).toEqual([[6, 2, 3]]);
  expect(await pointsOf(await storedLayer(links.view, 'growing'))).toEqual(pile);
  expect(nodesThatTook('POST', `${id}/layers/`).size).toBeGreaterThan(1);
});

function nodesThatTook(method: string, part: string): Set<number> {
  const taken = cluster.nginx.requests().filter((each) => each.method === method && each.path.includes(part));
  return new Set(taken.map(({ node }) => node));
}

test('an upload whose pieces go to all three nodes becomes a layer on each', async () => {
  const { id, links } = await cluster.createRoom();
  const viewers = await cluster.joinEachNode(links.edit);
  const frames = [0, 1, 2, 3].map((step) => dumpFrame(step, 80_000));
  const [{ layer }] = await uploadFiles(viewers[0], [new File(frames, 'run.lammpstrj')]);
  expect(nodesThatTook('POST', `${id}/blobs`).size).toBe(3);
  for (const viewer of viewers)
    await until(viewer, () => viewer.document.layers[layer] && viewer.notices.length === 0);
  const dataset = await storedLayer(links.view, 'run.lammpstrj');
  const last = await pointsOf(dataset, 3);
  expect([dataset.frameCount, last.length, last[79_999]]).toEqual([4, 80_000, [99, (79_999 * 7919) % 97, 3]]);
});

test('a replaced link is dead on every node, and the new one works on every node', async () => {
  const { links } = await cluster.createRoom();
  const holders = await cluster.joinEachNode(links.edit);
  const bystanders = await cluster.joinEachNode(links.view);
  await present(holders[1]);
  await Promise.all(bystanders.map((viewer) => until(viewer, () => viewer.leader)));
  const { secrets } = await replaceLink(cluster.toEachNode(links.owner)[0], 'edit');
  await expect.poll(() => bystanders.map(({ leader }) => leader)).toEqual([null, null, null]);
  await expect.poll(() => holders.map(({ status }) => status)).toEqual(['closed', 'closed', 'closed']);
  for (const link of cluster.toEachNode(links.edit)) {
    await expect(requestRoom(link, 'document')).rejects.toMatchObject({ code: 'unauthorised' });
    await expect(joinRoom(link)).rejects.toMatchObject({ code: 'unauthorised' });
    expect(await readRoomInfo({ ...link, secret: secrets.edit })).toMatchObject({ role: 'edit' });
  }
  await expectTogether(bystanders);
});

test('a deleted room closes on every node, and leaves nothing in the bucket', async () => {
  const { id, links } = await cluster.createRoom();
  const viewers = await cluster.joinEachNode(links.edit);
  const storage = openS3Storage(parseBucket(new URL(cluster.options.blobs), {}));
  await addLayer(viewers[0], 'balls');
  expect(await storage.list(id)).not.toEqual([]);
  await deleteRoom(parseLink(links.owner));
  await expect.poll(() => viewers.map(({ status }) => status)).toEqual(['closed', 'closed', 'closed']);
  expect(await storage.list(id)).toEqual([]);
});

test('a room moves from an embedded server by export', async () => {
  const old = await (await serverForTest()).createRoom('Seminar');
  const owner = await joinRoom(old.links.owner);
  await uploadFiles(owner, [new File([dumpFrame(0), dumpFrame(1)], 'run.lammpstrj')]);
  await owner.edit([put('notes', 'note', noteBy(owner))]);
  const file = join(temporaryDirectory(), 'seminar.ballroom');
  const { links } = await cluster.createRoom();
  expect(await ballroom(['export', old.links.view, '-o', file]).ended).toMatchObject({ code: 0 });
  expect(await ballroom(['push', file, links.owner]).ended).toMatchObject({ code: 0 });

  expect(await documentAt(links.view)).toEqual(owner.document);
  const pictures = [parseLink(old.links.view), ...cluster.toEachNode(links.view)].map(async (link) =>
    (await requestRoom(link, 'picture.svg?size=200x200')).text(),
  );
  expect(new Set(await Promise.all(pictures)).size).toBe(1);
  expect(await pointsOf(await storedLayer(links.view, 'run.lammpstrj'), 1)).toEqual([
    [0, 0, 1],
    [1, 62, 1],
  ]);
});

test('a real browser follows a presenter on another node', async () => {
  const { links } = await cluster.createRoom();
  const request = (path, init) => requestRoom(parseLink(links.edit), path, init);
  await uploadFiles({ request }, [new File([dumpFrame(0, 2000)], 'still.lammpstrj')]);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const options = { renderer: 'cpu', viewport: { width: 900, height: 600 } } as const;
  const presenter = await openPage(browser, links.edit, { ...options, name: 'Ada' });
  let follower = await openPage(browser, links.view, options);
  while ((await cluster.socketCounts()).includes(2)) {
    await follower.close();
    // One more request moves nginx on to its next node.
    await fetch(`${cluster.nginx.url}api/health`);
    follower = await openPage(browser, links.view, options);
  }
  const before = await readPixels(follower);
  await presenter.getByRole('button', { name: 'Present', exact: true }).click();
  await follower.getByText('Ada is presenting').waitFor();
  await presenter.getByText('1 of 1 following').waitFor();
  await drag(presenter, { x: 450, y: 300 }, { x: 560, y: 340 });
  await expect
    .poll(async () => Math.abs((await cameraOf(follower)).pan - (await cameraOf(presenter)).pan))
    .toBeLessThan(1e-3);
  await Promise.all([presenter, follower].map(finalPicture));
  await expect
    .poll(async () => difference(await readPixels(follower), await readPixels(presenter)))
    .toBeLessThan(0.001);
  expect(difference(await readPixels(follower), before)).toBeGreaterThan(0.01);
});
