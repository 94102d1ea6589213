import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { encodeColumns } from '#shared/chunks/writing/encode-columns';
import { ERROR_STATUS } from '#shared/protocol/errors';
import { parseLink } from '#shared/protocol/link';
import type { RunningServer } from '../../server/index.ts';
import { ROOT } from '../support/manual.ts';
import { joinRoom, startTestServer, until } from '../support/server.ts';
import { documentAt, dumpFrame, launch, storedLayer } from '../support/ways.ts';

let server: RunningServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.close());

describe('the HTTP API', () => {
  it.each([
    ['PUT', 'layers/a.ply', 'ply\nformat tape 1.0\nend_header\n', 'unreadable'],
    ['PUT', 'layers/a', '', 'unreadable'],
    ['PUT', 'layers/a?columns=x', 'x,y,z\n1,2,3\n', 'invalid'],
    ['POST', 'layers/a/push', dumpFrame(0) + dumpFrame(1), 'unreadable'],
    ['POST', 'layers/a/style', '{"opacity": 2}', 'invalid'],
    ['POST', 'imports', '{"from": "elsewhere"}', 'invalid'],
    ['POST', 'live/a/hold', '{"sequence": 1}', 'not-found'],
    ['GET', 'live/a/frames/1', undefined, 'not-found'],
    ['DELETE', 'layers/a', undefined, 'not-found'],
  ])('answers a wrong %s %s with a code', async (method, path, body, code) => {
    const { links } = await server.createRoom();
    const { room, secret } = parseLink(links.edit);
    const response = await fetch(`${server.url}api/rooms/${room}/${path}`, {
      method,
      body,
      headers: { authorization: `Bearer ${secret}` },
    });
    expect([response.status, await response.json()]).toEqual([
      ERROR_STATUS[code],
      { error: { code, message: expect.any(String) } },
    ]);
    expect((await documentAt(links.view)).layers).toEqual({});
  });
});

describe('the examples', () => {
  it('stream a simulation that hears selections, and store its last frame on Ctrl-C', async () => {
    const { links } = await server.createRoom();
    const person = await joinRoom(links.edit, { name: 'Blue Heron' });
    const script = launch(process.execPath, [join(ROOT, 'examples/n-body.mjs'), links.edit]);
    await until(person, () => person.notices[0]?.newest > person.notices[0]?.oldest + 2);
    const ids = await person.writeBlob(encodeColumns([{ kind: 'number', values: Uint32Array.of(3, 4) }]));
    const author = { viewer: person.self.id, name: person.self.name, colour: person.self.colour };
    await person.edit([
      {
        type: 'put',
        collection: 'selections',
        id: 'mine',
        value: { author, layer: 'stars', ids, count: 2, effect: 'highlight' },
      },
    ]);
    await script.says('stdout', /Blue Heron kicked 2 stars/);
    script.child.kill('SIGINT');
    expect((await script.ended).code).toBe(0);
    const frame = await (await storedLayer(links.view, 'stars')).frame(0);
    expect([frame.count, frame.time > 0.05]).toEqual([1200, true]);
  });
});
