import type { WriteBlob } from '#shared/data/dataset';
import { BallroomError } from '#shared/protocol/errors';
import type { Written } from '../imports/write-frames.ts';
import type { ServerContext } from '../rooms/context.ts';
import type { LiveLayer } from './live-layer.ts';
import type StoreJob from './store-job.ts';
import { belongsTo, isStored, markStored, type Stream } from './stream.ts';

export interface Destination {
  /** By default the chunks go to the room's own blobs. */
  writeBlob?: WriteBlob;
  signal?: AbortSignal;
}

/** Writes a pushed frame, or an accumulating layer with the parts that wait, as the chunks of one frame. */
export function writeChunks(
  { jobs, blobs }: ServerContext,
  layer: LiveLayer,
  source: Uint8Array | Stream,
  { writeBlob = blobs.of(layer.room).writeBlob, signal }: Destination = {},
): Promise<Written> {
  const isFrame = source instanceof Uint8Array;
  const input = isFrame ? { count: 1 } : { count: source.entries.length, addTo: source.base?.manifest };
  const readLive = async (index: number): Promise<Uint8Array | undefined> =>
    isFrame ? source : layer.bytesOf(source.entries[index]);
  const host = { writeBlob, readLive };
  return jobs.run<typeof StoreJob>('live/store-job', input, {
    room: layer.room,
    lane: 'store',
    host,
    signal,
  });
}

/** The newest frame is read under the stream's lock, since it may leave the history before a thread is free. */
async function readWaiting(layer: LiveLayer): Promise<{ stream?: Stream; newest?: Uint8Array }> {
  let newest: Uint8Array | undefined;
  let journalled: Stream | undefined;
  const stream = await layer.update(async (stream) => {
    if (!stream || stream.base) return stream;
    journalled = await layer.readJournal();
    if (!isStored(stream)) newest = await layer.bytesOf({ sequence: stream.newest });
    return stream;
  });
  const busIsBehind = stream && journalled && journalled.newest > stream.newest;
  return busIsBehind ? { stream: journalled } : { stream, newest };
}

/**
 * Puts what a stream has so far into its layer, or throws. The journal learns of the new manifest before the
 * document does, so a server that is killed in between can finish. Call it within `whileStoring`.
 */
export async function storeStream(context: ServerContext, layer: LiveLayer): Promise<void> {
  const { stream, newest } = await readWaiting(layer);
  const record = await layer.record();
  if (!record || !belongsTo(stream, record) || isStored(stream)) return;
  let [manifest] = stream.manifests ?? [];
  if (stream.stored !== stream.newest) {
    const source = stream.base ? stream : newest;
    if (!source) {
      const cause = `The server lost the last frame that was pushed to "${record.name}" before it was stored.`;
      throw new BallroomError('lost', `${cause} Push it again.`);
    }
    const written = await writeChunks(context, layer, source);
    const stored = { ...written, upTo: stream.newest, replaced: record.manifest };
    await layer.update((latest) => latest && markStored(latest, stored, Date.now()));
    manifest = written.manifest;
  }
  await context.rooms.commit(layer.room, ({ layers }) =>
    // Someone may have removed the layer or given it other data meanwhile.
    layers[layer.id]?.manifest === record.manifest
      ? [{ type: 'patch', collection: 'layers', id: layer.id, fields: { manifest } }]
      : [],
  );
  await layer.update((latest) => latest && { ...latest, manifests: [manifest] });
}
