import { openDataset } from '#shared/chunks/open-dataset';
import type { ImportFile } from '#shared/protocol/imports';
import type { RoomDocument } from '#shared/room/document';
import { sourceOf, withProgress } from '../imports/sources.ts';
import { withoutCopies } from '../imports/write-frames.ts';
import { defineJob } from '../jobs/job.ts';
import { readArchive } from './read-archive.ts';

interface Opened {
  document: RoomDocument;
  balls: number;
  frames: number;
}

export default defineJob(async (file: ImportFile, host): Promise<Opened> => {
  const source = withProgress(sourceOf(file, host.readBlob), (share) => host.report({ share }));
  const opened = { document: await readArchive(source, withoutCopies(host.writeBlob)), balls: 0, frames: 0 };
  for (const { manifest } of Object.values(opened.document.layers)) {
    const dataset = await openDataset(manifest, host.readBlob);
    opened.balls += (await dataset.frame(0)).count;
    opened.frames = Math.max(opened.frames, dataset.frameCount);
  }
  return opened;
});
