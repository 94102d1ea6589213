import { once } from 'node:events';
import {
  appendFileSync,
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { parseLink } from '#shared/protocol/link';
import { layerNamed } from '#shared/room/layer-names';
import { runImport } from '#shared/sync/imports';
import type { RunningServer } from '../../server/index.ts';
import { joinRoom, startTestServer, temporaryDirectory } from '../support/server.ts';
import { writeCif } from '../support/text-writers.ts';
import { ballroom, documentAt, dumpFrame, pointsOf, storedLayer } from '../support/ways.ts';

const TABLE = 'a,b,c,d\n1,2,3,4\n5,6,7,8\n';
const ONE_LINE = /^ballroom: [^\n]+\n$/;

/** A folder with some files and a data directory, in which to run commands. */
function workplace(files: Record<string, string> = {}) {
  const cwd = temporaryDirectory();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  const settings = {
    BALLROOM_DATA: join(cwd, 'data'),
    BALLROOM_PORT: '0',
    BALLROOM_NO_OPEN: '1',
    BALLROOM_LAN: '0',
  };
  const start = (words: string[], env = {}) => ballroom(words, { cwd, env: { ...settings, ...env } });
  return {
    path: (name: string) => join(cwd, name),
    start,
    run: (words: string[], env = {}) => start(words, env).ended,
  };
}

it("takes a table's header and a workbook's sheet, on the command line and over HTTP", async () => {
  const server = await startTestServer();
  onTestFinished(() => server.close());
  const { links } = await server.createRoom();
  const table = '7,5,9\n1,2,3\n4,5,6\n';
  const workbook = join(import.meta.dirname, '../fixtures/tables/workbook.xlsx');
  const { run } = workplace({ 'a.csv': table });
  const [info, selected, pushed, missing] = await Promise.all([
    run(['info', 'a.csv', '--header', '1', '--json']),
    run(['select', 'a.csv', '--header', '1', '--where', 'x > 2']),
    run(['push', 'a.csv', links.edit, '--header', '1', '--json']),
    run(['push', workbook, links.edit, '--sheet', 'Sales']),
  ]);
  expect([JSON.parse(info.stdout).balls, JSON.parse(pushed.stdout).balls]).toEqual([2, 2]);
  expect(selected.stdout.trim().split(/\r?\n/)).toEqual(['row,7,5,9', '1,4,5,6']);
  expect(missing.stderr).toContain('there is no sheet "Sales"');
  const { room, secret } = parseLink(links.edit);
  for (const [method, path] of [
    ['PUT', 'b.csv'],
    ['POST', 'c.csv/push'],
  ]) {
    const response = await fetch(`${server.url}api/rooms/${room}/layers/${path}?header=1`, {
      method,
      body: table,
      headers: { authorization: `Bearer ${secret}` },
    });
    expect(await response.json()).toMatchObject({ balls: 2 });
  }
});

describe('a file on the web', () => {
  it('is fetched by the command line, by its address or as an entry of the PDB', async () => {
    const files = { '/my%20points.csv': TABLE, '/entries/1abc.cif': writeCif([[[1, 2, 3]]]) };
    const standIn = createServer(({ url }, response) =>
      response.writeHead(files[url] ? 200 : 404).end(files[url]),
    );
    onTestFinished(() => void standIn.close());
    await once(standIn.listen(0, '127.0.0.1'), 'listening');
    const base = `http://127.0.0.1:${(standIn.address() as AddressInfo).port}`;
    const { run, path } = workplace();
    const [table, entry, missing, drawn] = await Promise.all([
      run(['select', `${base}/my%20points.csv`, '--columns', 'd,c', '--where', 'a > 1']),
      run(['info', 'pdb:1ABC', '--json'], { BALLROOM_PDB_URL: `${base}/entries` }),
      run(['info', `${base}/other.csv?signature=secret`]),
      run(['render', `${base}/my%20points.csv`, '--up', 'y', '--size', '64x64', '-o', 'a.png']),
    ]);
    expect(table.stdout.trim().split(/\r?\n/)).toEqual(['row,d,c,a,b', '1,8,7,5,6']);
    expect(JSON.parse(entry.stdout)).toMatchObject({ file: '1abc.cif', mean: [1, 2, 3] });
    expect(missing.stderr).toMatch(/^ballroom: other\.csv: 127\.0\.0\.1:\d+ answered 404 Not Found\n$/);
    expect([drawn.code, existsSync(path('a.png'))]).toEqual([0, true]);
  });
});

describe('ballroom FILE', () => {
  it('prints links, takes files from a second command, and returns to its room after kill -9', async () => {
    const { start, run, path } = workplace({ 'a.csv': TABLE, 'b.dump': dumpFrame(0) });
    const first = start(['a.csv', '--columns', 'd,c,b', '--json']);
    const { url, links } = await first.ready();
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
    expect(await pointsOf(await storedLayer(links.view, 'a.csv'))).toEqual([
      [4, 3, 2],
      [8, 7, 6],
    ]);
    await (await joinRoom(links.owner)).edit([{ type: 'settings', fields: { name: 'Mine \u001b[31m' } }]);

    const [second, lan] = await Promise.all([run(['b.dump', '--json']), run(['b.dump', '--lan'])]);
    expect(second.code).toBe(0);
    expect(JSON.parse(second.stdout).url).toBe(url);
    expect(await storedLayer(JSON.parse(second.stdout).links.view, 'b.dump')).toMatchObject({
      frameCount: 1,
    });
    expect(lan).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^ballroom: .*already running.*without --lan.*\n$/),
    });

    first.child.kill('SIGKILL');
    await first.ended;
    const again = start(['a.csv', '--columns', 'd,c,b', '--json', '--port', new URL(url).port]);
    expect((await again.ready()).links).toEqual(links);
    writeFileSync(path('a.csv'), `${TABLE}9,9,9,9\n`);
    expect(JSON.parse((await run(['a.csv', '--columns', 'd,c,b', '--json'])).stdout).links.view).not.toBe(
      links.view,
    );
    again.child.kill('SIGTERM');
    expect((await again.ended).code).toBe(0);

    const listed = await run(['rooms']);
    expect(listed.stdout).toMatch(/^Mine \ufffd\[31m {2}[\d.]+ k?B/m);
    expect(listed.stdout).toContain(links.edit);
    expect((await run(['rooms', '--delete', 'b.dump'])).code).toBe(0);
    expect(
      JSON.parse((await run(['rooms', '--json'])).stdout)
        .map(({ name }) => name[0])
        .sort(),
    ).toEqual(['M', 'a']);
    expect(readdirSync(path('data/blobs'))).toHaveLength(2);
  });

  it('run again, mends what is damaged or replaced and keeps what people chose', async () => {
    const files = { 'a.csv': TABLE, 'b.dump': dumpFrame(1), 'c.dump': dumpFrame(2), 'd.dump': dumpFrame(3) };
    const { start, run, path } = workplace({ ...files, 'other.dump': dumpFrame(9) });
    const words = [...Object.keys(files), '--json'];
    const { links } = await start(words).ready();
    const owner = await joinRoom(links.owner);
    const idOf = (name) => layerNamed(owner.document, name);
    await runImport(owner, { from: 'source', layer: idOf('a.csv'), columns: ['d', 'c', 'b'] });
    await owner.edit([{ type: 'remove', collection: 'layers', id: idOf('b.dump') }]);
    await run(['push', 'other.dump', links.edit, '--name', 'c.dump']);
    for (const name of ['a.csv', 'd.dump']) {
      const { key } = (await (await storedLayer(links.view, name)).frame(0)).positions(0);
      writeFileSync(path(`data/blobs/${owner.link.room}/${key}`), 'damaged');
    }

    const again = await run(words);
    expect(JSON.parse(again.stdout).links).toEqual(links);
    expect(again.stderr).toMatch(
      /"a.csv" is damaged.*b.dump was deleted.*held other data.*"d.dump" is damaged/s,
    );
    const firstOf = async (name) => (await pointsOf(await storedLayer(links.view, name)))[0];
    const names = ['a.csv', 'b.dump', 'c.dump', 'c.dump (other data)', 'd.dump'];
    expect(await Promise.all(names.map(firstOf))).toEqual([
      [4, 3, 2],
      undefined,
      [0, 0, 2],
      [0, 0, 9],
      [0, 0, 3],
    ]);

    const [settled, fresh] = [await run(words), await run([...words, '--new'])];
    expect(settled.stderr).not.toMatch(/damaged|other data/);
    expect(await storedLayer(JSON.parse(fresh.stdout).links.view, 'b.dump')).toBeDefined();
  });

  it('run twice at once, gives both the same room, in which an export and a file keep all their layers', async () => {
    const { start, run, path } = workplace({
      'a.csv': TABLE,
      'b.dump': dumpFrame(1),
      'c.dump': dumpFrame(2),
    });
    const two = await start(['a.csv', 'b.dump', '--json']).ready();
    await run(['export', two.links.view, '-o', 'two.ballroom']);
    const words = ['two.ballroom', 'c.dump', '--json'];
    const [one, other] = await Promise.all([run(words), run(words)]);
    expect([one.code, other.code, other.stdout]).toEqual([0, 0, one.stdout]);
    const { links } = JSON.parse(one.stdout);
    const { layers } = await documentAt(links.view);
    expect(Object.values(layers).map(({ name }) => name)).toEqual(['a.csv', 'b.dump', 'c.dump']);

    rmSync(path(`data/blobs/${parseLink(links.view).room}/${Object.values(layers)[1].manifest}`));
    await run(words);
    expect((await documentAt(links.view)).layers).toEqual(layers);
    expect(await pointsOf(await storedLayer(links.view, 'b.dump'))).toHaveLength(2);

    // As after a restore from a backup.
    rmSync(path('data/opened'), { recursive: true });
    await run(words);
    expect((await documentAt(links.view)).layers).toEqual(layers);
  });

  it('fails in one line, and leaves no room, for a broken file, a missing one and a wrong option', async () => {
    const { run } = workplace({ 'good.csv': TABLE, 'bad.ply': 'ply\nformat tape 1.0\nend_header\n' });
    const failures = await Promise.all([
      run(['good.csv', 'bad.ply']),
      run(['no\u001b[2Jfile']),
      run(['--port', 'x']),
      run(['--prot']),
    ]);
    for (const { code, stdout } of failures) expect([code, stdout]).toEqual([1, '']);
    expect(failures[0].stderr).toMatch(/\nballroom: bad\.ply, [^\n]+\n$/);
    for (const { stderr } of failures.slice(1)) expect(stderr).toMatch(ONE_LINE);
    expect(failures[1].stderr).not.toContain('\u001b');
    expect((await run(['rooms', '--json'])).stdout).toBe('[]\n');
  });

  it('gives the links of a long trajectory at its first frames, and leaves nothing on Ctrl-C', async () => {
    const long = Array.from({ length: 200_000 }, (_, step) => dumpFrame(step, 1)).join('');
    const { start, run } = workplace({ 'long.dump': long });
    const opening = start(['long.dump', '--json']);
    const { notices } = await joinRoom((await opening.ready()).links.view);
    expect(notices).toMatchObject([{ kind: 'import', manifest: expect.any(String) }]);
    opening.child.kill('SIGINT');
    expect(await opening.ended).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('ballroom: Cancelled.'),
    });
    expect((await run(['rooms', '--json'])).stdout).toBe('[]\n');
  });

  it("prints a QR code with --lan, and keeps the key out of the browser's arguments", async () => {
    const { start, path } = workplace({
      'a.csv': TABLE,
      browser: '#!/bin/sh\necho "$1" > opened.part; mv opened.part opened\n',
    });
    chmodSync(path('browser'), 0o755);
    const words = ['a.csv', '--lan', '--host', '127.0.0.1', '--public-url', 'http://lan.test:8000'];
    const opening = start(words, { BALLROOM_NO_OPEN: '', BROWSER: path('browser') });
    const [, key] = await opening.says('stdout', /^Yours +http:\/\/lan\.test:8000\/\?room=\w+#key=(\S+)\n/);
    expect((await opening.says('stderr', /(.*\n){25,}Phones/))[0]).toContain('\u001b[47m');
    await expect.poll(() => existsSync(path('opened'))).toBe(true);
    const address = readFileSync(path('opened'), 'utf8').trim();
    expect(address).not.toContain(key);
    expect((await fetch(address, { redirect: 'manual' })).headers.get('location')).toContain(`#key=${key}`);
  });
});

it("serves without putting the server's key in a log, and ends on SIGTERM", async () => {
  const { start, run } = workplace();
  const serving = start(['serve']);
  await serving.says('stdout', /^http:.*\n/);
  const { home } = JSON.parse((await run(['--json'])).stdout).links;
  serving.child.kill('SIGTERM');
  const { code, stdout, stderr } = await serving.ended;
  expect(code).toBe(0);
  expect(stdout + stderr).not.toContain(home.split('#key=')[1]);
});

it("renders a file's frames as numbered pictures with one camera", async () => {
  const { run, path } = workplace({
    'run.xyz': [0, 1, 2, 3].map((step) => `2\n\nO 0 0 0\nN ${3 + step} 0 0\n`).join(''),
  });
  const words = ['render', 'run.xyz', '--size', '200x100', '--transparent', '-o'];
  const [movie, beyond, named] = await Promise.all([
    run([...words, 'movie/f.png', '--frames', '1:']),
    run([...words, 'f.png', '--frames', '9']),
    run([...words, 'f.jpg']),
  ]);
  expect(movie.stdout).toBe('movie/f-0001.png\nmovie/f-0002.png\nmovie/f-0003.png\n');
  const pictures = ['1', '2'].map((frame) => PNG.sync.read(readFileSync(path(`movie/f-000${frame}.png`))));
  const firstColumn = ({ data, width }) =>
    Math.min(
      ...[...Array(data.length / 4).keys()]
        .filter((at) => data[4 * at + 3] > 0 && data[4 * at] > data[4 * at + 2] + 80 && at >= 45 * width)
        .map((at) => at % width),
    );
  expect(pictures.map(({ width, height }) => [width, height])).toEqual([
    [200, 100],
    [200, 100],
  ]);
  expect(pictures[0].data.equals(pictures[1].data)).toBe(false);
  expect(firstColumn(pictures[1])).toBe(firstColumn(pictures[0]));
  expect(beyond.stderr).toMatch(/no frame 9/);
  expect(named.stderr).toMatch(ONE_LINE);
});

it("draws a run's first frame as its room does, and not as a crystal", async () => {
  const frame = '2\nLattice="5 0 0 0 5 0 0 0 5"\nC 0 0 0\nO 7 2 2\n';
  const { run, path } = workplace({ 'run.xyz': frame + frame });
  await Promise.all([
    run(['render', 'run.xyz', '-o', 'file.svg']),
    run(['export', 'run.xyz', '-o', 'room.ballroom']),
  ]);
  await run(['render', 'room.ballroom', '-o', 'room.svg']);
  expect(readFileSync(path('file.svg'), 'utf8')).toBe(readFileSync(path('room.svg'), 'utf8'));
});

it('says that an export was cancelled on Ctrl-C, and leaves no file', async () => {
  const stalling = createServer((_, response) => void response.write('part'));
  onTestFinished(() => void stalling.close());
  await once(stalling.listen(0, '127.0.0.1'), 'listening');
  const link = `http://127.0.0.1:${(stalling.address() as AddressInfo).port}/?room=${'a'.repeat(16)}#key=v${'a'.repeat(32)}`;
  const { start, path } = workplace();
  const exporting = start(['export', link, '-o', 'a.ballroom']);
  await expect.poll(() => existsSync(path('a.ballroom.partial')), { timeout: 20_000 }).toBe(true);
  exporting.child.kill('SIGINT');
  expect(await exporting.ended).toMatchObject({ code: 1, stderr: 'ballroom: Cancelled.\n' });
  expect(['a.ballroom', 'a.ballroom.partial'].map(path).filter(existsSync)).toEqual([]);
});

describe('with a link', () => {
  let server: RunningServer;
  beforeAll(async () => {
    server = await startTestServer();
  });
  afterAll(() => server.close());
  const framesOf = async (link, name) => (await storedLayer(link, name))?.frameCount;

  it('pushes a file and then a pipe in its place, exports the room, and draws both alike', async () => {
    const { links } = await server.createRoom();
    const { start, run, path } = workplace({ 'a.csv': TABLE });
    const [pushed, refused] = await Promise.all([
      run(['push', 'a.csv', links.edit]),
      run(['push', 'a.csv', links.view]),
    ]);
    expect(pushed).toMatchObject({ code: 0, stderr: expect.stringContaining('a.csv: 2 rows') });
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/^ballroom: A view link.*\n$/) });
    const piped = start(['push', '-', '--name', 'a.csv'], { BALLROOM_LINK: links.edit });
    piped.child.stdin.end(dumpFrame(0) + dumpFrame(1));
    expect((await piped.ended).code).toBe(0);
    expect(Object.keys((await documentAt(links.view)).layers)).toHaveLength(1);
    expect(await framesOf(links.view, 'a.csv')).toBe(2);

    await Promise.all([
      run(['export', links.view, '-o', 'room.ballroom']),
      run(['render', links.view, '-o', 'link.svg']),
    ]);
    const [opened] = await Promise.all([
      start(['room.ballroom', '--json']).ready(),
      run(['render', 'room.ballroom', '-o', 'file.svg']),
    ]);
    expect(await documentAt(opened.links.view)).toEqual(await documentAt(links.view));
    expect(readFileSync(path('link.svg'), 'utf8')).toContain('<circle');
    expect(readFileSync(path('file.svg'), 'utf8')).toBe(readFileSync(path('link.svg'), 'utf8'));
  });

  it('waits for a layer that is still being read', async () => {
    const { id, links } = await server.createRoom();
    const { rooms } = server.context;
    const { run } = workplace({ 'a.csv': TABLE });
    await run(['push', 'a.csv', links.edit]);
    const [[layer, value]] = Object.entries((await rooms.document(id)).layers);
    await rooms.commit(id, [{ type: 'remove', collection: 'layers', id: layer }]);
    await rooms.publishNotice(id, {
      kind: 'import',
      layer,
      name: 'a',
      manifest: null,
      progress: 0,
      error: null,
    });
    const { counters } = server.context;
    await expect.poll(() => counters.connections).toBe(0);
    const selecting = run(['select', links.view, '--where', 'all', '--count']);
    const measuring = run(['measure', links.view, '--at', 'all', '--at', 'all']);
    await expect.poll(() => counters.connections, { timeout: 20_000 }).toBe(2);
    await run(['--version']);
    await rooms.commit(id, [{ type: 'put', collection: 'layers', id: layer, value }]);
    expect(await selecting).toMatchObject({ code: 0, stdout: '2\n' });
    expect(await measuring).toMatchObject({ code: 0, stdout: expect.stringContaining('\n0,,0,') });
  });

  it('follows a growing dump by reading only what is new, and starts again when it is rewritten', async () => {
    const { links } = await server.createRoom();
    const frame = (step) => dumpFrame(step, 500);
    const { start, path } = workplace({ 'run.dump': frame(0) + frame(1) + frame(2).slice(0, -3) });
    const watching = start(['push', 'run.dump', links.edit, '--watch']);
    await expect.poll(() => framesOf(links.view, 'run.dump')).toBe(2);

    // A reader that went back to the start would stumble over this.
    writeFileSync(path('run.dump'), 'RUBBISH', { flag: 'r+' });
    appendFileSync(path('run.dump'), frame(2).slice(-3) + frame(3));
    await expect.poll(() => framesOf(links.view, 'run.dump')).toBe(4);
    expect((await pointsOf(await storedLayer(links.view, 'run.dump'), 2)).at(-1)[2]).toBe(2);
    expect((await documentAt(links.view)).settings.playback.frame).toBe(3);

    writeFileSync(path('run.dump'), dumpFrame(7));
    await expect.poll(() => framesOf(links.view, 'run.dump')).toBe(1);
    watching.child.kill('SIGINT');
    expect((await watching.ended).code).toBe(0);
  });

  it('follows a growing table, and a pipe frame by frame', async () => {
    const { links } = await server.createRoom();
    const { start, path } = workplace({ 'a.csv': TABLE });
    start(['push', 'a.csv', links.edit, '--watch']);
    const piped = start(['push', '-', links.edit, '--watch']);
    piped.child.stdin.write(dumpFrame(0));
    const rows = async () => (await pointsOf(await storedLayer(links.view, 'a.csv'))).length;
    await expect.poll(rows).toBe(2);
    await expect.poll(() => framesOf(links.view, 'stdin')).toBe(1);

    appendFileSync(path('a.csv'), '9,9,9,9\n');
    piped.child.stdin.end(dumpFrame(1));
    await expect.poll(rows).toBe(3);
    expect((await piped.ended).code).toBe(0);
    expect(await framesOf(links.view, 'stdin')).toBe(2);
  });
});
