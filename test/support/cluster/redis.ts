import { tmpdir } from 'node:os';
import { accepts, Daemon, freePort, LOOPBACK } from '../daemon.ts';
import { PASSWORD } from './password.ts';

/** It saves nothing, so it comes back empty. */
export async function startRedis() {
  const port = await freePort();
  const settings = ['--bind', LOOPBACK, '--port', String(port), '--requirepass', PASSWORD, '--save', ''];
  const unused = ['--dir', tmpdir(), '--dbfilename', `ballroom-${port}.rdb`];
  const daemon = await new Daemon(['redis-server', ...settings, ...unused], () => accepts(port)).start();
  return {
    daemon,
    url: `redis://:${encodeURIComponent(PASSWORD)}@${LOOPBACK}:${port}`,
    stop: () => daemon.stop('SIGKILL'),
  };
}
