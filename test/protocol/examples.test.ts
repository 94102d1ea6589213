import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { encodeColumns } from '#shared/data/codec';
import { ERROR_STATUS } from '#shared/protocol/errors';
import { parseLink } from '#shared/protocol/link';
import { builtPath } from '../../server/dist.ts';
import type { RunningServer } from '../../server/index.ts';
import { joinRoom, startTestServer, temporaryDirectory, until } from '../support/server.ts';
import { documentAt, dumpFrame, launch, PYTHON, pointsOf, storedLayer } from '../support/ways.ts';

const ROOT = join(import.meta.dirname, '../..');
const PROTEIN = 'ATOM      1  N   ALA A   1       1.000   2.000   3.000  1.00  0.00           N\n';

let server: RunningServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.close());

function snippetsOf(page: string, language: string): string[] {
  const text = readFileSync(join(ROOT, 'docs', page), 'utf8');
  return [...text.matchAll(/^```(\w+)\n(.*?)^```$/gms)]
    .filter(([, tag]) => tag === language)
    .map(([, , code]) => code);
}

/** A reader's folder, with Ballroom installed, the files that the docs name, and the links of a new room. */
async function reader() {
  const { links } = await server.createRoom();
  const cwd = temporaryDirectory();
  writeFileSync(join(cwd, 'protein.pdb'), PROTEIN);
  writeFileSync(join(cwd, 'run.dump'), [0, 1, 2].map((step) => dumpFrame(step)).join(''));
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/ballroom'));
  const env = {
    EDIT_LINK: links.edit,
    VIEW_LINK: links.view,
    HOME_LINK: server.homeLink,
    BALLROOM_DATA: join(cwd, 'data'),
    no_proxy: '127.0.0.1',
  };
  async function run(program: string, ...words: string[]): Promise<string> {
    const { code, stdout, stderr } = await launch(program, words, { cwd, env }).ended;
    expect(code, stderr).toBe(0);
    return stdout;
  }
  const shell = (snippets: string[]) =>
    run(
      'bash',
      '-ec',
      [`ballroom() { "${process.execPath}" "${builtPath('server/cli/main.js')}" "$@"; }`, ...snippets].join(
        '\n',
      ),
    );
  const layerNames = async () =>
    Object.values((await documentAt(links.view)).layers)
      .map(({ name }) => name)
      .sort();
  return { links, cwd, run, shell, layerNames };
}

describe('the snippets', () => {
  it('of the SDK page run', async () => {
    const { run, layerNames } = await reader();
    const [, made] = await Promise.all(
      snippetsOf('sdk.md', 'js').map((code) => run(process.execPath, '--input-type=module', '-e', code)),
    );
    expect(await layerNames()).toEqual(['wave']);
    expect(await storedLayer(made.split(' ')[0], 'water')).toMatchObject({ frameCount: 3 });
  });

  it('of the HTTP page run', async () => {
    const { run, shell, layerNames, cwd, links } = await reader();
    await Promise.all([
      shell(snippetsOf('http.md', 'sh')),
      run(PYTHON, '-c', ...snippetsOf('http.md', 'python')),
    ]);
    await expect.poll(layerNames).toEqual(['cloud', 'protein', 'run.dump']);
    expect(await pointsOf(await storedLayer(links.view, 'cloud'))).toHaveLength(10_000);
    expect((await documentAt(links.view)).styles.protein).toEqual({ opacity: 0.5 });
    expect(readFileSync(join(cwd, 'room.png'), 'latin1')).toMatch(/^.PNG/);
  });

  it('of the command line page run', async () => {
    const { shell, layerNames, cwd } = await reader();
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
    ['PUT', 'layers/a?columns=x,y', 'x,y,z\n1,2,3\n', 'invalid'],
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

  it('stream scans from Python, and build a map', async () => {
    const { run, links } = await reader();
    await run(PYTHON, join(ROOT, 'examples/lidar.py'), links.edit, '5');
    const [scan, map] = await Promise.all(
      ['scan', 'map'].map(async (name) => (await storedLayer(links.view, name)).frame(0)),
    );
    expect(scan.columns).toMatchObject([{ name: 'intensity' }]);
    expect(map.count / scan.count).toBeCloseTo(5 / 17, 1);
  });
});
