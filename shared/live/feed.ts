import { backoff } from '../async/backoff.ts';
import { createEmitter } from '../async/emitter.ts';
import { openDataset } from '../chunks/open-dataset.ts';
import { unpackFrame } from '../chunks/packed-frame.ts';
import { type Arrangement, arrange } from '../data/arrangement.ts';
import type { Dataset } from '../data/dataset.ts';
import { datasetOfFrame } from '../data/memory-dataset.ts';
import type { LiveNotice } from '../protocol/notices.ts';
import type { RoomClient } from '../sync/client.ts';
import { type Accumulated, accumulatedDataset, addPart } from './appended-parts.ts';

const PARTS_AT_ONCE = 8;
/** A stream that is back should show within a second or two. */
const MOST_DOUBLINGS = 3;

export interface ShownFrame {
  sequence: number;
  /** When it reached the server. Known for a frame that was the newest when it was fetched. */
  at?: number;
}

/** A viewer's side of live layers. It asks for one frame at a time, so a slow viewer skips the rest. */
export interface LiveFeed {
  /** By layer, for `SceneInput.live`. A new map after each change. */
  readonly datasets: ReadonlyMap<string, Dataset>;
  /** The frame behind each dataset. */
  readonly shown: ReadonlyMap<string, ShownFrame>;
  /** Holds layers at earlier frames, for this viewer alone. */
  setFrozen(frozen: ReadonlyMap<string, number>): void;
  /** Nothing is fetched while the page is hidden. */
  setHidden(hidden: boolean): void;
  /** Returns the way to stop listening. */
  onChange(listener: () => void): () => void;
  dispose(): void;
}

type FeedClient = Pick<RoomClient, 'notices' | 'on' | 'request' | 'readBlob'>;

interface Pulled extends ShownFrame {
  dataset: Dataset;
  arrangement?: Arrangement;
  accumulated?: Accumulated & { manifest: string };
}

/** Where live layers' data comes from: over HTTP for a viewer, and from its own stores for the server. */
export interface LiveSource extends Pick<RoomClient, 'notices' | 'readBlob'> {
  readFrame(layer: string, sequence: number): Promise<Uint8Array>;
}

export function liveSourceOf(client: Omit<FeedClient, 'on'>): LiveSource {
  return {
    notices: client.notices,
    readBlob: client.readBlob,
    async readFrame(layer, sequence) {
      const response = await client.request(`live/${layer}/frames/${sequence}`);
      return new Uint8Array(await response.arrayBuffer());
    },
  };
}

async function openBase(manifest: string, { readBlob }: LiveSource): Promise<Accumulated> {
  const dataset = await openDataset(manifest, readBlob);
  return { description: dataset.description, stored: await dataset.frame(0), parts: [] };
}

/** One step towards the wanted frame. */
async function pull(
  source: LiveSource,
  { layer, base: manifest, oldest, newest, newestAt }: LiveNotice,
  wanted: number,
  before?: Pulled,
): Promise<Pulled> {
  if (manifest === null) {
    const { frame, description } = unpackFrame(await source.readFrame(layer, wanted));
    const at = wanted === newest ? newestAt : undefined;
    // In the order and levels of a stored frame, renderers can cull it and thin it.
    const arrangement = arrange(frame, description, before?.arrangement);
    return { sequence: wanted, at, arrangement, dataset: datasetOfFrame(frame, description, arrangement) };
  }
  const carried = before?.accumulated?.manifest === manifest ? before : undefined;
  const earlier = carried?.accumulated ?? (await openBase(manifest, source));
  const first = carried ? carried.sequence + 1 : oldest;
  const length = Math.min(PARTS_AT_ONCE, wanted + 1 - first);
  const added = await Promise.all(
    Array.from({ length }, (_, at) => source.readFrame(layer, first + at).then(unpackFrame)),
  );
  const accumulated = { ...added.map(({ frame }) => frame).reduce(addPart, earlier), manifest };
  return { sequence: first + added.length - 1, dataset: accumulatedDataset(accumulated), accumulated };
}

function wantedOf(notice: LiveNotice, frozen?: number): number {
  return notice.base === null ? (frozen ?? notice.held ?? notice.newest) : notice.newest;
}

function isCurrent(pulled: Pulled | undefined, notice: LiveNotice, wanted: number): boolean {
  if (!pulled || (pulled.accumulated?.manifest ?? null) !== notice.base) return false;
  return pulled.accumulated ? pulled.sequence >= wanted : pulled.sequence === wanted;
}

function liveNotices({ notices }: Pick<RoomClient, 'notices'>): LiveNotice[] {
  return notices.filter((notice) => notice.kind === 'live');
}

/** The room's live layers at this moment, for a picture. */
export async function snapshotLive(source: LiveSource): Promise<Map<string, Dataset>> {
  const datasets = new Map<string, Dataset>();
  for (const notice of liveNotices(source)) {
    let pulled: Pulled | undefined;
    while (!isCurrent(pulled, notice, wantedOf(notice))) {
      pulled = await pull(source, notice, wantedOf(notice), pulled);
      datasets.set(notice.layer, pulled.dataset);
    }
  }
  return datasets;
}

export function createLiveFeed(client: FeedClient): LiveFeed {
  const layers = new Map<string, Pulled>();
  const busy = new Set<string>();
  const failures = new Map<string, number>();
  const events = createEmitter<{ change: undefined }>();
  let frozen: ReadonlyMap<string, number> = new Map();
  /** While any layer is frozen, those that accumulate wait here, so that the whole picture holds still. */
  let accumulatedUpTo: Map<string, number> | undefined;
  let paused = false;

  function publish(): void {
    feed.datasets = new Map([...layers].map(([layer, { dataset }]) => [layer, dataset]));
    feed.shown = new Map([...layers].map(([layer, { sequence, at }]) => [layer, { sequence, at }]));
    events.emit('change');
  }

  async function advance(notice: LiveNotice, wanted: number): Promise<void> {
    busy.add(notice.layer);
    const failed = failures.get(notice.layer) ?? 0;
    const pulled = await pull(liveSourceOf(client), notice, wanted, layers.get(notice.layer)).catch(
      // The frame has gone or the server is away; the last picture stays until a later try works.
      () =>
        new Promise<undefined>((resolve) =>
          setTimeout(() => resolve(undefined), backoff(Math.min(failed, MOST_DOUBLINGS))),
        ),
    );
    failures.set(notice.layer, pulled ? 0 : failed + 1);
    busy.delete(notice.layer);
    if (pulled) layers.set(notice.layer, pulled);
    catchUp();
    if (pulled) publish();
  }

  function catchUp(): void {
    const notices = liveNotices(client);
    const ended = [...layers.keys()].filter((layer) => !notices.some((notice) => notice.layer === layer));
    for (const layer of ended) layers.delete(layer);
    if (ended.length > 0) publish();
    if (!notices.some(({ layer, held }) => held !== null || frozen.has(layer))) accumulatedUpTo = undefined;
    else accumulatedUpTo ??= new Map(notices.map(({ layer, newest }) => [layer, newest]));
    for (const notice of paused ? [] : notices) {
      const lastPart = notice.base === null ? undefined : accumulatedUpTo?.get(notice.layer);
      const wanted = lastPart ?? wantedOf(notice, frozen.get(notice.layer));
      if (!busy.has(notice.layer) && !isCurrent(layers.get(notice.layer), notice, wanted)) {
        void advance(notice, wanted);
      }
    }
  }

  const stop = client.on('notices', catchUp);
  const feed = {
    datasets: new Map<string, Dataset>(),
    shown: new Map<string, ShownFrame>(),
    setFrozen(next: ReadonlyMap<string, number>): void {
      frozen = next;
      catchUp();
    },
    setHidden(hidden: boolean): void {
      paused = hidden;
      catchUp();
    },
    onChange: (listener: () => void): (() => void) => events.on('change', listener),
    dispose(): void {
      paused = true;
      events.clear();
      stop();
    },
  };
  catchUp();
  return feed;
}
