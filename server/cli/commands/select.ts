import { once } from 'node:events';
import { statSync } from 'node:fs';
import type { Dataset } from '#shared/data/dataset';
import { datasetOfFrame } from '#shared/data/memory-dataset';
import type { TableChoices } from '#shared/protocol/imports';
import type { FoundBalls } from '#shared/query/ball-set';
import { findMatches } from '#shared/query/evaluate';
import { exportBalls, exportedColumns } from '#shared/query/export-csv';
import { locateMistake, QueryError } from '#shared/query/query-error';
import { type AskedLayer, askLayer, noSuchFrame } from '#shared/room/ask';
import { createDocument, createLayer, type RoomDocument } from '#shared/room/document';
import { pairFiles } from '#shared/sync/pair-files';
import { isArchive } from '../../archive/format.ts';
import { list, printable } from '../../formats/format-error.ts';
import type { ReadFrame } from '../../formats/reader.ts';
import { chooseLayers } from '../input/choose-layers.ts';
import { noBlobs, readUpTo } from '../input/read-up-to.ts';
import { isLink, sourceOf } from '../input/sources.ts';
import { type Subject, subjectOfFiles, subjectOfLink } from '../input/subject.ts';
import { choicesOf } from '../input/table-options.ts';
import { createProgress } from '../output/progress.ts';
import { interruption } from '../output/terminal.ts';

/** A larger file may hold more points than fit in memory, so it goes through chunks on the disk. */
const MOST_HELD_BYTES = 150e6;

export interface SelectOptions extends TableChoices {
  where: string;
  frame?: number;
  layer?: string;
  count?: boolean;
}

/** `frameCount` is that of the longest file, as far as it was read, where each layer holds only the wanted frame. */
type Opened = Subject & { frameCount?: number };

interface Found extends AskedLayer {
  name: string;
  balls: FoundBalls;
}

/** Takes each file's frame as it is read, since sorting and storing it would take several times as long. */
async function readFiles(
  paths: string[],
  { frame = 0, ...options }: SelectOptions,
  signal: AbortSignal,
): Promise<Opened> {
  const layers: Record<string, RoomDocument['layers'][string]> = {};
  const live = new Map<string, Dataset>();
  let frameCount = 0;
  for (const [order, pair] of pairFiles(paths.map((path) => sourceOf(path, signal))).entries()) {
    let last: ReadFrame | undefined;
    for await (const [index, read] of readUpTo(frame, pair, { ...options, signal })) {
      last = read;
      frameCount = Math.max(frameCount, index + 1);
    }
    if (!last) continue;
    layers[`file-${order}`] = createLayer(pair.file.name, '', order);
    live.set(`file-${order}`, datasetOfFrame(last.frame, last.description));
  }
  const document = { ...createDocument(''), layers };
  return { document, live, frameCount, readBlob: noBlobs, close: async () => {} };
}

function open(inputs: string[], options: SelectOptions, signal: AbortSignal): Promise<Opened> {
  if (isLink(inputs[0])) return subjectOfLink(inputs[0], signal);
  const bytes = inputs.reduce((sum, path) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0);
  const mayBeHuge = bytes > MOST_HELD_BYTES && !options.frame;
  if (!inputs.some(isArchive) && !mayBeHuge) return readFiles(inputs, options, signal);
  const progress = createProgress();
  const { frame: lastFrame = 0 } = options;
  return subjectOfFiles(inputs, { ...choicesOf(options), lastFrame, progress, signal }).finally(
    progress.clear,
  );
}

/** A layer that lacks the query's columns has no matches, as long as some layer has them. Only a room shows an assembly. */
async function findIn(
  room: Opened,
  { where, frame, layer }: SelectOptions,
  isRoom: boolean,
  signal: AbortSignal,
): Promise<Found[]> {
  const found: Found[] = [];
  let mistake: unknown;
  let { frameCount = 0 } = room;
  for (const id of chooseLayers(room.document, layer)) {
    const asked = await askLayer(room, id, frame, signal);
    frameCount = Math.max(frameCount, asked.source.dataset.frameCount);
    try {
      const balls = await findMatches(
        await asked.parse(where),
        isRoom ? asked : { ...asked, assembly: false },
      );
      found.push({ ...asked, name: room.document.layers[id].name, balls });
    } catch (error) {
      if (!(error instanceof QueryError)) throw error;
      mistake ??= error;
    }
  }
  if (frame !== undefined && frame >= frameCount) throw new Error(noSuchFrame(frame, frameCount));
  if (found.length === 0) throw mistake;
  return found;
}

/** A file's text cannot carry control characters into a terminal. A pipe gets it as it is. */
async function write(bytes: Uint8Array): Promise<void> {
  const { stdout } = process;
  const lines = stdout.isTTY && new TextDecoder().decode(bytes).split('\n').map(printable).join('\n');
  if (!stdout.write(lines || bytes)) await once(stdout, 'drain');
}

async function printRows(found: Found[]): Promise<void> {
  const matching = found.filter(({ balls }) => balls.count > 0);
  const headers = matching.map(({ source, frame }) =>
    exportedColumns(frame, source.dataset.description).join(),
  );
  if (new Set(headers).size > 1) {
    const names = list(matching.map(({ name }) => name));
    throw new Error(`There are matches in ${names}, whose columns differ. Choose one with --layer.`);
  }
  for (const [place, { source, frame, balls, name }] of (matching.length > 0
    ? matching
    : [found[0]]
  ).entries()) {
    const options = { plain: true, layer: found.length > 1 ? name : undefined, headed: place === 0 };
    for await (const bytes of exportBalls(source, frame, balls, options)) await write(bytes);
  }
}

export async function select(inputs: string[], options: SelectOptions): Promise<void> {
  const signal = interruption();
  const room = await open(inputs, options, signal);
  try {
    const found = await findIn(room, options, isLink(inputs[0]) || inputs.some(isArchive), signal);
    if (options.count) console.log(String(found.reduce((sum, { balls }) => sum + balls.count, 0)));
    else await printRows(found);
  } catch (error) {
    // A reader such as `head` that has seen enough is no failure.
    if ((error as NodeJS.ErrnoException).code === 'EPIPE') return;
    throw error instanceof QueryError ? new Error(locateMistake(error)) : error;
  } finally {
    await room.close();
  }
}
