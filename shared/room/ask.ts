import { withElements } from '../chemistry/given-elements.ts';
import { decodeColumns } from '../chunks/codec.ts';
import { openDataset } from '../chunks/open-dataset.ts';
import type { Dataset, ReadBlob } from '../data/dataset.ts';
import { createPieceCache } from '../data/piece-cache.ts';
import type { Box } from '../projection/camera.ts';
import { type BallSet, ballsWithIds } from '../query/ball-set.ts';
import { type DataSource, frameOf } from '../query/data-source.ts';
import { findMatches, type QueryScope } from '../query/evaluate.ts';
import { parseQuery } from '../query/parse.ts';
import { anyOf, inSet, mentions, type Predicate } from '../query/predicate.ts';
import { vocabularyOf } from '../query/vocabulary.ts';
import { assemblyShown } from '../style/periodicity.ts';
import { frameReached } from './capture.ts';
import type { RoomDocument } from './document.ts';
import type { Selection } from './records.ts';

const CACHE_BYTES = 256 * 2 ** 20;

/** A room as a script or the server has it, with no scene. */
export interface RoomData {
  document: RoomDocument;
  /** Stands in for these layers' manifests. */
  live?: ReadonlyMap<string, Dataset>;
  /** Server time, for playback. */
  now?: number;
  readBlob: ReadBlob;
}

export interface Reopened {
  /** Of the layer that is asked about, from an earlier question, with the columns that it has loaded. */
  source?: DataSource;
}

/** One frame of one layer, ready for queries. */
export interface AskedLayer extends QueryScope {
  frameIndex: number;
  /** In it, `selected` is the balls that anyone has highlighted in the layer. */
  parse(query: string): Promise<Predicate>;
  /** The balls that a selection has in this frame. */
  predicateOf(selection: Pick<Selection, 'ids' | 'query'>): Predicate;
  /** As a scene has it. Without this, a cut goes by the file's coordinates. */
  drawnWithin?(box: Box): (() => Promise<BallSet>) | undefined;
}

async function openSource(
  { document, live, readBlob }: RoomData,
  layer: string,
  signal: AbortSignal,
): Promise<DataSource> {
  const given = live?.get(layer) ?? (await openDataset(document.layers[layer].manifest, readBlob, signal));
  const elements = document.styles[layer]?.elements;
  const dataset = elements ? withElements(given, elements) : given;
  return {
    dataset,
    first: await dataset.frame(0),
    live: live?.has(layer) ?? false,
    load: createPieceCache(CACHE_BYTES, signal),
  };
}

/** Without a `frameIndex`, it is the frame that the room shows. A shorter layer stays at its last frame. */
export async function askLayer(
  room: RoomData & Reopened,
  layer: string,
  frameIndex?: number,
  signal: AbortSignal = new AbortController().signal,
): Promise<AskedLayer> {
  const source = room.source ?? (await openSource(room, layer, signal));
  const { frameCount, description } = source.dataset;
  const { document, now = Date.now(), readBlob } = room;
  const index = Math.min(frameCount - 1, frameIndex ?? frameReached(document, frameCount, now));
  const frame = await frameOf(source, index);
  const vocabulary = vocabularyOf(frame, description);

  function predicateOf({ ids, query = '' }: Pick<Selection, 'ids' | 'query'>): Predicate {
    if (!ids) return parseQuery(query, vocabulary);
    return inSet(ballsWithIds(async () => decodeColumns(await readBlob(ids))[0], ids));
  }

  const selected: BallSet[] = [];
  const assembly = assemblyShown(description, document.styles[layer]?.assembly);
  const scope = { source, frame, selected, assembly, signal };

  async function parse(query: string): Promise<Predicate> {
    const predicate = parseQuery(query, vocabulary);
    if (mentions(predicate, 'selected') && selected.length === 0) {
      const own = Object.values(document.selections).filter(
        (one) => one.layer === layer && one.effect === 'highlight',
      );
      selected.push(await findMatches(anyOf(...own.map(predicateOf)), scope));
    }
    return predicate;
  }

  return { ...scope, frameIndex: index, parse, predicateOf };
}

export function noSuchFrame(frame: number, frameCount: number): string {
  return `There is no frame ${frame}. Frames count from 0 to ${frameCount - 1}.`;
}
