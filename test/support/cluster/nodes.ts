import { parseServerLink, type ServerLink } from '#shared/protocol/link';
import { request } from '#shared/sync/api';
import type { ClusterOptions } from '../../../server/cluster-settings.ts';
import { builtPath } from '../../../server/dist.ts';
import { Daemon, freePort, LOOPBACK } from '../daemon.ts';

/** Runs `ballroom serve` as one node. `before` are words to put before the command, such as `taskset`'s. */
export async function startNode({ database, redis, blobs }: ClusterOptions, before: string[] = []) {
  const port = await freePort();
  const base = `http://${LOOPBACK}:${port}/`;
  const serve = [
    process.execPath,
    builtPath('server/cli/main.js'),
    'serve',
    '--json',
    '--port',
    String(port),
  ];
  const env = { BALLROOM_DATABASE: database, BALLROOM_REDIS: redis, BALLROOM_BLOBS: blobs };
  const readLink = (): ServerLink => parseServerLink(/"home":"(.*?)"/.exec(daemon.output)?.[1] ?? '');
  const daemon = new Daemon([...before, ...serve], async () => request(readLink(), 'health'), { env });
  await daemon.start();
  const link = readLink();
  return {
    daemon,
    port,
    base,
    link,
    async metric(name: string): Promise<number> {
      const text = await (await request(link, 'metrics')).text();
      return Number(new RegExp(`^${name} (.*)$`, 'm').exec(text)[1]);
    },
    stop: () => daemon.stop(),
  };
}

export type ClusterNode = Awaited<ReturnType<typeof startNode>>;
