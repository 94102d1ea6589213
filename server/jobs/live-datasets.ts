import type { Dataset } from '#shared/data/dataset';
import { snapshotLive } from '#shared/live/feed';
import { BallroomError } from '#shared/protocol/errors';
import type { Notice } from '#shared/protocol/notices';
import type { JobHost } from './job.ts';

/** Within a job, the data of the live layers that the notices tell of. */
export function liveDatasets(
  notices: Notice[],
  { readBlob, readLive }: JobHost,
): Promise<Map<string, Dataset>> {
  async function readFrame(layer: string, sequence: number): Promise<Uint8Array> {
    const packed = await readLive(sequence, layer);
    if (packed) return packed;
    throw new BallroomError('unavailable', 'A live layer changed while it was read. Try again.');
  }
  return snapshotLive({ notices, readBlob, readFrame });
}
