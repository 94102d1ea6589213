import { BallroomError } from '#shared/protocol/errors';
import type { ImportRequest } from '#shared/protocol/imports';
import type { Change, RoomDocument } from '#shared/room/document';
import { randomId } from '#shared/room/ids';
import type { BallRef, Layer } from '#shared/room/records';
import type { Written } from '../imports/write-frames.ts';
import type { RunOptions } from '../jobs/jobs.ts';
import type { ServerContext } from '../rooms/context.ts';
import { stretchOf } from './history.ts';
import { LiveLayer } from './live-layer.ts';
import type StoreJob from './store-job.ts';

/** The recording takes the live layer's place in the picture, with its look and what was measured and selected. */
function recordingChanges(document: RoomDocument, live: string, id: string, value: Layer): Change[] {
  const moved = (ball: BallRef): BallRef => (ball.layer === live ? { ...ball, layer: id } : ball);
  const changes: Change[] = [
    { type: 'put', collection: 'layers', id, value },
    { type: 'put', collection: 'styles', id, value: { ...document.styles[live], hidden: null } },
  ];
  if (!document.layers[live]) return changes;
  changes.push({ type: 'patch', collection: 'styles', id: live, fields: { hidden: true } });
  for (const measurement of Object.values(document.measurements)) {
    if (!measurement.balls.some(({ layer }) => layer === live)) continue;
    const copy = { ...measurement, balls: measurement.balls.map(moved) };
    changes.push({ type: 'put', collection: 'measurements', id: randomId(), value: copy });
  }
  for (const selection of Object.values(document.selections)) {
    if (selection.layer !== live) continue;
    changes.push({
      type: 'put',
      collection: 'selections',
      id: randomId(),
      value: { ...selection, layer: id },
    });
  }
  return changes;
}

/** Writes a stretch of a live layer's recent frames as a trajectory, and gives the changes that add it. */
export async function readHistory(
  context: ServerContext,
  request: Extract<ImportRequest, { from: 'history' }>,
  running: Omit<RunOptions, 'lane'>,
): Promise<Written & { name: string; changes(document: RoomDocument): Change[] }> {
  const live = new LiveLayer(context, running.room, request.live);
  const [stream, original] = [await live.read(), await live.record()];
  if (!stream || stream.base || !original) {
    throw new BallroomError('not-found', 'This layer has no recent frames to keep.');
  }
  const entries = stretchOf(stream.entries, request.last ?? stream.hold?.shown ?? Infinity, request.seconds);
  const written = await context.jobs.run<typeof StoreJob>(
    'live/store-job',
    { times: entries.map(({ at }) => (at - entries[0].at) / 1000), recordingOf: live.id },
    {
      ...running,
      lane: 'store',
      host: { ...running.host, readLive: (index) => live.bytesOf(entries[index]) },
    },
  );
  const { layer: id, name = `${original.name.slice(0, 240)} (kept)` } = request;
  const layer = { ...original, name, manifest: written.manifest, createdAt: Date.now() };
  return { name, ...written, changes: (document) => recordingChanges(document, live.id, id, layer) };
}
