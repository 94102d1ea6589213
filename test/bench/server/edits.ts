import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import type { RoomClient } from '#shared/sync/client';
import { connect } from '#shared/sync/connect';
import { builtPath } from '../../../server/dist.ts';
import { median } from '../suite.ts';
import { withServer } from './trial.ts';

const EDITORS = 20;
const LONG_HISTORY = 100_000;

export async function enter(link: string): Promise<RoomClient> {
  const client = connect(link, { WebSocket });
  await client.ready;
  return client;
}

export function restyle(client: RoomClient, layer: number, scale: number): Promise<void> {
  return client.edit([{ type: 'patch', collection: 'styles', id: `layer${layer}`, fields: { scale } }]);
}

/** Editors in one room, each of whom waits for an edit to be acknowledged before making the next. `links` lead to each node. */
export async function timeEdits(links: string[]): Promise<number> {
  const clients = await Promise.all(
    Array.from({ length: EDITORS }, (_, index) => enter(links[index % links.length])),
  );
  const counts = clients.map(() => 0);
  const total = (): number => counts.reduce((sum, count) => sum + count);
  let running = true;
  const editing = clients.map(async (client, index) => {
    while (running) await restyle(client, index, ++counts[index]);
  });
  await sleep(1000);
  const [start, before] = [performance.now(), total()];
  await sleep(3000);
  const rate = (1000 * (total() - before)) / (performance.now() - start);
  running = false;
  await Promise.all(editing);
  const witness = await enter(links[0]);
  const isRight = counts.every((count, index) => witness.document.styles[`layer${index}`].scale === count);
  await Promise.all([witness, ...clients].map((client) => client.close()));
  if (!isRight) throw new Error('An acknowledged edit is missing');
  return rate;
}

export function editsASecond(): Promise<number> {
  const workload = { rooms: 1, viewers: EDITORS, movers: 0 };
  return withServer('Ballroom', workload, false, ([address]) => timeEdits([address.split(' ')[0]]));
}

/** From connecting to the welcome, for rooms that are not in memory. */
export async function openingTimes(): Promise<{ used: number; fresh: number }> {
  const { startServer }: typeof import('../../../server/index.ts') = await import(
    builtPath('server/index.js')
  );
  const server = await startServer({ limits: { idleTime: 20, messageRate: 1e6 } });
  const rooms = { used: await server.createRoom(), fresh: await server.createRoom() };
  const editor = await enter(rooms.used.links.edit);
  for (let done = 0; done < LONG_HISTORY; done += 100) {
    await Promise.all(
      Array.from({ length: 100 }, (_, index) => restyle(editor, index % 10, done + index + 1)),
    );
  }
  await editor.close();
  const times = { used: [] as number[], fresh: [] as number[] };
  for (let round = 0; round < 21; round++) {
    for (const name of ['used', 'fresh'] as const) {
      while (server.context.rooms.openCount > 0) await sleep(5);
      const start = performance.now();
      const client = await enter(rooms[name].links.view);
      times[name].push(performance.now() - start);
      await client.close();
      if (name === 'used' && client.document.styles.layer9.scale !== LONG_HISTORY)
        throw new Error('The room is stale');
    }
  }
  await server.close();
  return { used: median(times.used), fresh: median(times.fresh) };
}
