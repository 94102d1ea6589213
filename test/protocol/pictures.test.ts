import { PNG } from 'pngjs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseLink } from '#shared/protocol/link';
import { deleteRoom, readRoomInfo, replaceLink } from '#shared/sync/api';
import { RoomPictures } from '../../server/pictures/room-pictures.ts';
import { joinRoom } from '../../server/sdk.ts';
import { serverForTest } from '../support/server.ts';

const oneBall = { positions: Float32Array.of(0, 0, 0) };

async function roomWithBall() {
  const server = await serverForTest();
  const { id, links } = await server.createRoom('Pictures');
  const room = await joinRoom(links.edit);
  onTestFinished(() => room.close());
  const layer = room.layer('ball');
  await layer.set(oneBall);
  await layer.style({ colour: { by: 'fixed', colour: '#ff0000' } });
  const owner = parseLink(links.owner);
  const token = (await readRoomInfo(owner)).secrets.pictures;
  const get = (query, headers = {}, signal?) =>
    fetch(`${owner.base}api/rooms/${id}/picture.${query}&token=${token}`, { headers, signal });
  return { server, id, room, layer, owner, get };
}

async function middleOf(response) {
  const { data, width, height } = PNG.sync.read(Buffer.from(await response.arrayBuffer()));
  const at = 4 * ((height >> 1) * width + (width >> 1));
  return {
    width,
    height,
    strongest: 'rgb'[[0, 1, 2].sort((a, b) => data[at + b] - data[at + a])[0]],
    corner: data[3],
  };
}

test("a picture's address shows the room as it is now, until its token is replaced", async () => {
  const { layer, owner, get } = await roomWithBall();
  const first = await get('png?size=90x60&transparent=1');
  expect(first.headers.get('content-type')).toBe('image/png');
  expect(await middleOf(first)).toEqual({ width: 90, height: 60, strongest: 'r', corner: 0 });

  const again = { 'if-none-match': first.headers.get('etag'), 'cache-control': 'max-age=0' };
  expect((await get('png?size=90x60&transparent=1', again)).status).toBe(304);
  await layer.style({ colour: { by: 'fixed', colour: '#0000ff' } });
  expect(await middleOf(await get('png?size=90x60&transparent=1', again))).toMatchObject({ strongest: 'b' });

  await replaceLink(owner, 'pictures');
  expect((await get('png?size=90x60')).status).toBe(401);
});

test('a picture shows a saved view, and the newest live frame', async () => {
  const { room, layer, get } = await roomWithBall();
  await room.saveView({ name: 'Close up', caption: 'One ball' });
  expect(await (await get('svg?view=Close%20up')).text()).toContain('>One ball<');

  layer.push({ positions: Float32Array.of(0, 0, 0, 9, 0, 0, 0, 9, 0) });
  await layer.sent();
  expect((await (await get('svg?annotations=0')).text()).match(/<circle [^>]*fill="#/g)).toHaveLength(3);
});

test.each([
  ['png?size=99999x10', 400, 'cannot be 99999x10'],
  ['png?size=large', 400, 'like 1280x720'],
  ['png?frame=7', 400, 'no frame 7'],
  ['svg?view=Nowhere', 404, 'no view "Nowhere"'],
])('picture.%s is refused with its cause', async (query, status, cause) => {
  const response = await (await roomWithBall()).get(query);
  expect([response.status, (await response.json()).error.message]).toEqual([
    status,
    expect.stringContaining(cause),
  ]);
});

test("a picture's token learns nothing of the room but the picture", async () => {
  const { room, owner, get } = await roomWithBall();
  const etagNow = async () => (await get('png?size=9x9')).headers.get('etag');
  const before = await etagNow();
  await room.saveView({ name: 'Merger plans' });
  expect(await etagNow()).toBe(before);
  expect((await (await get('png?view=guess')).json()).error.message).toBe('The room has no view "guess".');
  expect((await (await get('png?frame=9')).json()).error.message).toBe('There is no frame 9.');
  const withLink = await get('png?view=guess', { authorization: `Bearer ${owner.secret}` });
  expect((await withLink.json()).error.message).toContain('Merger plans');
});

test('a drawing ends with its last caller, its room or its deadline', async () => {
  const { server, owner, get } = await roomWithBall();
  const { jobs } = server.context;
  const run = vi.spyOn(jobs, 'run');
  const huge = (signal?) => get('png?size=8192x8192', {}, signal);

  const caller = new AbortController();
  huge(caller.signal).catch(() => {});
  await expect.poll(() => run.mock.calls.length).toBe(1);
  caller.abort();
  await expect(run.mock.results[0].value).rejects.toMatchObject({ code: 'cancelled' });

  const [module, input, options] = run.mock.calls[0];
  const hurried = jobs.run(module, input, { ...options, signal: undefined, deadline: 1 });
  await expect(hurried).rejects.toMatchObject({ code: 'too-slow' });

  const answer = huge();
  await expect.poll(() => run.mock.calls.length).toBe(3);
  await deleteRoom(owner);
  expect((await (await answer).json()).error.code).toBe('no-room');
});

test('a class that asks at once shares one drawing, which outlasts the first who asked', async () => {
  const { server, id } = await roomWithBall();
  const run = vi.spyOn(server.context.jobs, 'run');
  const options = { format: 'png', width: 90, height: 60 };
  const { draw } = await new RoomPictures(server.context).plan(id, { options, draft: false, discreet: true });
  const callers = Array.from({ length: 20 }, () => new AbortController());
  const pictures = callers.map(({ signal }) => draw(signal));
  callers[0].abort();
  expect(new Set(await Promise.all(pictures)).size).toBe(1);
  expect(run).toHaveBeenCalledOnce();
});
