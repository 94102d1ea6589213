import { endLive } from '#shared/live/requests';
import { layerNamed } from '#shared/room/layer-names';
import type { RoomClient } from '#shared/sync/client';
import { FormatError, type ReadOptions, readFrames, type Source } from '../../formats/index.ts';
import { say } from '../output/terminal.ts';
import { type GrowingLayer, growLayer } from './growing-layer.ts';
import { changedFrom, Rewritten, tail, versionOf } from './tail.ts';

export interface Watched extends ReadOptions {
  source: Source;
  /** Absent for a pipe, which waits for more by itself. */
  path?: string;
  layerName: string;
}

async function readInto(layer: GrowingLayer, source: Source, options: ReadOptions): Promise<void> {
  try {
    for await (const read of readFrames(source, { ...options, growing: true })) await layer.add(read);
  } finally {
    await layer.finish();
  }
}

/**
 * Sends a trajectory's frames as they are written, until interrupted. A file of one frame, such as a table,
 * is whole only at its end, so that is read again when it changes, as is a file that was rewritten.
 */
export async function watch(client: RoomClient, watched: Watched, interrupted: AbortSignal): Promise<void> {
  const { source, path, layerName } = watched;
  const failure = new AbortController();
  const signal = AbortSignal.any([interrupted, failure.signal]);
  const fail = (error: unknown): void => failure.abort(error);
  client.on('error', (error) => client.status === 'closed' && fail(error));
  await endLive(client, layerNamed(client.document, layerName));
  try {
    if (!path) {
      signal.addEventListener('abort', () => process.stdin.destroy(signal.reason));
      return await readInto(growLayer(client, layerName, fail), source, watched);
    }
    for (;;) {
      const version = await versionOf(path);
      const layer = growLayer(client, layerName, fail);
      const open = (): AsyncIterable<Uint8Array> => tail(path, () => layer.frames > 1, signal);
      await readInto(layer, { name: source.name, open }, watched).catch((error) => {
        if (error instanceof FormatError) say(`${error.message}. Waiting for the file to change.`);
        else if (!(error instanceof Rewritten)) throw error;
      });
      await changedFrom(version, path, signal);
    }
  } catch (error) {
    if (!interrupted.aborted) throw failure.signal.reason ?? error;
  }
}
