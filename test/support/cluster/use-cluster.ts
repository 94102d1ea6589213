import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { parseLink, type RoomLink } from '#shared/protocol/link';
import { createRoom, linksOf } from '#shared/sync/api';
import type { ConnectOptions } from '#shared/sync/connect';
import type { ClusterOptions } from '../../../server/cluster-settings.ts';
import { type Nginx, startNginx } from '../nginx.ts';
import { joinRoom } from '../server.ts';
import { type ClusterNode, startNode } from './nodes.ts';
import { TELLTALE } from './password.ts';
import { allOrNone, type Servers, startServers } from './servers.ts';

/** Three nodes behind nginx, started together on an empty database, for all the tests of a file. */
export function useCluster() {
  const socketCounts = () => Promise.all(cluster.nodes.map((node) => node.metric('ballroom_connections')));
  const cluster = {
    servers: undefined as Servers,
    options: undefined as ClusterOptions,
    nodes: [] as ClusterNode[],
    nginx: undefined as Nginx,
    socketCounts,

    /** Its links lead through nginx. */
    async createRoom() {
      const room = await createRoom({ ...cluster.nodes[0].link, base: cluster.nginx.url }, { name: 'Room' });
      return { id: room.id, links: linksOf(cluster.nginx.url, room) };
    },

    /** The same link past nginx, to each node. */
    toEachNode: (link: string): RoomLink[] => cluster.nodes.map(({ base }) => ({ ...parseLink(link), base })),

    /** Joins through nginx until it has chosen each node, and gives those viewers in the order of the nodes. */
    async joinEachNode(link: string, options?: ConnectOptions) {
      const viewers = [];
      while (viewers.filter(Boolean).length < cluster.nodes.length) {
        const before = await socketCounts();
        const viewer = await joinRoom(link, options);
        const chosen = (await socketCounts()).findIndex((count, index) => count > before[index]);
        if (viewers[chosen]) {
          await viewer.close();
          await expect.poll(socketCounts).toEqual(before);
        } else viewers[chosen] = viewer;
      }
      return viewers as Awaited<ReturnType<typeof joinRoom>>[];
    },

    /** Starts what a test has stopped, and waits for its viewers to have left. */
    async restore(): Promise<void> {
      await Promise.all([cluster.servers.postgres.daemon.start(), cluster.servers.redis.daemon.start()]);
      await Promise.all(cluster.nodes.map(({ daemon }) => daemon.start()));
      await expect.poll(socketCounts).toEqual([0, 0, 0]);
    },
  };

  beforeAll(async () => {
    cluster.servers = await startServers();
    cluster.options = await cluster.servers.options();
    cluster.nodes = await allOrNone([1, 2, 3].map(() => startNode(cluster.options)));
    cluster.nginx = await startNginx({ nodes: cluster.nodes.map(({ port }) => port) });
  });
  beforeEach(cluster.restore);
  afterEach(() => {
    for (const { daemon } of cluster.nodes)
      if (daemon.output.includes(TELLTALE)) throw new Error('A password was logged');
  });
  afterAll(async () => {
    await Promise.all([cluster.nginx?.stop(), ...cluster.nodes.map((node) => node.stop())]);
    await cluster.servers?.stop();
  });
  return cluster;
}
