import type { PictureOptions } from '#shared/picture/options';
import type { Notice } from '#shared/protocol/notices';
import type { RoomDocument } from '#shared/room/document';
import { defineJob } from '../jobs/job.ts';
import { liveDatasets } from '../jobs/live-datasets.ts';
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
    const { readBlob } = host;
    const live = await liveDatasets(notices, host);
    const photographer = createPhotographer(readBlob, draft ? DRAFT_MEMORY_BUDGET : undefined);
    const { bytes } = await photographer
      .take({ document, live, now, discreet }, options)
      .finally(photographer.dispose);
    return bytes;
  },
);
