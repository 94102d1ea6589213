import type { LiveNotice } from '#shared/protocol/notices';
import type { Layer } from '#shared/room/records';
import { type Entry, type Hold, sizeOf, trimHistory } from './history.ts';

/** How long frames stay in the short-lived store, and a silent stream with them. */
export const STREAM_LIFETIME = 15 * 60_000;

const SILENCE = { least: 2000, most: 60_000 };
/** A stream that never pauses is stored this often. */
const CHECKPOINT = 5 * 60_000;
/** Parts that have no levels yet, all of which a viewer must load. */
const WAITING_BALLS = 200_000;
const WAITING_PARTS = 2000;
/** Enough that other scripts on the same layer do not push an id out before its request is tried again. */
const REMEMBERED_REQUESTS = 256;

export interface StreamEntry extends Entry {
  balls: number;
  /** Parts are blobs. Frames that replace each other are on the bus. */
  hash?: string;
}

/** What the nodes know of a live layer. The journal stores it, so a new field must be optional. */
export interface Stream {
  /** Set when the layer accumulates: the stored balls, to which the entries add. */
  base: { manifest: string; balls: number } | null;
  /**
   * The stream lasts while its layer has one of these manifests. The first holds the stream up to `stored`.
   * A second is the one before, until the document has been given the first.
   */
  manifests?: string[];
  entries: StreamEntry[];
  newest: number;
  newestAt: number;
  /** The time between the two newest frames. */
  gap: number;
  /** The sequence number up to which the stream has been written as chunks. */
  stored: number;
  /** Since when frames have been waiting for that. */
  storedAt: number;
  hold?: Hold | null;
  /** The latest requests' ids, by which a repeated one is known. */
  requests: string[];
}

/** Sequence numbers start from the clock, so that no viewer takes a new stream's frame for one that it has. */
export function startStream(manifest: string, base: Stream['base'], now: number): Stream {
  const times = { newest: now, newestAt: now, gap: 0, stored: now, storedAt: now };
  return { base, manifests: [manifest], entries: [], requests: [], ...times };
}

export function belongsTo(stream: Stream | undefined, layer: Layer | undefined): stream is Stream {
  return Boolean(stream && layer && (stream.manifests?.includes(layer.manifest) ?? true));
}

/** Other data in its layer ends a stream at once. That of a removed layer waits a while for an undo. */
export function isOver(stream: Stream, layer: Layer | undefined, now: number): boolean {
  return layer ? !belongsTo(stream, layer) : now - stream.newestAt >= STREAM_LIFETIME;
}

/** Whether the document names everything that the stream has been sent. */
export function isStored({ stored, newest, manifests = [] }: Stream): boolean {
  return stored === newest && manifests.length < 2;
}

/** The bus has lost the pushed frames, and only the journal's word of them is left. */
export function hasLostFrames({ base, entries }: Stream): boolean {
  return !base && entries.length === 0;
}

export function addEntry(stream: Stream, entry: StreamEntry, request?: string): Stream {
  const next = {
    ...stream,
    entries: [...stream.entries, entry],
    newest: entry.sequence,
    newestAt: entry.at,
    gap: entry.at - stream.newestAt,
    storedAt: isStored(stream) ? entry.at : stream.storedAt,
    requests: stream.requests.concat(request ?? []).slice(-REMEMBERED_REQUESTS),
  };
  if (stream.base) return next;
  const alive = next.entries.filter(({ at }) => at > entry.at - STREAM_LIFETIME);
  const hold = stream.hold && alive[0].sequence <= stream.hold.until ? stream.hold : null;
  return { ...next, hold, entries: trimHistory(alive, hold) };
}

/** Null resumes. */
export function holdAt(stream: Stream, sequence: number | null): Stream {
  if (sequence === null) return { ...stream, hold: null };
  const shown = Math.min(sequence, stream.newest);
  return { ...stream, hold: { shown, until: Math.max(shown, stream.hold?.until ?? stream.newest) } };
}

/** Gives up history, or the whole stream if the layer's stored data shows the same. Never a frozen one. */
export function shrinkTo(stream: Stream, bytes: number): Stream | undefined {
  if (stream.base || stream.hold) return stream;
  const entries = trimHistory(stream.entries, null, bytes);
  return sizeOf(entries) > bytes && isStored(stream) ? undefined : { ...stream, entries };
}

/** `replaced` is the manifest that the layer has at this moment. */
export function markStored(
  stream: Stream,
  written: { upTo: number; manifest: string; balls: number; replaced: string },
  now: number,
): Stream {
  const { upTo, manifest, balls, replaced } = written;
  const next = { ...stream, stored: upTo, storedAt: now, manifests: [manifest, replaced] };
  if (!stream.base) return next;
  return {
    ...next,
    base: { manifest, balls },
    entries: next.entries.filter(({ sequence }) => sequence > upTo),
  };
}

export function waitingBalls({ base, entries }: Stream): number {
  return base ? entries.reduce((sum, { balls }) => sum + balls, 0) : 0;
}

/** Whether it is time to store a stream although it has not paused. */
export function isDue(stream: Stream): boolean {
  const { base, entries, newestAt, storedAt } = stream;
  if (newestAt - storedAt >= CHECKPOINT) return true;
  if (!base) return false;
  return waitingBalls(stream) >= WAITING_BALLS || entries.length >= WAITING_PARTS;
}

/** How long to wait for another frame before storing. A slow but steady script is not taken for a silent one. */
export function storeDelay(before: Stream, stream: Stream): number {
  if (isDue(stream)) return 0;
  const pace = Math.min(before.gap, stream.gap);
  return Math.min(SILENCE.most, Math.max(SILENCE.least, 2 * pace));
}

export function noticeOf(layer: string, { base, entries, newest, newestAt, gap, hold }: Stream): LiveNotice {
  const [first] = entries;
  return {
    kind: 'live',
    layer,
    oldest: first?.sequence ?? newest + 1,
    newest,
    newestAt,
    gap,
    seconds: (newestAt - (first?.at ?? newestAt)) / 1000,
    held: hold?.shown ?? null,
    heldUntil: hold?.until ?? null,
    base: base?.manifest ?? null,
  };
}
