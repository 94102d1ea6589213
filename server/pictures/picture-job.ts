import { snapshotLive } from '#shared/live/feed';
import type { PictureOptions } from '#shared/picture/options';
import { BallroomError } from '#shared/protocol/errors';
import type { Notice } from '#shared/protocol/notices';
import type { RoomDocument } from '#shared/room/document';
import { defineJob } from '../jobs/job.ts';
import { createPhotographer } from './photographer.ts';

/** Holds a sample of some hundred thousand balls. */
const DRAFT_MEMORY_BUDGET = 2 ** 24;

export interface PictureInput {
  document: RoomDocument;
  notices: Notice[];
  now: number;
  options: PictureOptions;
  /** Draws a large layer from an even sample, as for a thumbnail. */
  draft: boolean;
  discreet: boolean;
}

export default defineJob(
  async ({ document, notices, now, options, draft, discreet }: PictureInput, host): Promise<Uint8Array> => {
    const { readBlob, readLive } = host;
    async function readFrame(layer: string, sequence: number): Promise<Uint8Array> {
      const packed = await readLive(sequence, layer);
      if (!packed)
        throw new BallroomError('unavailable', 'A live layer changed while it was drawn. Try again.');
      return packed;
    }
    const live = await snapshotLive({ notices, readBlob, readFrame });
    const photographer = createPhotographer(readBlob, draft ? DRAFT_MEMORY_BUDGET : undefined);
    const { bytes } = await photographer
      .take({ document, live, now, discreet }, options)
      .finally(photographer.dispose);
    return bytes;
  },
);
