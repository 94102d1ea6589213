import type { ImportFile, TableChoices } from '#shared/protocol/imports';
import { writePieces } from '#shared/protocol/pieces';
import { defineJob } from '../jobs/job.ts';
import { sourceOf } from './sources.ts';
import { writeFile } from './write-file.ts';
import { finish, type Written } from './write-frames.ts';

export interface FileInput extends TableChoices {
  file: ImportFile;
  parts?: ImportFile[];
  topology?: ImportFile;
  scratchDirectory: string;
}

export default defineJob(async ({ file, parts, topology, ...choices }: FileInput, host): Promise<Written> => {
  const source = sourceOf(file, host.readBlob);
  const writing = await writeFile(
    source,
    {
      ...choices,
      parts: parts?.map((part) => sourceOf(part, host.readBlob)),
      topology: topology && sourceOf(topology, host.readBlob),
    },
    host,
  );
  if (!writing.description.axisChoices) return finish(writing);
  return finish(writing, {
    source: 'pieces' in file ? file : await writePieces(file.name, source.open(), host.writeBlob),
  });
});
