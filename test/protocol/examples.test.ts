import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { encodeColumns } from '#shared/chunks/codec';
import { ERROR_STATUS } from '#shared/protocol/errors';
import { parseLink } from '#shared/protocol/link';
import type { RunningServer } from '../../server/index.ts';
import { ROOT, reader, snippetsOf } from '../support/docs-reader.ts';
import { joinRoom, startTestServer, until } from '../support/server.ts';
import { documentAt, dumpFrame, launch, storedLayer } from '../support/ways.ts';

let server: RunningServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.close());

describe('the snippets', () => {
  it('of the SDK page run', async () => {
    const { run, layerNames } = await reader(server);
    const [, made] = await Promise.all(
      snippetsOf('sdk.md', 'js').map((code) => run(process.execPath, '--input-type=module', '-e', code)),
    );
    expect(await layerNames()).toEqual(['wave']);
    expect(await storedLayer(made.split(' ')[0], 'water')).toMatchObject({ frameCount: 3 });
  });

  it('of the HTTP page run', async () => {
    const { shell, layerNames, cwd, links } = await reader(server);
    await shell(snippetsOf('http.md', 'sh'));
    await expect.poll(layerNames).toEqual(['protein', 'run.dump']);
    expect((await documentAt(links.view)).styles.protein).toEqual({ opacity: 0.5 });
    expect(readFileSync(join(cwd, 'room.png'), 'latin1')).toMatch(/^.PNG/);
  });

  it('of the command line page run', async () => {
    const { shell, layerNames, cwd } = await reader(server);
    await shell(snippetsOf('cli.md', 'sh'));
    expect(await layerNames()).toEqual(['protein.pdb', 'run']);
    expect(readdirSync(join(cwd, 'movie'))).toHaveLength(3);
    expect(readFileSync(join(cwd, 'lesson.svg'), 'utf8')).toContain('<circle');
  });
});

describe('the HTTP API', () => {
  it('has its statuses in the docs', () => {
    const rows = [...readFileSync(join(ROOT, 'docs/http.md'), 'utf8').matchAll(/^\| (\d{3}) \| ([^|]+)\|/gm)];
    const listed = rows.flatMap(([, status, codes]) =>
      codes.match(/[\w-]+/g).map((code) => [code, Number(status)]),
    );
    expect(ERROR_STATUS).toMatchObject(Object.fromEntries(listed));
  });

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
