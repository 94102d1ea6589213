import { answer } from '#shared/charts/questions';
import { createSampler, type Sampler, SERIES_HEADER, type Series, seriesRows } from '#shared/charts/series';
import type { FrameRange } from '#shared/charts/series-in-steps';
import { datasetOfFrame } from '#shared/data/memory-dataset';
import type { TableChoices } from '#shared/protocol/imports';
import { type CsvCell, csvCell } from '#shared/query/csv';
import { locateMistake, QueryError } from '#shared/query/query-error';
import { askLayer, noSuchFrame } from '#shared/room/ask';
import { createDocument, type RoomDocument } from '#shared/room/document';
import type { Quantity } from '#shared/style/charts';
import { pairFiles } from '#shared/sync/pair-files';
import { isArchive } from '../../archive/format.ts';
import { list } from '../../formats/format-error.ts';
import { withProgress } from '../../imports/sources.ts';
import { chooseLayers } from '../input/choose-layers.ts';
import { parseFrames } from '../input/frame-range.ts';
import { noBlobs, readUpTo } from '../input/read-up-to.ts';
import { isLink, sourceOf } from '../input/sources.ts';
import { subjectOfFiles } from '../input/subject.ts';
import { waitForLayers } from '../input/wait-for-layers.ts';
import { createProgress, type Progress } from '../output/progress.ts';
import { interruption, print } from '../output/terminal.ts';

export interface MeasureOptions extends TableChoices {
  at: string[];
  frames?: string;
  layer?: string;
}

interface Task extends Omit<MeasureOptions, 'frames'> {
  frames?: FrameRange;
  quantity: Quantity;
  progress: Progress;
  signal: AbortSignal;
}

type Rows = CsvCell[][];

function onlyLayer(document: RoomDocument, name?: string): string {
  const layers = chooseLayers(document, name);
  if (layers.length === 1) return layers[0];
  throw new Error(`Choose one of ${list(layers.map((id) => document.layers[id].name))} with --layer.`);
}

/** Takes each frame as it is read, so that memory follows a frame and nothing is stored. */
async function measureFiles(paths: string[], task: Task): Promise<Rows> {
  const { quantity, frames: [first, last] = [0, Infinity], progress, signal } = task;
  const sources = paths.map((path) =>
    withProgress(sourceOf(path, signal), (share) => progress.show('measuring', share)),
  );
  const layers = pairFiles(sources).filter(({ file }) => (task.layer ?? file.name) === file.name);
  if (layers.length !== 1)
    throw new Error(`Choose one of ${list(pairFiles(sources).map(({ file }) => file.name))} with --layer.`);
  const rows: Rows = [];
  let sampler: Sampler | undefined;
  let frameCount = 0;
  const document = { ...createDocument(''), styles: { file: { assembly: false as const } } };
  for await (const [index, { frame, description }] of readUpTo(last, layers[0], task)) {
    frameCount++;
    if (sampler && index < first) continue;
    const live = new Map([['file', datasetOfFrame(frame, description)]]);
    const asked = await askLayer({ document, live, readBlob: noBlobs }, 'file', 0);
    sampler ??= await createSampler(quantity, asked);
    if (index >= first) rows.push([index, frame.time, await sampler.valueIn(asked), sampler.unit]);
  }
  if (first >= frameCount) throw new Error(noSuchFrame(first, frameCount));
  await sampler?.check?.();
  return rows;
}

async function measureExport(
  paths: string[],
  { quantity, frames, layer, ...options }: Task,
): Promise<Series> {
  const room = await subjectOfFiles(paths, { ...options, lastFrame: frames?.[1] ?? Infinity });
  try {
    const asked = await askLayer(room, onlyLayer(room.document, layer), 0, options.signal);
    return await answer('series', { quantity, frames }, asked);
  } finally {
    await room.close();
  }
}

/** The server does the work, since the data is there. */
async function measureRoom(
  link: string,
  { quantity, frames, layer, progress, signal }: Task,
): Promise<Series> {
  const room = await (await import('../../sdk.ts')).joinRoom(link);
  try {
    await waitForLayers(room.client, signal);
    const { document } = room.client;
    const onProgress = (share: number): void => progress.show('measuring', share);
    return await room.layer(onlyLayer(document, layer)).series(quantity, { frames, signal, onProgress });
  } finally {
    await room.close();
  }
}

async function findRows(inputs: string[], task: Task): Promise<Rows> {
  if (isLink(inputs[0])) return seriesRows(await measureRoom(inputs[0], task));
  return inputs.some(isArchive) ? seriesRows(await measureExport(inputs, task)) : measureFiles(inputs, task);
}

export async function measure(inputs: string[], options: MeasureOptions): Promise<void> {
  const { at } = options;
  if (at.length < 2 || at.length > 4)
    throw new Error('Give --at twice for a distance, three times for an angle or four times for a dihedral.');
  const task: Task = {
    ...options,
    frames: options.frames === undefined ? undefined : parseFrames(options.frames),
    quantity: { of: 'measurement', at },
    progress: createProgress(),
    signal: interruption(),
  };
  const rows = await findRows(inputs, task)
    .catch((error) => {
      throw error instanceof QueryError ? new Error(locateMistake(error)) : error;
    })
    .finally(task.progress.clear);
  for (const row of [SERIES_HEADER, ...rows]) print(row.map(csvCell).join());
}
