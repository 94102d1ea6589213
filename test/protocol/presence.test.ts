import { afterAll, beforeAll, expect, test } from 'vitest';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { encodeMotion, toMotion } from '#shared/protocol/motion';
import { randomId } from '#shared/room/ids';
import type { RunningServer } from '../../server/index.ts';
import { joinRaw } from '../support/raw-socket.ts';
import { noteBy, patch, present, put, settings } from '../support/records.ts';
import { joinRoom, serverForTest, startTestServer, until } from '../support/server.ts';

let server: RunningServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.close());

const surveyor = (pan: number) =>
  ({ ...DEFAULT_CAMERA, position: [637_123.456_789, 5_849_321.123, 412.7], pan }) as const;

function joinMany(link: string, count: number) {
  return Promise.all(Array.from({ length: count }, () => joinRoom(link)));
}

test('P1, P3: a follower ends on exactly the camera where the leader came to rest', async () => {
  const [leader, follower] = await joinMany((await server.createRoom()).links.view, 2);
  follower.setPresence({ following: leader.self.id });
  for (const pan of [0.1, 0.123_456, 0.234_567]) {
    leader.setPresence({ camera: surveyor(pan), aspect: 1.6 });
    await until(follower, () => Math.abs(follower.viewers.get(leader.self.id)?.camera?.pan - pan) < 0.001);
  }

  await expect
    .poll(() => follower.cameraOf(follower.leader))
    .toEqual({ camera: surveyor(0.234_567), aspect: 1.6, moving: false });
});

test('P1: a late joiner gets every camera, and a viewer who reloads gets their own back', async () => {
  const { links } = await server.createRoom();
  const identity = randomId(16);
  const [mover, witness] = [await joinRoom(links.view, { identity }), await joinRoom(links.view)];
  mover.setPresence({ camera: surveyor(1) });
  await until(witness, () => witness.cameraOf(mover.self.id));
  expect((await joinRoom(links.view)).cameraOf(mover.self.id).camera).toEqual(surveyor(1));

  await mover.close();
  await until(witness, () => !witness.viewers.has(mover.self.id));
  expect((await joinRoom(links.view, { identity })).self.camera).toEqual(surveyor(1));
});

test('P1: the laser pointer arrives as a place in the world, also from a follower, and goes out', async () => {
  const [pointer, witness] = await joinMany((await server.createRoom()).links.view, 2);
  const seen = () => witness.viewers.get(pointer.self.id)?.pointer;
  pointer.setPresence({
    following: witness.self.id,
    camera: surveyor(0),
    pointer: [637_120.5, 5_849_320.25, 1],
  });
  await expect.poll(seen).toEqual([637_120.5, 5_849_320.25, 1]);
  pointer.setPresence({ pointer: null });
  await expect.poll(seen).toBeNull();
});

test("P2: names reach everyone, and so does an editor's preview, but not a viewer's", async () => {
  const { links } = await server.createRoom();
  const [editor, viewer] = [await joinRoom(links.edit), await joinRoom(links.view)];
  const preview = [patch('styles', 'one', { scale: 2 })];
  for (const client of [editor, viewer]) client.setPresence({ name: 'Renamed', preview });

  await expect.poll(() => viewer.viewers.get(editor.self.id)).toMatchObject({ name: 'Renamed', preview });
  await expect
    .poll(() => editor.viewers.get(viewer.self.id))
    .toMatchObject({ name: 'Renamed', preview: null });
});

test('P5: a chain resolves to its head, and closing it into a cycle frees the one who is newly followed', async () => {
  const [a, b, c] = await joinMany((await server.createRoom()).links.view, 3);
  b.setPresence({ following: a.self.id });
  c.setPresence({ following: b.self.id });
  await expect.poll(() => [c.leader, a.followerCount, b.followerCount]).toEqual([a.self.id, 2, 1]);

  a.setPresence({ following: c.self.id });
  await expect.poll(() => [a.leader, b.leader, c.leader]).toEqual([c.self.id, c.self.id, null]);
  await expect.poll(() => [a.followerCount, b.followerCount, c.followerCount]).toEqual([1, 0, 2]);
  c.setPresence({ following: c.self.id });
  await expect.poll(() => c.self.following).toBeNull();
});

test('P6, R3: everyone follows a presenter, can look away, and is called back', async () => {
  const { links } = await server.createRoom();
  const [teacher, early] = [await joinRoom(links.edit), await joinRoom(links.view)];
  await expect(present(early)).rejects.toMatchObject({ code: 'forbidden' });
  await expect(
    teacher.edit([settings({ presenter: { viewer: early.self.id, calledAt: 1 } })]),
  ).rejects.toThrow('present');
  await present(teacher, 1);
  const late = await joinRoom(links.view);
  expect(late.leader).toBe(teacher.self.id);
  await until(teacher, () => teacher.followerCount === 2);

  early.setPresence({ following: null });
  await until(teacher, () => teacher.followerCount === 1);
  await present(teacher, 2);
  await until(teacher, () => teacher.followerCount === 2);
  await teacher.edit([settings({ presenter: null })]);
  await expect.poll(() => [early.leader, late.leader, teacher.followerCount]).toEqual([null, null, 0]);
});

test('P6: an editor who follows the presenter can take the floor, and the room turns to them', async () => {
  const [first, second, third] = await joinMany((await server.createRoom()).links.edit, 3);
  await present(first);
  await until(first, () => first.followerCount === 2);
  await present(second);

  await expect
    .poll(() => [first.leader, second.leader, third.leader])
    .toEqual([second.self.id, null, second.self.id]);
});

test('P7: a presenter who reloads keeps the floor and the followers', async () => {
  const { links } = await server.createRoom();
  const identity = randomId(16);
  const [teacher, student] = [await joinRoom(links.edit, { identity }), await joinRoom(links.view)];
  await present(teacher);
  await until(teacher, () => teacher.followerCount === 1);
  await teacher.close();
  await until(student, () => student.leader === null);

  const reloaded = await joinRoom(links.edit, { identity });
  expect([reloaded.document.settings.presenter.viewer, reloaded.followerCount]).toEqual([
    reloaded.self.id,
    1,
  ]);
  await until(student, () => student.leader === reloaded.self.id);
});

test('P7: a presenter who leaves frees the floor', async () => {
  const { links } = await (await serverForTest({ limits: { presenterGrace: 50 } })).createRoom();
  const [teacher, student] = [await joinRoom(links.edit), await joinRoom(links.view)];
  await present(teacher);
  await until(student, () => student.leader);
  await teacher.close();

  await until(student, () => !student.document.settings.presenter);
  expect(student.self.following).toBeNull();
});

test("P4: in a lecture of 200 from one address, few are listed and only the presenter's camera is sent", async () => {
  const { links } = await server.createRoom();
  const [wanderer, ...students] = await joinMany(links.view, 200);
  const teacher = await joinRoom(links.edit);
  await present(teacher);
  await until(teacher, () => teacher.followerCount === 200);
  wanderer.setPresence({ following: null, camera: surveyor(2) });
  await until(teacher, () => teacher.followerCount === 199);
  teacher.setPresence({ camera: surveyor(1) });

  for (const student of students) {
    await until(student, () => student.cameraOf(student.leader) && student.viewerCount === 201);
    expect(student.viewers.size).toBeLessThanOrEqual(24);
    expect([...student.viewers.values()].filter(({ camera }) => camera).map(({ id }) => id)).toEqual([
      teacher.self.id,
    ]);
  }
});

test('P3: a burst of cameras is coalesced, the newest wins, and the sender is told a pace', async () => {
  const { links } = await server.createRoom();
  const [mover, witness, follower] = [
    await joinRaw(links.view),
    await joinRaw(links.view),
    await joinRoom(links.view),
  ];
  follower.setPresence({ following: mover.welcome.viewer });
  expect([mover.welcome.pace, await mover.next('standing')]).toEqual([
    200,
    { type: 'standing', followers: 1, pace: 33 },
  ]);
  for (let step = 1; step <= 500; step++) {
    mover.send(encodeMotion(toMotion({ camera: surveyor(step / 500), aspect: 1, pointer: null }, step)));
  }

  await expect.poll(() => follower.cameraOf(follower.leader)?.camera.pan).toBeCloseTo(1, 3);
  expect(witness.heard.filter(({ type }) => type === 'motion').length).toBeLessThan(100);
});

test('P8: the newest notice reaches viewers and late joiners, until it is cleared or its time is up', async () => {
  const { id, links } = await server.createRoom();
  const { rooms } = server.context;
  const notice = (progress: number) =>
    ({ kind: 'import', layer: 'one', name: 'a.csv', progress, manifest: null, error: null }) as const;
  const viewer = await joinRoom(links.view);
  for (const progress of [0.1, 0.2]) await rooms.publishNotice(id, notice(progress));
  await expect.poll(() => viewer.notices).toEqual([notice(0.2)]);
  expect((await joinRoom(links.view)).notices).toEqual([notice(0.2)]);

  await rooms.clearNotice(id, notice(0));
  await until(viewer, () => viewer.notices.length === 0);
  const shown = until(viewer, () => viewer.notices.length === 1);
  await rooms.publishNotice(id, notice(0.3), 50);
  await shown;
  await until(viewer, () => viewer.notices.length === 0);
});

test("P2: a preview can neither rename the room nor show a note in someone else's name", async () => {
  const { links } = await (await serverForTest()).createRoom();
  const [editor, owner] = [await joinRoom(links.edit), await joinRoom(links.owner)];
  const allowed = patch('styles', 'one', { scale: 2 });
  editor.setPresence({
    preview: [settings({ name: 'Mine' }), put('notes', 'forged', noteBy(owner)), allowed],
  });
  await until(owner, () => owner.viewers.get(editor.self.id)?.preview);
  expect(owner.viewers.get(editor.self.id).preview).toEqual([allowed]);
});
