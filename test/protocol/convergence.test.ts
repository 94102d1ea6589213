import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { seededRandom } from '#shared/data/random';
import { visibleDocument } from '#shared/room/answers';
import { createLayer } from '#shared/room/document';
import { inverseOf, type Operation } from '#shared/room/revert';
import type { RoomClient } from '#shared/sync/client';
import { createMemoryBus } from '../../server/bus/memory.ts';
import { noteBy, patch, put, remove, settings, signed, storeBalls } from '../support/records.ts';
import { checkLog } from '../support/room-log.ts';
import { joinRoom, serverForTest } from '../support/server.ts';
import { openTunnel } from '../support/tunnel.ts';

const SEEDS = Array.from({ length: Number(process.env.SEEDS ?? 3) }, (_, index) => index + 1);

/** Two nodes on one store, whose bus loses half of what it is given. */
async function lossyNodes(random: () => number) {
  const { store, blobs } = (await serverForTest()).context;
  const whole = createMemoryBus({ shared: true });
  const bus = {
    ...whole,
    publish: (channel: string, text: string) => random() < 0.5 && whole.publish(channel, text),
  };
  const options = { backends: { store, blobs, bus }, limits: { relayInterval: 50, messageRate: 1e6 } };
  onTestFinished(() => whole.close());
  return [await serverForTest(options), await serverForTest(options)];
}

/** What takes back each client's last edit. */
const inverses = new WeakMap<RoomClient, Operation>();

function randomEdit(client: RoomClient, random: () => number, manifest: string): Promise<unknown> {
  const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)];
  const id = pick(['a', 'b', 'c']);
  const ball = { layer: id, id: Math.floor(random() * 3) };
  const answer = put('answers', client.self.id, { question: 'a', ball });
  if (client.self.role === 'view' && random() < 0.8) return client.edit([answer]);
  const change = () =>
    pick([
      put('layers', id, createLayer(id, manifest, 1)),
      patch('layers', id, { translation: [random(), 0, 0] }),
      patch('styles', id, pick([{ scale: 1 + random() }, { opacity: random() }])),
      put('notes', id, noteBy(client, String(random()))),
      patch('notes', id, { resolved: random() < 0.5 }),
      put('replies', id, signed(client, { note: id, text: '' })),
      put('measurements', id, signed(client, { balls: [ball, ball] })),
      put('questions', 'a', signed(client, { text: '', revealed: false })),
      patch('questions', 'a', { revealed: random() < 0.3 }),
      answer,
      remove(pick(['layers', 'notes', 'questions', 'answers']), id),
      settings({ name: id }),
    ]);
  const before = client.document;
  const inverse = random() < 0.3 && inverses.get(client);
  const stored = client.submit(inverse || { changes: random() < 0.7 ? [change()] : [change(), change()] });
  inverses.set(client, inverseOf({ before, after: client.document }));
  return stored;
}

test.each(SEEDS)(
  'E4, E5: clients converge through lost answers, lost hints and moves between nodes (seed %i)',
  async (seed) => {
    const random = seededRandom(seed);
    const nodes = await lossyNodes(seededRandom(-seed));
    const { id, links } = await nodes[0].createRoom('Room');
    const { store, blobs } = nodes[0].context;
    const manifest = await storeBalls(blobs.of(id));
    const roles = ['owner', 'edit', 'edit', 'edit', 'view', 'view'];
    const tunnels = await Promise.all(roles.map((_, index) => openTunnel(nodes[index % 2].port)));
    const clients = await Promise.all(
      roles.map((role, index) => joinRoom(tunnels[index].reroute(links[role]))),
    );

    const outcomes: Promise<string>[] = [];
    for (let step = 0; step < 500; step++) {
      const index = Math.floor(random() * clients.length);
      const [tunnel, chance] = [tunnels[index], random()];
      outcomes.push(
        randomEdit(clients[index], random, manifest).then(
          () => 'stored',
          ({ code }) => code,
        ),
      );
      if (chance < 0.02) tunnel.deaf = true;
      else if (tunnel.deaf && chance < 0.3) {
        Object.assign(tunnel, { deaf: false, target: nodes[Math.floor(random() * 2)].port }).cut();
      } else if (chance > 0.97 && !tunnels.some(({ deaf }) => deaf)) await outcomes.at(-1);
      else if (chance > 0.5) await nextTurn();
    }
    for (const tunnel of tunnels.filter(({ deaf }) => deaf)) Object.assign(tunnel, { deaf: false }).cut();

    const codes = await Promise.all(outcomes);
    const { document } = await checkLog(store, id, 'Room');
    expect(new Set(codes)).toEqual(new Set(['stored', 'forbidden', 'conflict']));
    expect(codes.filter((code) => code !== 'stored')).toHaveLength(
      nodes.reduce((sum, { context }) => sum + context.counters.rejections, 0),
    );
    for (const client of clients)
      await expect.poll(() => client.document).toEqual(visibleDocument(document, client.self.id));
  },
);
