import type { ReadBlob, WriteBlob } from '#shared/data/dataset';
import { applyChanges } from '#shared/room/apply';
import type { RoomDocument } from '#shared/room/document';
import { createScratchBlobs } from '../blobs/scratch-blobs.ts';
import type { ServerContext } from '../rooms/context.ts';
import { LiveLayer } from './live-layer.ts';
import { type Destination, writeChunks } from './store-stream.ts';
import { belongsTo, type Stream } from './stream.ts';

export interface SnapshotOptions {
  /** Sequence numbers by layer, at which the caller has frozen for themselves. */
  frozen?: ReadonlyMap<string, number>;
  signal?: AbortSignal;
}

/** Undefined when the layer's stored data is the best that there is. */
async function manifestOnShow(
  context: ServerContext,
  layer: LiveLayer,
  stream: Stream,
  { frozen, ...destination }: SnapshotOptions & Destination,
): Promise<string | undefined> {
  const shown = stream.base ? stream.newest : (frozen?.get(layer.id) ?? stream.hold?.shown ?? stream.newest);
  if (shown === stream.stored) return stream.manifests?.[0];
  const source = stream.base ? stream : await layer.frame(shown);
  return source && (await writeChunks(context, layer, source, destination)).manifest;
}

/**
 * Lends out the room as it is on show, with its live frames as if they were stored. Their chunks are written
 * aside, since any viewer may ask for this and the room must not grow by it.
 */
export async function withSnapshot(
  context: ServerContext,
  room: string,
  options: SnapshotOptions,
  use: (document: RoomDocument, readBlob: ReadBlob, writeAside: WriteBlob) => Promise<void>,
): Promise<void> {
  const { readBlob, writeBlob, close } = createScratchBlobs(context.blobs.of(room).readBlob);
  try {
    let document = await context.rooms.document(room);
    for (const id of Object.keys(document.layers)) {
      const layer = new LiveLayer(context, room, id);
      // Without the bus there are no pushed frames to be had, but there are still the parts.
      const stream = await layer.read().catch(() => layer.readJournal());
      // The stream may have been stored since the document was read.
      const record = stream && (await layer.record());
      if (!record) continue;
      const shown = belongsTo(stream, record)
        ? await manifestOnShow(context, layer, stream, { ...options, writeBlob })
        : undefined;
      const fields = { manifest: shown ?? record.manifest };
      document = applyChanges(document, [{ type: 'patch', collection: 'layers', id, fields }]);
    }
    await use(document, readBlob, writeBlob);
  } finally {
    await close();
  }
}
