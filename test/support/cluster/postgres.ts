import { execFile } from 'node:child_process';
import { chownSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { randomId } from '#shared/room/ids';
import { Daemon, freePort, LOOPBACK, scratchDirectory } from '../daemon.ts';
import { PASSWORD } from './password.ts';

/** Debian keeps the server's programs off the PATH. */
const VERSIONS = '/usr/lib/postgresql';
const NOBODY = 65_534;

export async function query(url: string, text: string) {
  const client = new pg.Client(url).on('error', () => {});
  try {
    await client.connect();
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

export async function startPostgres() {
  const [version] = existsSync(VERSIONS) ? readdirSync(VERSIONS).sort((a, b) => Number(b) - Number(a)) : [];
  const program = (name: string) => (version ? join(VERSIONS, version, 'bin', name) : name);
  const port = await freePort();
  const cwd = scratchDirectory('postgres');
  const urlOf = (database: string) =>
    `postgres://ballroom:${encodeURIComponent(PASSWORD)}@${LOOPBACK}:${port}/${database}`;
  // Postgres refuses to run as root.
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) chownSync(cwd, NOBODY, NOBODY);
  writeFileSync(join(cwd, 'password'), PASSWORD, { mode: 0o644 });
  const setup = '-D data -U ballroom --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync';
  await promisify(execFile)(program('initdb'), setup.split(' '), { cwd, ...user });
  const command = [program('postgres'), '-D', 'data', '-h', LOOPBACK, '-p', String(port), '-k', ''];
  const daemon = await new Daemon(command, () => query(urlOf('postgres'), 'select 1'), {
    cwd,
    ...user,
  }).start();
  return {
    daemon,
    port,
    /** Gives the address of a new, empty one. */
    async createDatabase(options = ''): Promise<string> {
      const name = `rooms_${randomId()}`;
      await query(urlOf('postgres'), `create database ${name} ${options}`);
      return urlOf(name);
    },
    /** Ends every session at once and writes no checkpoint, as in a crash. */
    crash: () => daemon.stop('SIGQUIT'),
    async stop(): Promise<void> {
      await daemon.stop('SIGQUIT');
      rmSync(cwd, { recursive: true, force: true });
    },
  };
}
