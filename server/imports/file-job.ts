import { Readable } from 'node:stream';
import type { ImportFile, TableChoices, UploadedFile } from '#shared/protocol/imports';
import { writePieces } from '#shared/protocol/pieces';
import { COORDINATES_ONLY, extensionOf } from '#shared/sync/pair-files';
import { defineJob } from '../jobs/job.ts';
import { sourceOf } from './sources.ts';
import { writeFile } from './write-file.ts';
import { finish, type Written, withoutCopies } from './write-frames.ts';

export interface FileInput extends TableChoices {
  file: ImportFile;
  parts?: ImportFile[];
  topology?: ImportFile;
  scratchDirectory: string;
}

export default defineJob(async ({ file, parts, topology, ...choices }: FileInput, host): Promise<Written> => {
  const source = sourceOf(file, host.readBlob);
  const failure = new AbortController();
  let keeping: Promise<UploadedFile> | undefined;

  /** A table is kept, so that other columns can be chosen. Text is compressed while it is read. */
  function keepTable(): void {
    keeping ??=
      'pieces' in file
        ? Promise.resolve(file)
        : writePieces(
            file.name,
            Readable.from(source.open(), { signal: failure.signal, highWaterMark: 1 }),
            withoutCopies(host.writeBlob),
          );
    // A failure is thrown when its turn comes.
    keeping.catch(() => {});
  }

  const writing = await writeFile(
    source,
    {
      ...choices,
      onTextTable: keepTable,
      onDescribed: ({ axisChoices }) => axisChoices && keepTable(),
      parts: parts?.map((part) => sourceOf(part, host.readBlob)),
      topology: topology && sourceOf(topology, host.readBlob),
    },
    host,
  ).catch((error) => {
    failure.abort();
    throw error;
  });
  const written = await finish(writing, { source: await keeping });
  if (topology || !COORDINATES_ONLY.includes(extensionOf(file.name))) return written;
  const hint = 'The file does not name its atoms. Open it together with its GRO, PDB or PSF.';
  return { ...written, notices: [...written.notices, hint] };
});
