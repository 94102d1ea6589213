import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { accepts, Daemon, freePort, LOOPBACK, scratchDirectory } from '../daemon.ts';
import { PASSWORD } from './password.ts';

/** Pools by transaction, as hosted databases do, and is otherwise as it comes. */
export async function startPgBouncer(postgresPort: number) {
  const port = await freePort();
  const cwd = scratchDirectory('pgbouncer');
  const settings = [
    '[databases]',
    `* = host=${LOOPBACK} port=${postgresPort}`,
    '[pgbouncer]',
    `listen_addr = ${LOOPBACK}`,
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = scram-sha-256',
    'auth_file = users',
    'pool_mode = transaction',
  ];
  chmodSync(cwd, 0o755);
  writeFileSync(join(cwd, 'pgbouncer.ini'), settings.join('\n'), { mode: 0o644 });
  writeFileSync(join(cwd, 'users'), `"ballroom" "${PASSWORD.replaceAll('"', '""')}"\n`, { mode: 0o644 });
  // It refuses to run as root.
  const user = process.getuid() === 0 ? ['--user', 'nobody'] : [];
  const daemon = await new Daemon(['pgbouncer', ...user, 'pgbouncer.ini'], () => accepts(port), {
    cwd,
  }).start();
  return {
    reroute: (url: string) => url.replace(`:${postgresPort}/`, `:${port}/`),
    async stop(): Promise<void> {
      await daemon.stop('SIGKILL');
      rmSync(cwd, { recursive: true, force: true });
    },
  };
}
