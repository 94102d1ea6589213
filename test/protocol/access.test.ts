import { once } from 'node:events';
import { statSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { formatLink, parseLink, roleOfSecret } from '#shared/protocol/link';
import { encodeMotion, toMotion } from '#shared/protocol/motion';
import { COLLECTIONS } from '#shared/room/records';
import { createRoom, deleteRoom, listRooms, readRoomInfo, replaceLink } from '#shared/sync/api';
import { createApp } from '../../server/http/app.ts';
import type { RunningServer } from '../../server/index.ts';
import { helloFor, joinRaw, openRawSocket, PROFILE } from '../support/raw-socket.ts';
import { addLayer, patch, remove, settings } from '../support/records.ts';
import {
  joinRoom,
  nextEvent,
  serverForTest,
  startTestServer,
  temporaryDirectory,
} from '../support/server.ts';
import { startRequest } from '../support/slow-request.ts';

const VIEWERS = ['owner', 'edit', 'comment', 'view'];
const EDITORS = ['owner', 'edit'];
const COMMENTS = ['notes', 'replies', 'measurements'];
const HOLDERS = ['none', 'wrong', 'foreign', 'replaced', 'server', 'pictures', ...VIEWERS.toReversed()];

/** Every route, with the holders that it lets in. */
const ROUTES: Record<string, string[]> = {
  'GET /health': HOLDERS,
  'GET /ready': HOLDERS,
  'GET /metrics': ['server'],
  'GET /backup': ['server'],
  'GET /rooms': ['server'],
  'POST /rooms': ['server'],
  'GET /rooms/:room': VIEWERS,
  'DELETE /rooms/:room': ['owner'],
  'GET /rooms/:room/document': VIEWERS,
  'POST /rooms/:room/links/:name': ['owner'],
  'GET /rooms/:room/blobs/:hash': VIEWERS,
  'POST /rooms/:room/blobs': EDITORS,
  'PUT /rooms/:room/drafts/:id': EDITORS,
  'DELETE /rooms/:room/drafts/:id': EDITORS,
  'GET /rooms/:room/picture.png': [...VIEWERS, 'pictures'],
  'GET /rooms/:room/picture.svg': [...VIEWERS, 'pictures'],
  'GET /rooms/:room/export': VIEWERS,
  'GET /rooms/:room/export.html': VIEWERS,
  'POST /rooms/:room/imports': EDITORS,
  'POST /rooms/:room/imports/discard': EDITORS,
  'DELETE /rooms/:room/imports/:layer': EDITORS,
  'PUT /rooms/:room/layers/:name': EDITORS,
  'DELETE /rooms/:room/layers/:name': EDITORS,
  'POST /rooms/:room/layers/:name/push': EDITORS,
  'POST /rooms/:room/layers/:name/append': EDITORS,
  'POST /rooms/:room/layers/:name/flush': EDITORS,
  'POST /rooms/:room/layers/:name/style': EDITORS,
  'POST /rooms/:room/layers/:name/check-queries': EDITORS,
  'POST /rooms/:room/layers/:name/selection': EDITORS,
  ...Object.fromEntries(
    ['GET', 'POST'].flatMap((method) =>
      ['layers/:name', 'selections/:selection'].flatMap((path) =>
        ['count', 'rows', 'balls.csv', 'balls.json'].map((answer) => [
          `${method} /rooms/:room/${path}/${answer}`,
          VIEWERS,
        ]),
      ),
    ),
  ),
  ...Object.fromEntries(
    ['distribution', 'makeup', 'section', 'series'].map((topic) => [
      `POST /rooms/:room/layers/:name/${topic}`,
      VIEWERS,
    ]),
  ),
  'POST /rooms/:room/layers/:name/place': EDITORS,
  'POST /rooms/:room/edits': EDITORS,
  'POST /rooms/:room/notes': [...EDITORS, 'comment'],
  'POST /rooms/:room/views': EDITORS,
  'POST /rooms/:room/start-camera': EDITORS,
  'GET /rooms/:room/events': VIEWERS,
  'GET /rooms/:room/layers/:name/check': EDITORS,
  'GET /rooms/:room/live/:layer/frames': VIEWERS,
  'GET /rooms/:room/live/:layer/frames/:sequence': VIEWERS,
  'POST /rooms/:room/live/:layer/hold': EDITORS,
  'DELETE /rooms/:room/live/:layer': EDITORS,
};

let server: RunningServer;
let log = '';
const secretsUsed = new Set<string>();

beforeAll(async () => {
  const write = (line: string) => {
    log += line;
  };
  server = await startTestServer({
    logLevel: 'trace',
    logStream: { write },
    allowOrigins: ['https://course.example'],
  });
});
afterAll(() => server.close());

/** A room whose owner link has been replaced once, and a secret for each kind of holder. */
async function roomWithHolders() {
  const [room, other] = [
    await createRoom(server.link, { name: 'A' }),
    await createRoom(server.link, { name: 'B' }),
  ];
  const replaced = room.secrets.owner;
  const { secrets } = await replaceLink({ base: server.url, room: room.id, secret: replaced }, 'owner');
  const strangers = {
    wrong: `o${'A'.repeat(22)}`,
    foreign: other.secrets.owner,
    replaced,
    server: server.link.secret,
  };
  const holders = { ...strangers, ...secrets };
  for (const secret of Object.values(holders)) secretsUsed.add(secret);
  return { id: room.id, holders };
}

function mountedRoutes({ stack }): string[] {
  return stack.flatMap(({ route, handle }) => {
    if (route) return Object.keys(route.methods).map((method) => `${method.toUpperCase()} ${route.path}`);
    return handle.stack ? mountedRoutes(handle) : [];
  });
}

async function answerTo(path: string, headers: object) {
  const [response] = await once(get(server.url + path, { headers: { ...headers } }), 'response');
  return response.resume();
}

test('the table holds every route that is mounted', () => {
  const { router } = createApp({ context: server.context }, () => undefined, '/');
  expect(mountedRoutes(router).sort()).toEqual(Object.keys(ROUTES).sort());
});

test.each(Object.entries(ROUTES))('A1: %s lets in only %j', async (route, allowed) => {
  const { id, holders } = await roomWithHolders();
  const [method, path] = route.split(' ');
  // The size is one that the picture routes refuse after their guard, which spares the drawing.
  const address = `${server.url}api${path.replace(':room', id).replace(/:\w+/g, 'view')}?size=0`;
  for (const holder of HOLDERS) {
    const headers = holder === 'none' ? {} : { authorization: `Bearer ${holders[holder]}` };
    const response = await fetch(address, { method, headers });
    // A stream of events has no end.
    const body = response.ok ? await response.body?.cancel() : await response.text();
    expect([holder, ![401, 403].includes(response.status)]).toEqual([holder, allowed.includes(holder)]);
    expect(response.status, body).toBeLessThan(500);
  }
});

test('A1, C1: the socket lets in only the four links, and takes nothing before a welcome', async () => {
  const { id, holders } = await roomWithHolders();
  const link = formatLink({ base: server.url, room: id, secret: holders.owner });
  for (const holder of HOLDERS) {
    const raw = await openRawSocket(link);
    raw.send(helloFor(link, { secret: holders[holder] ?? '' }));
    const expected = VIEWERS.includes(holder) ? { role: holder } : { code: 'unauthorised' };
    expect(await raw.next('welcome', 'error')).toMatchObject(expected);
  }
  for (const message of [
    { type: 'edit', n: 1, changes: [settings({ up: 'z' })] },
    { type: 'profile', profile: PROFILE },
    { type: 'beat' },
    encodeMotion(toMotion({ camera: DEFAULT_CAMERA, aspect: 1, pointer: null }, 0)),
  ]) {
    const raw = await openRawSocket(link);
    raw.send(message);
    await raw.closed;
    expect(raw.heard).toMatchObject([{ type: 'error', code: 'unauthorised' }]);
  }
});

test('R1: a view link changes nothing, a comment link only comments, and only the owner renames', async () => {
  const { links } = await server.createRoom();
  const changes: [object, string[]][] = [
    [settings({ name: 'Renamed' }), ['owner']],
    [settings({ playback: { frame: 1, rate: 1, at: 1, loop: false } }), EDITORS],
    [settings({ presenter: null }), EDITORS],
    [patch('layers', 'one', { spin: { rate: [0, 1, 0], at: 1 } }), EDITORS],
    ...COLLECTIONS.map((name) => [
      remove(name, 'other'),
      COMMENTS.includes(name) ? [...EDITORS, 'comment'] : EDITORS,
    ]),
  ];
  await addLayer(await joinRoom(links.edit), 'one');
  for (const role of VIEWERS.toReversed()) {
    const client = await joinRoom(links[role]);
    const outcomes = changes.map(([change]) =>
      client.edit([change]).then(
        () => 'stored',
        ({ code }) => code,
      ),
    );
    expect(await Promise.all(outcomes)).toEqual(
      changes.map(([, roles]) => (roles.includes(role) ? 'stored' : 'forbidden')),
    );
  }
});

test('A2: a link tells of its own secret and the weaker ones, and only the pictures token goes in an address', async () => {
  const { id, links } = await server.createRoom();
  for (const [index, role] of VIEWERS.entries()) {
    const link = parseLink(links[role]);
    const { secrets } = await readRoomInfo(link);
    const statusWith = async (path: string, token: string) =>
      (await fetch(`${server.url}api/rooms/${id}/${path}?size=0&token=${token}`)).status;
    expect([roleOfSecret(link.secret), Object.keys(secrets)]).toEqual([
      role,
      [...VIEWERS.slice(index), 'pictures'],
    ]);
    expect(await statusWith('picture.png', link.secret)).toBe(401);
    expect(await statusWith('picture.png', secrets.pictures)).toBe(400);
    expect(await statusWith('document', secrets.pictures)).toBe(401);
    secretsUsed.add(link.secret).add(secrets.pictures);
  }
});

test('A3: replacing a link disconnects its holders at once, and nobody else', async () => {
  const { links } = await server.createRoom();
  const [editor, viewer, deafToIt] = [
    await joinRoom(links.edit),
    await joinRoom(links.view),
    await joinRaw(links.view),
  ];
  const [told, before] = [nextEvent(viewer, 'error'), await readRoomInfo(viewer.link)];
  const { secrets } = await replaceLink(parseLink(links.owner), 'view');

  expect([(await told).code, viewer.status]).toEqual(['link-replaced', 'closed']);
  await deafToIt.closed;
  await editor.edit([settings({ up: 'z' })]);
  expect(secrets.pictures).not.toBe(before.secrets.pictures);
  expect((await joinRoom({ ...viewer.link, secret: secrets.view })).document.settings.up).toBe('z');
});

test.each([
  ['edit', 'layers/slow/append'],
  ['comment', 'notes'],
  ['view', 'layers/slow/balls.csv'],
])('A3: a body that is still arriving is cut off when its %s link is replaced', async (role, path) => {
  const { links } = await server.createRoom();
  const { request, failure } = await startRequest(links[role], path);
  request.write(' ');
  await joinRoom(links.view);
  await replaceLink(parseLink(links.owner), role);

  expect(await failure).toMatchObject({ code: 'ECONNRESET' });
});

test('A4: deleting a room disconnects everyone and removes its blobs', async () => {
  const { id, links } = await server.createRoom();
  const editor = await joinRoom(links.edit);
  await addLayer(editor, 'one');
  const told = nextEvent(editor, 'error');
  await deleteRoom(parseLink(links.owner));

  expect([(await told).code, editor.status]).toEqual(['no-room', 'closed']);
  await expect(joinRoom(links.owner)).rejects.toMatchObject({ code: 'no-room' });
  expect(await server.context.blobs.size(id)).toBe(0);
  expect((await listRooms(server.link)).map((room) => room.id)).not.toContain(id);
});

test('A5: foreign hosts and origins are refused, over HTTP and on the socket', async () => {
  const { links } = await server.createRoom();
  const authorization = `Bearer ${server.link.secret}`;
  const cases: [Record<string, string>, boolean][] = [
    [{ host: 'rebound.example' }, false],
    [{ host: 'localhost.rebound.example', origin: 'http://localhost.rebound.example' }, false],
    [{ origin: 'https://stranger.example' }, false],
    [{ origin: 'http://127.0.0.1:1' }, false],
    [{ origin: 'null' }, false],
    [{ host: 'localhost:9000', origin: 'http://localhost:9000' }, true],
    [{ host: '192.168.1.20:7420', origin: 'http://192.168.1.20:7420' }, true],
    [{ host: '[::1]:7420' }, true],
    [{ origin: 'https://course.example' }, true],
  ];
  for (const [headers, welcome] of cases) {
    const response = await answerTo('api/rooms', { authorization, ...headers });
    const opens = await openRawSocket(links.view, headers).then(
      () => true,
      () => false,
    );
    expect([headers, response.statusCode, opens]).toEqual([headers, welcome ? 200 : 403, welcome]);
    expect(response.headers['access-control-allow-origin']).toBe(welcome ? headers.origin : undefined);
  }
  expect((await answerTo('api/health', { host: 'balancer.example' })).statusCode).toBe(200);
});

test('the page allows nothing inline or foreign, yet can be framed and served over plain http', async () => {
  const { headers, status } = await fetch(server.url);
  const policy = headers.get('content-security-policy');

  expect([status, headers.get('referrer-policy')]).toEqual([200, 'no-referrer']);
  expect(policy).toContain("default-src 'self'");
  expect(policy).not.toMatch(/unsafe|upgrade-insecure|frame-ancestors/);
  expect(
    ['x-frame-options', 'strict-transport-security', 'set-cookie'].filter((name) => headers.has(name)),
  ).toEqual([]);
});

test('the data is readable by its owner alone', async () => {
  const data = join(temporaryDirectory(), 'data');
  const { id, links } = await (await serverForTest({ data })).createRoom();
  const manifest = await addLayer(await joinRoom(links.edit), 'one');

  for (const path of ['', 'ballroom.db', 'ballroom.db-wal', 'blobs', `blobs/${id}/${manifest}`]) {
    expect(statSync(join(data, path)).mode & 0o077).toBe(0);
  }
});

test('the log is lines of JSON, and holds no secret that was used above', async () => {
  const { id, holders } = await roomWithHolders();
  await fetch(`${server.url}api/rooms/${id}/${holders.owner}?key=${holders.edit}`);

  expect(
    log
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).msg),
  ).toContain('link replaced');
  expect([...secretsUsed].filter((secret) => log.includes(secret))).toEqual([]);
});
