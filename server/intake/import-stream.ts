import { errorFrom } from '#shared/protocol/errors';
import type { ImportResult, TableChoices } from '#shared/protocol/imports';
import { writePieces } from '#shared/protocol/pieces';
import { randomId } from '#shared/room/ids';
import { DraftBlobs } from '../imports/draft-blobs.ts';
import type { Importer } from '../imports/importer.ts';
import { laneOf } from '../imports/lane.ts';
import { warmUp } from '../jobs/lanes.ts';
import { type Asker, type Intake, planImport } from './plans.ts';

export interface StreamedFile extends TableChoices {
  layer: string;
  name: string;
  filename: string;
  size?: number;
  bytes: AsyncIterable<Uint8Array>;
}

/** Takes a whole file as it arrives, and resolves once it is a layer. */
export async function importStream(
  intake: Intake,
  importer: Importer,
  asker: Asker,
  { layer, name, filename, size, columns, header, sheet, bytes }: StreamedFile,
): Promise<ImportResult> {
  const id = randomId();
  const blobs = new DraftBlobs(intake.context, asker.room, id);
  function writePiece(piece: Uint8Array): Promise<string> {
    warmUp('imports/file-job', laneOf([{ name: filename, size }]));
    return blobs.writeBlob(piece);
  }
  const file = await writePieces(filename, bytes, writePiece).catch(async (error) => {
    await blobs.discard({ added: true });
    throw error;
  });
  const plan = planImport(intake, asker, {
    from: 'file',
    id,
    layer,
    name,
    file,
    columns: columns && [...columns],
    header,
    sheet,
  });
  for (;;) {
    const status = await importer.ask(plan, 1000);
    if (status.state === 'failed') throw errorFrom(status);
    if (status.state === 'done') return status.result;
  }
}
