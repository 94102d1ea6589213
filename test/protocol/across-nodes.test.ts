import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { defer } from '#shared/async/deferred';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { VIEWER_COLOURS } from '#shared/protocol/colours';
import { parseLink } from '#shared/protocol/link';
import { randomId } from '#shared/room/ids';
import { deleteRoom, readRoomInfo, replaceLink, requestRoom } from '#shared/sync/api';
import { createMemoryBus } from '../../server/bus/memory.ts';
import { laneNamed } from '../../server/jobs/lanes.ts';
import { joinRaw, PROFILE } from '../support/raw-socket.ts';
import { present } from '../support/records.ts';
import { joinRoom, serverForTest, until } from '../support/server.ts';

/** A room on two nodes, with its links to each. */
async function twoNodes(limits = {}) {
  const { store, blobs } = (await serverForTest()).context;
  const options = { backends: { store, blobs, bus: createMemoryBus({ shared: true }) }, limits };
  const [first, second] = [await serverForTest(options), await serverForTest(options)];
  const { links: here } = await first.createRoom();
  const there = Object.fromEntries(
    Object.entries(here).map(([role, link]) => [role, link.replace(first.url, second.url)]),
  );
  return { here, there, second };
}

test.each(['connected', 'reloading', 'watching too'])(
  'P7: replacing the link of a presenter who is %s ends the presentation at once, on every node',
  async (state) => {
    const { here, there } = await twoNodes({ presenterGrace: 3_600_000 });
    const identity = randomId(16);
    const presenter = await joinRoom(there.edit, { identity });
    const followers = [await joinRoom(here.view), await joinRoom(there.view)];
    await present(presenter);
    await Promise.all(followers.map((each) => until(each, () => each.leader === presenter.self.id)));
    if (state === 'reloading') await presenter.close();
    if (state === 'watching too') await joinRoom(here.view, { identity });

    await replaceLink(parseLink(here.owner), 'edit');
    expect((await joinRoom(there.view, { identity })).document.settings.presenter).toBeNull();
    await Promise.all(followers.map((each) => until(each, () => each.leader === null)));
  },
);

test('P7: an owner presents on when the edit link is replaced, but not with only a view link', async () => {
  const { here, there } = await twoNodes({ presenterGrace: 200 });
  const identity = randomId(16);
  const [owner, witness] = [await joinRoom(there.owner, { identity }), await joinRoom(here.view)];
  await joinRoom(there.view, { identity });
  await present(owner);
  await until(witness, () => witness.viewers.get(owner.self.id)?.role === 'owner');
  await replaceLink(parseLink(here.owner), 'edit');
  expect((await joinRoom(here.view)).document.settings.presenter.viewer).toBe(owner.self.id);

  await owner.close();
  await until(witness, () => witness.document.settings.presenter === null);
});

test("C4: of one viewer's tabs on two nodes, followers on both see the one that moves", async () => {
  const { here, there } = await twoNodes();
  const identity = randomId(16);
  const presenter = await joinRoom(there.edit, { identity });
  await joinRaw(here.edit, { identity });
  const followers = [await joinRoom(here.view), await joinRoom(there.view)];
  await present(presenter);
  presenter.setPresence({ camera: { ...DEFAULT_CAMERA, pan: 1.25 } });
  for (const each of followers)
    await expect.poll(() => each.cameraOf(presenter.self.id)?.camera.pan).toBeCloseTo(1.25);
});

test('A3: those who stay are told the new links that are theirs to know, and weaker links can go along', async () => {
  const { here, there } = await twoNodes();
  const [editor, viewer] = [await joinRaw(there.edit), await joinRaw(there.view)];
  const owner = parseLink(here.owner);
  expect(editor.welcome.secrets).toEqual((await readRoomInfo(parseLink(here.edit))).secrets);

  const { view, pictures } = (await replaceLink(owner, 'pictures')).secrets;
  expect((await viewer.next('links')).secrets).toEqual({ view, pictures });
  expect((await editor.next('links')).secrets).toEqual({ ...editor.welcome.secrets, pictures });

  const { secrets } = await replaceLink(owner, 'edit', { weaker: true });
  await Promise.all([editor.closed, viewer.closed]);
  expect([secrets.owner, secrets.view === view, secrets.pictures === pictures]).toEqual([
    owner.secret,
    false,
    false,
  ]);
  expect(JSON.stringify([editor.heard, viewer.heard])).not.toContain(secrets.view);
});

test('P2: viewers who all want one colour get the whole palette, on two nodes, and the first keeps theirs', async () => {
  const { here, there } = await twoNodes();
  const palette = Object.values(VIEWER_COLOURS);
  const wish = { profile: { ...PROFILE, colour: palette[3] } };
  const first = await joinRoom(here.view, { colour: palette[3] });
  const others = await Promise.all(
    palette.slice(1).map((_, index) => joinRaw([here, there][index % 2].view, wish)),
  );
  const told = () => others.map(({ heard }) => heard.findLast(({ type }) => type === 'recolour')?.colour);

  await expect.poll(() => [first.self.colour, ...told()].sort()).toEqual(palette.toSorted());
  expect(first.self.colour).toBe(palette[3]);
  await expect
    .poll(() => others.map(({ welcome }) => first.viewers.get(welcome.viewer)?.colour))
    .toEqual(told());
});

test('P2: a client takes the colour that it is given, also when it asks for a taken one later', async () => {
  const { here, there } = await twoNodes();
  const { Red, Blue } = VIEWER_COLOURS;
  const [first, second] = [
    await joinRoom(here.view, { colour: Red }),
    await joinRoom(there.view, { colour: Blue }),
  ];
  second.setPresence({ colour: Red });
  await until(second, () => second.self.colour !== Red);
  await until(first, () => first.viewers.get(second.self.id)?.colour === second.self.colour);
  expect(first.self.colour).toBe(Red);
});

test.each([
  ['no-room', deleteRoom],
  ['link-replaced', (owner) => replaceLink(owner, 'view')],
])(
  'A3, A4: work that outlasts the idle time of its room ends with %s from another node',
  async (code, end) => {
    const idleTime = 400;
    const { here, there, second } = await twoNodes({ idleTime });
    const [viewer, turn] = [parseLink(there.view), defer()];
    // The room's turn is taken, so its picture waits.
    void laneNamed('pictures').queue.run(viewer.room, new AbortController().signal, () => turn.promise);
    onTestFinished(() => turn.resolve());
    const run = vi.spyOn(second.context.jobs, 'run');
    const outcome = requestRoom(viewer, 'picture.png').catch((error) => error);
    await expect.poll(() => run.mock.calls.length).toBe(1);
    await sleep(2 * idleTime);
    await end(parseLink(here.owner));

    expect(await outcome).toMatchObject({ code });
  },
);
