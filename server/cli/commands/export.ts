import { createWriteStream } from 'node:fs';
import { basename } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { parseInput } from '#shared/protocol/errors';
import type { TableChoices } from '#shared/protocol/imports';
import { parseLink } from '#shared/protocol/link';
import { THINNED_HEADER, type Thinning, thinningSchema } from '#shared/protocol/room-file';
import { applyChanges } from '#shared/room/apply';
import { requestRoom } from '#shared/sync/api';
import { fitRoom } from '../../archive/fit-room.ts';
import { isArchive, isHtml } from '../../archive/format.ts';
import { archiveOf } from '../../archive/write-archive.ts';
import { htmlOf } from '../../archive/write-html.ts';
import { pack } from '../../blobs/packing.ts';
import { isLink } from '../input/sources.ts';
import { subjectOfFiles } from '../input/subject.ts';
import { choicesOf } from '../input/table-options.ts';
import { createProgress } from '../output/progress.ts';
import { interruption, say } from '../output/terminal.ts';
import { checkOutput, writeWhole } from '../output/write-whole.ts';

export interface ExportOptions extends TableChoices, Thinning {
  output: string;
}

function save(output: string, bytes: AsyncIterable<Uint8Array>, signal: AbortSignal): Promise<void> {
  return writeWhole(output, (path) =>
    pipeline(bytes, createWriteStream(path, { flush: true }), { signal }).finally(() =>
      signal.throwIfAborted(),
    ),
  );
}

async function exportLink(link: string, options: ExportOptions, signal: AbortSignal): Promise<string> {
  const { output, maxMb, thin } = options;
  const query = new URLSearchParams({ ...(maxMb && { maxMb: String(maxMb) }), ...(thin && { thin }) });
  const path = isHtml(output) ? `export.html?${query}` : 'export';
  const { body, headers } = await requestRoom(parseLink(link), path, { signal });
  await save(output, body as AsyncIterable<Uint8Array>, signal).catch((error) => {
    if (!(error instanceof TypeError)) throw error;
    throw new Error("The server broke off the export. See the server's log, and try again.");
  });
  return decodeURIComponent(headers.get(THINNED_HEADER) ?? '');
}

async function exportFiles(paths: string[], options: ExportOptions, signal: AbortSignal): Promise<string> {
  const { output } = options;
  const progress = createProgress();
  const reading = subjectOfFiles(paths, { ...choicesOf(options), lastFrame: Infinity, progress, signal });
  const { document, writeBlob, close, ...subject } = await reading.finally(progress.clear);
  try {
    const name = document.settings.name || basename(paths[0]);
    const room = applyChanges(document, [{ type: 'settings', fields: { name } }]);
    function readBlob(hash: string): Promise<Uint8Array> {
      signal.throwIfAborted();
      return subject.readBlob(hash);
    }
    const readPacked = async (hash: string): Promise<Buffer> => pack(hash, await readBlob(hash));
    const { bytes, thinned } = isHtml(output)
      ? await htmlOf(room, { readBlob, writeBlob, readPacked, runFitting: fitRoom }, options)
      : { bytes: await archiveOf(room, readPacked), thinned: '' };
    await save(output, bytes, signal);
    return thinned;
  } finally {
    await close();
  }
}

export async function exportRoom(inputs: string[], options: ExportOptions): Promise<void> {
  const { output, maxMb, thin } = options;
  await checkOutput(output, inputs);
  if (!isArchive(output)) throw new Error(`${output}: the name must end in .html or .ballroom.`);
  if (!isHtml(output) && (maxMb || thin))
    throw new Error('--max-mb and --thin are for an .html file. A .ballroom file is always whole.');
  parseInput(thinningSchema, options, 'size');

  const signal = interruption();
  const thinned = await (isLink(inputs[0])
    ? exportLink(inputs[0], options, signal)
    : exportFiles(inputs, options, signal));
  if (thinned) say(`${thinned} A larger --max-mb keeps more.`);
}
