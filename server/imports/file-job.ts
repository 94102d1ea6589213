import type { ImportFile, TableChoices } from '#shared/protocol/imports';
import { writePieces } from '#shared/protocol/pieces';
import { readFrames } from '../formats/read-frames.ts';
import { defineJob } from '../jobs/job.ts';
import { sourceOf, withProgress } from './sources.ts';
import { finish, type Written, writeFrames } from './write-frames.ts';

export interface FileInput extends TableChoices {
  file: ImportFile;
  topology?: ImportFile;
}

export default defineJob(async ({ file, topology, ...choices }: FileInput, host): Promise<Written> => {
  const source = sourceOf(file, host.readBlob);
  const frames = readFrames(
    withProgress(source, (share) => host.report({ share })),
    { ...choices, topology: topology && sourceOf(topology, host.readBlob) },
  );
  const writing = await writeFrames(frames, host);
  if (!writing.description.axisChoices) return finish(writing);
  return finish(writing, {
    source: 'pieces' in file ? file : await writePieces(file.name, source.open(), host.writeBlob),
  });
});
