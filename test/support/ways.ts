import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { openDataset } from '#shared/chunks/open-dataset';
import { columnValue } from '#shared/data/columns';
import type { Dataset } from '#shared/data/dataset';
import { parseLink } from '#shared/protocol/link';
import { readJson, requestRoom } from '#shared/sync/api';
import { fetchBlob } from '#shared/sync/blobs';
import { type Backends, closeBackends, openBackends } from '../../server/backends.ts';
import { createMemoryBus } from '../../server/bus/memory.ts';
import { builtPath } from '../../server/dist.ts';
import type { RunningServer } from '../../server/index.ts';
import { DEFAULT_LIMITS } from '../../server/rooms/limits.ts';
import { startTestServer } from './server.ts';

/** In the `python` project: a Python with the package installed from its wheel. */
export const PYTHON = process.env.BALLROOM_TEST_PYTHON;

/** Keeps the servers that the package starts away from the user's own port, rooms and cache. */
export function pythonVariables(folder: string) {
  const cache = process.env.BALLROOM_TEST_CACHE;
  return { BALLROOM_PORT: '0', BALLROOM_DATA: join(folder, 'data'), XDG_CACHE_HOME: cache };
}

/** Two servers on the same storage, for all the tests of a file. Call it at the top. */
export function useTwoNodes() {
  const nodes: RunningServer[] = [];
  const directory = mkdtempSync(join(tmpdir(), 'ballroom-test-'));
  let backends: Backends;
  beforeAll(async () => {
    backends = { ...(await openBackends(directory, DEFAULT_LIMITS)), bus: createMemoryBus({ shared: true }) };
    nodes.push(await startTestServer({ backends }), await startTestServer({ backends }));
  });
  afterAll(async () => {
    await Promise.all(nodes.map((node) => node.close()));
    await closeBackends(backends);
    rmSync(directory, { recursive: true });
  });

  async function createRoom() {
    const room = await nodes[0].createRoom();
    const link = parseLink(room.links.edit);
    let turn = 0;
    return {
      ...room,
      /** A link that leads to the second node. */
      far: { ...link, base: nodes[1].url },
      /** Each request goes to another node than the one before. */
      request: (path: string, init?: RequestInit) =>
        requestRoom({ ...link, base: nodes[turn++ % 2].url }, path, init),
      blobNames: async () => (await backends.blobs.storage.list(room.id)).map(({ hash }) => hash).sort(),
    };
  }
  return { nodes, createRoom };
}

export function documentAt(link: string) {
  return readJson(requestRoom(parseLink(link), 'document'));
}

/** What the room has stored for the layer of this name. */
export async function storedLayer(link: string, name: string): Promise<Dataset | undefined> {
  const layer = Object.values((await documentAt(link)).layers).find((layer) => layer.name === name);
  return layer && openDataset(layer.manifest, (hash) => fetchBlob(parseLink(link), hash));
}

/** A frame's balls as `[x, y, z]`, in the order of their rows. */
export async function pointsOf(dataset: Dataset | undefined, index = 0): Promise<number[][]> {
  const frame = await dataset?.frame(index);
  const points = [];
  for (const chunk of frame?.chunks.keys() ?? []) {
    const [{ x, y, z }, rows] = await Promise.all([frame.positions(chunk).load(), frame.rows(chunk).load()]);
    for (const at of x.keys()) points[columnValue(rows, at)] = [x[at], y[at], z[at]];
  }
  return points.filter(Boolean);
}

/** One frame of a LAMMPS dump, in which every ball has the step as its z. */
export function dumpFrame(step: number, count = 2): string {
  const box = 'ITEM: BOX BOUNDS pp pp pp\n0 100\n0 100\n0 100';
  const rows = Array.from(
    { length: count },
    (_, at) => `${at + 1} 1 ${at % 100} ${(at * 7919) % 97} ${step}\n`,
  );
  return `ITEM: TIMESTEP\n${step}\nITEM: NUMBER OF ATOMS\n${count}\n${box}\nITEM: ATOMS id type x y z\n${rows.join('')}`;
}

/** Starts a program, which is killed if it outlives the test. */
export function launch(program: string, words: string[], { env = {}, cwd = undefined } = {}) {
  const child = spawn(program, words, { cwd, env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await ended;
  });

  /** Resolves once a stream holds the pattern, with the match. */
  async function says(name: 'stdout' | 'stderr', pattern: RegExp): Promise<RegExpExecArray> {
    while (!pattern.test(output[name])) {
      const over = await Promise.race([once(child[name], 'data').then(() => undefined), ended]);
      if (over && !pattern.test(output[name])) throw new Error(`It ended with ${over.code}: ${over.stderr}`);
    }
    return pattern.exec(output[name]);
  }
  return { child, ended, says };
}

/** Starts the built command line. */
export function ballroom(words: string[], options?: Parameters<typeof launch>[2]) {
  const running = launch(process.execPath, [builtPath('server/cli/main.js'), ...words], options);
  return { ...running, ready: async () => JSON.parse((await running.says('stdout', /^.*\n/))[0]) };
}
