import type { Columns, ImportFile } from '#shared/protocol/imports';
import { writePieces } from '#shared/protocol/pieces';
import { readFrames } from '../formats/read-frames.ts';
import { defineJob } from '../jobs/job.ts';
import { sourceOf, withProgress } from './sources.ts';
import { finish, type Written, writeFrames } from './write-frames.ts';

export interface FileInput {
  file: ImportFile;
  topology?: ImportFile;
  columns?: Columns;
}

export default defineJob(async ({ file, topology, columns }: FileInput, host): Promise<Written> => {
  const source = sourceOf(file, host.readBlob);
  const frames = readFrames(
    withProgress(source, (share) => host.report({ share })),
    { columns, topology: topology && sourceOf(topology, host.readBlob) },
  );
  const writing = await writeFrames(frames, host);
  if (!writing.description.axisChoices) return finish(writing);
  return finish(writing, {
    source: 'pieces' in file ? file : await writePieces(file.name, source.open(), host.writeBlob),
  });
});
