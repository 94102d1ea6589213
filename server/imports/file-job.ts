import type { Description } from '#shared/data/description';
import type { ImportFile, TableChoices, UploadedFile } from '#shared/protocol/imports';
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
  let keeping: Promise<UploadedFile> | undefined;

  /** A table is kept, so that other columns can be chosen. It is compressed while its balls are sorted. */
  function keepTable({ axisChoices }: Description): void {
    if (!axisChoices) return;
    keeping =
      'pieces' in file ? Promise.resolve(file) : writePieces(file.name, source.open(), host.writeBlob);
    // A failure is thrown when its turn comes.
    keeping.catch(() => {});
  }

  const writing = await writeFile(
    source,
    {
      ...choices,
      onDescribed: keepTable,
      parts: parts?.map((part) => sourceOf(part, host.readBlob)),
      topology: topology && sourceOf(topology, host.readBlob),
    },
    host,
  );
  return finish(writing, { source: await keeping });
});
