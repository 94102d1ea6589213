import { referencedBlobs } from '#shared/chunks/blob-tree';
import { readManifest } from '#shared/chunks/manifest';
import { openDataset } from '#shared/chunks/open-dataset';
import { encodeIndex } from '#shared/chunks/writing/encode-index';
import type { Dataset, ReadBlob, WriteBlob } from '#shared/data/dataset';
import type { BallId } from '#shared/data/frame';
import { BallroomError } from '#shared/protocol/errors';
import type { Thinning } from '#shared/protocol/room-file';
import { applyChanges } from '#shared/room/apply';
import { blobsOfDocument } from '#shared/room/blob-references';
import type { Change, RoomDocument } from '#shared/room/document';
import { remainsOf, thinLayer } from './thin-layer.ts';

export interface FitHost {
  readBlob: ReadBlob;
  writeBlob: WriteBlob;
  /** The bytes that a blob takes in the file. */
  sizeOf(hash: string): Promise<number>;
}

export interface FitInput extends Pick<Thinning, 'thin'> {
  document: RoomDocument;
  /** What all its blobs may take. */
  bytes: number;
}

export interface FittedRoom {
  document: RoomDocument;
  /** What is left of each layer that was thinned, in words. Empty for a whole room. */
  thinned: string;
}

interface SizedLayer {
  id: string;
  dataset: Dataset;
  bytes: number;
}

/** A trajectory that is down to this many frames gives up balls instead. */
const FEWEST_FRAMES = 10;
/** A sample packs worse than the whole, so the aim is a little low, and lower after each miss. */
const MARGIN = 0.9;
const ATTEMPTS = 6;
/** Positions take many times what other columns do, so an estimate needs many blobs. */
const FEWEST_MEASURED = 200;

/** Exact up to `enough`, and past that an estimate: in the order of their hashes, blobs come at random. */
async function sizeOfAll(hashes: Iterable<string>, enough: number, { sizeOf }: FitHost): Promise<number> {
  const shuffled = [...hashes].sort();
  let bytes = 0;
  for (const [at, hash] of shuffled.entries()) {
    bytes += await sizeOf(hash);
    if (bytes > enough && at >= FEWEST_MEASURED) return (bytes * shuffled.length) / (at + 1);
  }
  return bytes;
}

async function sizeOfRoom(document: RoomDocument, enough: number, host: FitHost): Promise<number> {
  const hashes: string[][] = [];
  for (const [root, kind] of blobsOfDocument(document))
    hashes.push(kind === 'manifest' ? [...(await referencedBlobs(root, host.readBlob))] : [root]);
  return sizeOfAll(new Set(hashes.flat()), enough, host);
}

function withManifest(id: string, manifest: string): Change {
  return { type: 'patch', collection: 'layers', id, fields: { manifest } };
}

/** A table's uploaded file is kept only for choosing other axes, and is larger than all its columns. */
async function withoutSources(document: RoomDocument, host: FitHost): Promise<RoomDocument> {
  const changes: Change[] = [];
  for (const [id, layer] of Object.entries(document.layers)) {
    const { source, description, ...rest } = await readManifest(layer.manifest, host.readBlob);
    if (!source) continue;
    const bare = { ...rest, description: { ...description, axisChoices: undefined } };
    changes.push(withManifest(id, await host.writeBlob(encodeIndex(bare))));
  }
  return applyChanges(document, changes);
}

/** The most that any one layer may take. Layers below it stay whole, and the others share what is left. */
function allowanceAmong(layers: readonly SizedLayer[], bytes: number): number {
  const sizes = layers.map((layer) => layer.bytes).sort((a, b) => a - b);
  let left = bytes;
  for (const [at, size] of sizes.entries()) {
    const even = left / (sizes.length - at);
    if (size > even) return even;
    left -= size;
  }
  return MARGIN * (sizes.at(-1) ?? 0);
}

/** A chart of a measurement outlives the measurement, also in a saved view. */
function chartedBalls({ styles, views }: RoomDocument): { layer: string; id: BallId }[] {
  return [styles, ...Object.values(views).map((view) => view.styles)]
    .flatMap((each) => Object.entries(each))
    .flatMap(([layer, { charts }]) =>
      (charts ?? []).flatMap((chart) => {
        if (chart.kind !== 'series') return [];
        const { quantity } = chart;
        if (quantity.of === 'drawn') return quantity.balls;
        const places = 'at' in quantity ? quantity.at : [];
        return places.flatMap((place) => (typeof place === 'string' ? [] : { layer, ...place }));
      }),
    );
}

function pinnedBalls(document: RoomDocument, layer: string): Set<BallId> {
  const { notes, measurements, answers } = document;
  const balls = [
    ...[...Object.values(notes), ...Object.values(answers)].flatMap(({ ball }) => ball ?? []),
    ...Object.values(measurements).flatMap(({ balls }) => balls),
    ...chartedBalls(document),
  ];
  return new Set(balls.filter((ball) => ball.layer === layer).map(({ id }) => id));
}

/** Takes whatever names a frame to the nearest one that is left. */
function renumberFrames(document: RoomDocument, stride: number, frameCount: number): RoomDocument {
  const last = Math.ceil(frameCount / stride) - 1;
  const moved = <Timed extends { frame: number }>(timed: Timed): Timed => ({
    ...timed,
    frame: Math.min(Math.round(timed.frame / stride), last),
  });
  const each = <Value>(
    records: Record<string, Value>,
    change: (value: Value) => Value,
  ): Record<string, Value> =>
    Object.fromEntries(Object.entries(records).map(([id, value]) => [id, change(value)]));
  const realigned = (styles: RoomDocument['styles']): RoomDocument['styles'] =>
    each(styles, (style) => (style.align ? { ...style, align: moved(style.align) } : style));
  const { settings, styles, notes, views } = document;
  return {
    ...document,
    settings: { ...settings, playback: moved(settings.playback) },
    styles: realigned(styles),
    notes: each(notes, moved),
    views: each(views, (view) => ({ ...moved(view), styles: realigned(view.styles) })),
  };
}

/** All layers play on one clock, so all that move lose the same frames. */
async function thinRoom(
  { document, bytes, thin }: FitInput,
  layers: readonly SizedLayer[],
  writeBlob: WriteBlob,
): Promise<RoomDocument> {
  const allowance = allowanceAmong(layers, bytes);
  const strides = layers.map(({ dataset, bytes }) =>
    Math.min(Math.ceil(bytes / allowance), Math.floor(dataset.frameCount / FEWEST_FRAMES)),
  );
  const stride = thin === 'balls' ? 1 : Math.max(1, ...strides);
  const longest = Math.max(...layers.map(({ dataset }) => dataset.frameCount));
  const changes: Change[] = [];
  for (const { id, dataset, bytes } of layers) {
    const frameShare = Math.ceil(dataset.frameCount / stride) / dataset.frameCount;
    const losesFramesOnly = stride > 1 && bytes / stride <= allowance && dataset.frameCount > stride;
    const share = losesFramesOnly ? 1 : Math.min(1, allowance / (bytes * frameShare));
    if (share === 1 && frameShare === 1) continue;
    const cut = { stride, share, pinned: pinnedBalls(document, id) };
    changes.push(withManifest(id, await thinLayer(dataset, cut, writeBlob)));
  }
  return applyChanges(stride > 1 ? renumberFrames(document, stride, longest) : document, changes);
}

async function described(document: RoomDocument, { readBlob }: FitHost): Promise<FittedRoom> {
  const sentences: string[] = [];
  for (const { name, manifest } of Object.values(document.layers)) {
    const remains = remainsOf((await readManifest(manifest, readBlob)).description);
    if (remains.length > 0) sentences.push(`${name} has only ${remains.join(', and of that ')}.`);
  }
  return { document, thinned: sentences.join(' ') };
}

function doesNotFit(): BallroomError {
  return new BallroomError('too-large', 'The room does not fit in a file of that size. Allow a larger one.');
}

/** The room with blobs of no more than so many bytes: whole if it can be, and else thinned. */
export async function fitRoom(input: FitInput, host: FitHost): Promise<FittedRoom> {
  const { bytes } = input;
  const document = await withoutSources(input.document, host);
  if ((await sizeOfRoom(document, bytes, host)) <= bytes) return described(document, host);
  if (input.thin === 'never') throw doesNotFit();
  const layers: SizedLayer[] = [];
  for (const [id, { manifest }] of Object.entries(document.layers)) {
    const size = await sizeOfAll(await referencedBlobs(manifest, host.readBlob), bytes, host);
    layers.push({ id, dataset: await openDataset(manifest, host.readBlob), bytes: size });
  }
  for (let attempt = 0, aim = MARGIN * bytes; attempt < ATTEMPTS && aim > 0; attempt++) {
    const fitted = await thinRoom({ ...input, document, bytes: aim }, layers, host.writeBlob);
    const size = await sizeOfRoom(fitted, bytes, host);
    if (size <= bytes) return described(fitted, host);
    aim *= (MARGIN ** (attempt + 1) * bytes) / size;
  }
  throw doesNotFit();
}
