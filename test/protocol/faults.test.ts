import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { referencedBlobs } from '#shared/chunks/blob-tree';
import { openDataset } from '#shared/chunks/open-dataset';
import { seededRandom } from '#shared/data/random';
import { createRoom, linksOf } from '#shared/sync/api';
import { uploadFiles } from '#shared/sync/upload';
import { noteBy, patch, put } from '../support/records.ts';
import { checkLog } from '../support/room-log.ts';
import { joinRoom, serverForTest, temporaryDirectory, until } from '../support/server.ts';
import { startServerProcess } from '../support/server-process.ts';
import { openTunnel } from '../support/tunnel.ts';

const KILLS = Number(process.env.KILLS ?? 20);
const FRAMES = 6;
const ATOMS = 200;

function trajectory(seed: number): File {
  const random = seededRandom(seed);
  const frame = () =>
    `${ATOMS}\n\n${Array.from({ length: ATOMS }, () => `C ${random()} ${random()} ${random()}\n`).join('')}`;
  return new File(Array.from({ length: FRAMES }, frame), `${seed}.xyz`);
}

/** A room on a real process, whose clients reach it through a tunnel that outlasts restarts. */
async function restartableRoom() {
  const data = temporaryDirectory();
  let server = await startServerProcess(data);
  const room = await createRoom(server.link, { name: 'Room' });
  const tunnel = await openTunnel(server.port);
  async function start(): Promise<void> {
    server = await startServerProcess(data);
    Object.assign(tunnel, { target: server.port, blocked: false });
  }
  return {
    data,
    id: room.id,
    links: linksOf(tunnel.reroute(server.link.base), room),
    stop: (signal: NodeJS.Signals) => {
      tunnel.blocked = true;
      return server.stop(signal);
    },
    start,
    killAndStart() {
      tunnel.held = server.stop('SIGKILL').then(start);
      return tunnel.held;
    },
  };
}

test(`E4: ${KILLS} kills under edits and imports lose nothing, repeat nothing and leave no half layer`, {
  timeout: 60_000 + KILLS * 10_000,
}, async () => {
  const random = seededRandom(Number(process.env.SEED ?? 1));
  const room = await restartableRoom();
  const editors = await Promise.all([0, 1, 2].map(() => joinRoom(room.links.edit)));
  const acknowledged: string[] = [];
  const imported: string[] = [];
  let running = true;

  const editing = editors.flatMap((editor, who) =>
    [0, 1].map(async (lane) => {
      for (let scale = 1; running; scale++) {
        await editor.edit([patch('styles', `${who}-${lane}`, { scale })]);
        acknowledged.push(`${who}-${lane}:${scale}`);
      }
    }),
  );
  const importing = (async () => {
    while (running) imported.push((await uploadFiles(editors[0], [trajectory(imported.length)]))[0].layer);
  })();
  for (let kill = 0; kill < KILLS; kill++) {
    const [edits, layers] = [acknowledged.length, imported.length];
    // Now and then an import gets through, so that the next kill falls among running ones.
    await expect
      .poll(() => acknowledged.length > edits && (kill % 7 !== 0 || imported.length > layers), {
        timeout: 60_000,
      })
      .toBe(true);
    await sleep(random() * 150);
    await room.killAndStart();
  }
  running = false;
  await Promise.all([...editing, importing]);
  const witness = await joinRoom(room.links.view);
  for (const editor of editors) await expect.poll(() => editor.document).toEqual(witness.document);
  await room.stop('SIGKILL');

  const { store, blobs } = (await serverForTest({ data: room.data })).context;
  const { entries, document } = await checkLog(store, room.id, 'Room');
  const logged = entries
    .filter(({ client }) => client)
    .map(({ changes: [{ id, fields }] }) => `${id}:${fields.scale}`);
  expect(logged.sort()).toEqual(acknowledged.sort());
  expect(document).toEqual(witness.document);
  expect(Object.keys(document.layers).sort()).toEqual(imported.sort());
  const { readBlob } = blobs.of(room.id);
  for (const { manifest } of Object.values(document.layers)) {
    expect((await openDataset(manifest, readBlob)).frameCount).toBe(FRAMES);
    await Promise.all([...(await referencedBlobs(manifest, readBlob))].map((hash) => readBlob(hash)));
  }
});

test('C6, C7: SIGTERM drains and exits, and 1,000 clients come back spread out in time', async () => {
  const room = await restartableRoom();
  const attempts: number[] = [];
  class TimedSocket extends WebSocket {
    constructor(address: string) {
      super(address);
      attempts.push(performance.now());
    }
  }
  const viewers = [];
  while (viewers.length < 1000) {
    viewers.push(
      ...(await Promise.all(
        Array.from({ length: 100 }, () => joinRoom(room.links.view, { WebSocket: TimedSocket })),
      )),
    );
  }
  const editor = await joinRoom(room.links.edit);
  const edits = Array.from({ length: 50 }, (_, index) =>
    editor.edit([put('notes', `n${index}`, noteBy(editor))]),
  );
  attempts.length = 0;

  expect(await room.stop('SIGTERM')).toBe(0);
  await room.start();
  await Promise.all(edits);
  await Promise.all(
    viewers.map((viewer) => until(viewer, () => viewer.status === 'saved' && viewer.document.notes.n49)),
  );
  await until(editor, () => editor.viewerCount === 1001);
  expect(attempts.length).toBeLessThan(10 * viewers.length);
  expect(attempts[999] - attempts[0]).toBeGreaterThan(150);
});
