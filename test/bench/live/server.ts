import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseServerLink } from '#shared/protocol/link';
import { createRoom, linksOf } from '#shared/sync/api';
import { builtPath } from '../../../server/dist.ts';

const REPORT_USAGE = `data:text/javascript,process.on('message',()=>process.send([process.cpuUsage(),process.memoryUsage.rss()]))`;

export type BenchServer = Awaited<ReturnType<typeof startServe>>;

/** `ballroom serve` in a process of its own, which tells what it has used. */
export async function startServe() {
  const data = mkdtempSync(join(tmpdir(), 'ballroom-live-'));
  const words = ['serve', '--json', '--port', '0', '--data', data, '--log-level', 'warn'];
  const child = fork(builtPath('server/cli/main.js'), words, {
    execArgv: ['--import', REPORT_USAGE],
    stdio: ['ignore', 'pipe', 2, 'ipc'],
  });
  const [line] = await once(child.stdout, 'data');
  const home = parseServerLink(JSON.parse(line).links.home);
  return {
    newRoom: async () => linksOf(home.base, await createRoom(home, { name: 'Bench' })),
    async usage() {
      child.send('usage');
      const [[{ user, system }, rss]] = await once(child, 'message');
      return { cpuSeconds: (user + system) / 1e6, megabytes: rss / 1e6 };
    },
    async stop() {
      child.kill('SIGKILL');
      await once(child, 'exit');
      rmSync(data, { recursive: true });
    },
  };
}
