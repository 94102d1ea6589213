import { cpSync, readdirSync } from 'node:fs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createRoom, request } from '#shared/sync/api';
import { fetchBlob, postBlob } from '#shared/sync/blobs';
import { uploadFiles } from '#shared/sync/upload';
import { startNode } from '../support/cluster/nodes.ts';
import { TELLTALE } from '../support/cluster/password.ts';
import { query } from '../support/cluster/postgres.ts';
import { allOrNone, type Servers, startServers } from '../support/cluster/servers.ts';
import { freePort } from '../support/daemon.ts';
import { joinRoom, serverForTest, temporaryDirectory } from '../support/server.ts';
import { ballroom, dumpFrame, launch, pointsOf, storedLayer } from '../support/ways.ts';

let servers: Servers;

beforeAll(async () => {
  servers = await startServers();
});
afterAll(() => servers?.stop());

const wrongPassword = (url: string) => url.replace('open@', 'shut@');
const wrongPort = async (url: string) => url.replace(/1:\d+/, `1:${await freePort()}`);

test.each([
  ['database', 'password', wrongPassword, 'password authentication failed'],
  ['database', 'port', wrongPort, 'ECONNREFUSED'],
  ['database', 'name', (url) => `${url}_not`, 'does not exist'],
  [
    'database',
    'encoding',
    () => servers.postgres.createDatabase('encoding LATIN1 template template0'),
    'UTF8',
  ],
  ['redis', 'password', wrongPassword, 'WRONGPASS'],
  ['redis', 'port', wrongPort, 'ECONNREFUSED'],
  ['redis', 'number', (url) => `${url}/99`, 'out of range'],
  ['blobs', 'secret', wrongPassword, 'SignatureDoesNotMatch'],
  ['blobs', 'port', wrongPort, 'ECONNREFUSED'],
])(
  '--%s with the wrong %s stops the start with one line, and no password',
  async (option, _what, spoil, cause) => {
    const options = await servers.options();
    options[option] = await spoil(options[option]);
    const words = Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);
    const { code, stdout, stderr } = await ballroom(['serve', '--port', '0', ...words]).ended;
    expect([code, stdout]).toEqual([1, '']);
    expect(stderr).toMatch(new RegExp(`^ballroom: --${option} cannot be used: .*${cause}.*\n$`));
    expect(stderr).not.toContain(TELLTALE);
  },
);

test('nodes that start together on a shared directory have one key and the same blobs', async () => {
  const options = { ...(await servers.options()), blobs: temporaryDirectory() };
  const nodes = await allOrNone([1, 2].map(() => startNode(options)));
  onTestFinished(async () => void (await Promise.all(nodes.map((node) => node.stop()))));
  const { id, secrets } = await createRoom({ ...nodes[0].link, base: nodes[1].base }, { name: 'Room' });
  const [here, there] = nodes.map(({ base }) => ({ base, room: id, secret: secrets.edit }));
  const hash = await postBlob(here, Uint8Array.of(1, 2, 3));
  expect([...(await fetchBlob(there, hash))]).toEqual([1, 2, 3]);
  expect(readdirSync(`${options.blobs}/${id}`)).toEqual([hash]);
  await expect(request(nodes[0].link, 'backup')).rejects.toThrow("its own server's tools");
});

test("a node whose blobs are not the others' refuses to start, until the database forgets where they were", async () => {
  const options = await servers.options();
  await serverForTest(options);
  for (const blobs of [temporaryDirectory(), servers.seaweed.urlOf('elsewhere')]) {
    await expect(serverForTest({ ...options, blobs })).rejects.toThrow(
      "not where this database's blobs are kept",
    );
  }
  await query(options.database, "delete from secrets where name = 'blobs'");
  await serverForTest({ ...options, blobs: temporaryDirectory() });
});

test('a dump of a running cluster and a later copy of its blobs bring back its rooms and links', async () => {
  const options = { ...(await servers.options()), blobs: temporaryDirectory() };
  const running = await serverForTest(options);
  const { links } = await running.createRoom();
  await uploadFiles(await joinRoom(links.edit), [new File([dumpFrame(7, 1)], 'still.lammpstrj')]);

  const copy = { ...(await servers.options()), blobs: temporaryDirectory() };
  const dump = `${temporaryDirectory()}/ballroom.dump`;
  expect(await launch('pg_dump', ['-Fc', '-f', dump, options.database]).ended).toMatchObject({ code: 0 });
  cpSync(options.blobs, copy.blobs, { recursive: true });
  expect(await launch('pg_restore', ['-d', copy.database, dump]).ended).toMatchObject({ code: 0 });
  const link = links.view.replace(running.url, (await serverForTest(copy)).url);
  expect(await pointsOf(await storedLayer(link, 'still.lammpstrj'))).toEqual([[0, 0, 7]]);
});
