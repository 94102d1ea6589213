import { rename, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import envPaths from 'env-paths';
import { randomId } from '#shared/room/ids';
import { type Owner, ownerPath, readOwner } from '../../imports/owner.ts';
import type { RunningServer, ServerOptions } from '../../index.ts';
import { isDiskFull } from '../../storage-failure.ts';

export const DEFAULT_PORT = 7420;
/** Another process may have locked the directory and still be starting, or be about to end. */
const PATIENCE_MS = 5000;

export interface ListenOptions {
  data?: string;
  port?: number;
  host?: string;
  lan?: boolean;
  publicUrl?: string;
  allowOrigin?: string[];
}

export function dataDirectoryOf({ data }: ListenOptions): string {
  return resolve(data ?? envPaths('ballroom', { suffix: '' }).data);
}

function hostOf({ host, lan }: ListenOptions): string | undefined {
  return host ?? (lan ? '0.0.0.0' : undefined);
}

export function serverOptionsOf(options: ListenOptions): ServerOptions {
  const { port = DEFAULT_PORT, publicUrl, allowOrigin: allowOrigins } = options;
  return {
    port,
    host: hostOf(options),
    data: dataDirectoryOf(options),
    publicUrl,
    allowOrigins,
    ownsProcess: true,
  };
}

/** Leaves word in the data directory of how to reach the server that owns it. */
export async function recordOwner(server: RunningServer, options: ListenOptions): Promise<Owner> {
  const { link, port, publicBase, context } = server;
  const owner: Owner = {
    link,
    localKey: randomId(16),
    machine: hostname(),
    pid: process.pid,
    host: hostOf(options) ?? '127.0.0.1',
    port,
    publicBase,
    publicUrl: options.publicUrl,
    allowOrigins: options.allowOrigin ?? [],
  };
  const path = ownerPath(context.dataDirectory);
  const write = async (): Promise<void> => {
    await writeFile(`${path}.partial`, JSON.stringify(owner), { mode: 0o600 });
    await rename(`${path}.partial`, path);
  };
  // On a full disk, this file is how `ballroom rooms --delete` finds the server. Without it, the server still runs.
  await context.store.urgently(write).catch((err) => {
    if (!isDiskFull(err)) throw err;
    context.log.warn({ err }, 'the disk is full');
  });
  return owner;
}

/** The option that a running server does not meet. */
function unmetOption(owner: Owner, options: ListenOptions): string | undefined {
  const { port, host, lan, publicUrl, allowOrigin = [] } = options;
  const origin = allowOrigin.find((wanted) => !owner.allowOrigins.includes(wanted));
  if (port && port !== owner.port) return `--port ${port}`;
  if ((host || lan) && hostOf(options) !== owner.host) return host ? `--host ${host}` : '--lan';
  if (publicUrl && publicUrl !== owner.publicUrl) return `--public-url ${publicUrl}`;
  return origin && `--allow-origin ${origin}`;
}

/** It goes by the process and its port, since macOS changes the machine's name with the network. */
async function isRunning({ pid, link }: Owner): Promise<boolean> {
  try {
    if (pid === process.pid || !process.kill(pid, 0)) return false;
    return (await fetch(`${link.base}api/health`, { signal: AbortSignal.timeout(PATIENCE_MS) })).ok;
  } catch {
    return false;
  }
}

/** Starts a server on the data directory, or finds the process that has one there already. */
export async function startOrFind<Started>(
  options: ListenOptions,
  start: () => Promise<Started>,
): Promise<{ started: Started } | { owner: Owner }> {
  const directory = dataDirectoryOf(options);
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(100)) {
    try {
      return { started: await start() };
    } catch (error) {
      if ((error as { code?: string }).code !== 'data-in-use') throw error;
      const owner = await readOwner(directory);
      const remedy = 'Stop it first, or give this one a --data directory of its own.';
      if (owner && (await isRunning(owner))) {
        const unmet = unmetOption(owner, options);
        if (!unmet) return { owner };
        throw new Error(`Ballroom is already running at ${owner.link.base} without ${unmet}. ${remedy}`);
      }
      if (Date.now() < deadline) continue;
      if (!owner || owner.machine === hostname()) throw error;
      throw new Error(`Ballroom is using ${directory} from the machine ${owner.machine}. ${remedy}`);
    }
  }
}
