import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import getPort, { portNumbers } from 'get-port';
import pRetry from 'p-retry';

export const LOOPBACK = '127.0.0.1';

/** Below the ports that the system hands out, so that it stays free while its server restarts. */
export function freePort(): Promise<number> {
  return getPort({ host: LOOPBACK, port: portNumbers(randomInt(12_000, 31_000), 32_000) });
}

export function scratchDirectory(name: string): string {
  return mkdtempSync(join(tmpdir(), `ballroom-${name}-`));
}

const running = new Set<ChildProcess>();

process.on('exit', () => {
  for (const child of running) child.kill('SIGTERM');
});

/** A server process that can be stopped and started again. It inherits no variable but the PATH. */
export class Daemon {
  /** All that it has printed, in every run. */
  output = '';
  readonly #command: string[];
  readonly #options: SpawnOptions;
  readonly #probe: () => Promise<unknown>;
  #child: ChildProcess | undefined;

  /** `probe` rejects until the server is ready. */
  constructor(command: string[], probe: () => Promise<unknown>, options: SpawnOptions = {}) {
    this.#command = command;
    this.#probe = probe;
    this.#options = { ...options, env: { PATH: `${process.env.PATH}:/usr/sbin`, ...options.env } };
  }

  get pid(): number {
    return this.#child.pid;
  }

  /** Does nothing if it runs already. */
  async start(): Promise<this> {
    if (running.has(this.#child)) return this;
    const [program, ...words] = this.#command;
    const child = spawn(program, words, { ...this.#options, stdio: ['ignore', 'pipe', 'pipe'] });
    this.#child = child;
    await once(child, 'spawn').catch(() => {
      throw new Error(`${program} is not installed. docs/cluster.md says what the cluster's tests need.`);
    });
    running.add(child.once('exit', () => running.delete(child)));
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => {
        this.output += text;
      });
    }
    const patience = { retries: Infinity, factor: 1, minTimeout: 50, maxRetryTime: 90_000 };
    await pRetry(this.#probe, { ...patience, shouldRetry: () => running.has(child) }).catch(async (cause) => {
      await this.stop('SIGKILL');
      throw new Error(`${program} did not start:\n${this.output.slice(-3000)}`, { cause });
    });
    return this;
  }

  signal(signal: NodeJS.Signals): void {
    this.#child.kill(signal);
  }

  /** Gives its exit code. */
  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    const child = this.#child;
    if (running.has(child)) {
      child.kill(signal);
      child.kill('SIGCONT');
      await once(child, 'exit');
    }
    return child?.exitCode;
  }
}

/** Resolves if something accepts connections on a port. */
export async function accepts(port: number): Promise<void> {
  const socket = connect(port, LOOPBACK);
  await once(socket, 'connect').finally(() => socket.destroy());
}
