import { readFileSync } from 'node:fs';
import { Redis } from 'ioredis';
import { createRoom, linksOf } from '#shared/sync/api';
import { type ClusterNode, startNode } from '../../support/cluster/nodes.ts';
import { allOrNone, startServers } from '../../support/cluster/servers.ts';
import { startNginx } from '../../support/nginx.ts';

/** Linux counts a process's time in these. */
const TICKS_A_SECOND = 100;

/** The CPU time so far of a process and its children, in seconds. */
function cpuOf(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11);
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
  const own = (Number(user) + Number(system)) / TICKS_A_SECOND;
  return children.reduce((sum, child) => sum + cpuOf(Number(child)), own);
}

/** New nodes on a new database, so that no room of an earlier row is still open. The nodes share the first core. */
async function startNodes(servers: Awaited<ReturnType<typeof startServers>>, count: number) {
  const options = await servers.options();
  const starting = Array.from({ length: count }, () => startNode(options, ['taskset', '-c', '0']));
  const nodes: ClusterNode[] = await allOrNone(starting);
  const nginx = await startNginx({ nodes: nodes.map(({ port }) => port) });
  const room = await createRoom(nodes[0].link, { name: 'Lecture' });
  const redis = new Redis(options.redis);
  return {
    nodes,
    /** The room's links to each node, and through nginx. */
    direct: nodes.map(({ base }) => linksOf(base, room)),
    proxied: linksOf(nginx.url, room),
    /** Totals so far. Those of nodes and of Redis's traffic are for each node. */
    async usage() {
      const info = await redis.info('stats', 'cpu');
      const sum = (...names: string[]): number =>
        names.reduce((total, name) => total + Number(new RegExp(`^${name}:(.*)`, 'm').exec(info)[1]), 0);
      return {
        seconds: performance.now() / 1000,
        nodeCpu: nodes.reduce((total, { daemon }) => total + cpuOf(daemon.pid), 0) / count,
        nginxCpu: cpuOf(nginx.pid),
        redisCpu: sum('used_cpu_sys', 'used_cpu_user'),
        redisBytes: sum('total_net_input_bytes', 'total_net_output_bytes') / count,
      };
    },
    async stop(): Promise<void> {
      redis.disconnect();
      await Promise.all([nginx.stop(), ...nodes.map((node) => node.stop())]);
    },
  };
}

export type Rig = Awaited<ReturnType<typeof startNodes>>;
export type WithNodes = <Result>(count: number, work: (rig: Rig) => Promise<Result>) => Promise<Result>;

export async function startBench(): Promise<{ withNodes: WithNodes; stop(): Promise<void> }> {
  const servers = await startServers();
  return {
    async withNodes(count, work) {
      const rig = await startNodes(servers, count);
      return work(rig).finally(rig.stop);
    },
    stop: servers.stop,
  };
}
