import type { LiveNotice } from '#shared/protocol/notices';
import { type Entry, trimHistory } from './history.ts';

/** How long frames stay in the short-lived store, and a silent stream with them. */
export const STREAM_LIFETIME = 15 * 60_000;

const SILENCE = { least: 2000, most: 60_000 };
/** A stream that never pauses is stored this often. */
const CHECKPOINT = 5 * 60_000;
/** Storing an accumulating layer writes all of it anew, so the parts wait until they add half as much again. */
const WAITING_BALLS = { least: 200_000, most: 3_000_000 };
const WAITING_PARTS = 2000;
const STORED_BALLS_A_MILLISECOND = 200;
const REMEMBERED_REQUESTS = 16;

export interface Part extends Entry {
  balls: number;
  /** Parts are blobs, which nothing pushes out. Frames that replace each other are on the bus. */
  hash?: string;
}

/** What the nodes know of a live layer. */
export interface Stream {
  /** Set when the layer accumulates: the stored balls, to which the entries add. */
  base: { manifest: string; balls: number } | null;
  entries: Part[];
  newest: number;
  newestAt: number;
  /** The time between the two newest frames. */
  gap: number;
  /** The sequence number up to which the layer's manifest holds the stream. */
  stored: number;
  storedAt: number;
  held: number | null;
  /** What the editor asked for, which may lie between two entries. The room is told this, so they know their hold. */
  heldAs?: number;
  /** The latest requests' ids, by which a repeated one is known. */
  requests: string[];
}

/** Sequence numbers start from the clock, so that no viewer takes a new stream's frame for one that it has. */
export function startStream(base: Stream['base'], now: number): Stream {
  return {
    base,
    entries: [],
    newest: now,
    newestAt: now,
    gap: 0,
    stored: now,
    storedAt: now,
    held: null,
    requests: [],
  };
}

export function addEntry(stream: Stream, entry: Part, request?: string): Stream {
  const requests = stream.requests.concat(request ?? []).slice(-REMEMBERED_REQUESTS);
  const next = {
    ...stream,
    entries: [...stream.entries, entry],
    newest: entry.sequence,
    newestAt: entry.at,
    gap: entry.at - stream.newestAt,
    requests,
  };
  if (stream.base) return next;
  const alive = next.entries.filter(({ at }) => at > entry.at - STREAM_LIFETIME);
  const held = alive.some(({ sequence }) => sequence === stream.held) ? stream.held : null;
  return { ...next, held, entries: trimHistory(alive, held) };
}

export function markStored(
  stream: Stream,
  stored: number,
  base: NonNullable<Stream['base']>,
  now: number,
): Stream {
  const next = { ...stream, stored, storedAt: now };
  return stream.base
    ? { ...next, base, entries: stream.entries.filter(({ sequence }) => sequence > stored) }
    : next;
}

export function waitingBalls({ base, entries }: Stream): number {
  return base ? entries.reduce((sum, { balls }) => sum + balls, 0) : 0;
}

/** Whether it is time to store a stream although it has not paused. */
export function isDue(stream: Stream): boolean {
  const { base, entries, newestAt, storedAt } = stream;
  if (newestAt - storedAt >= CHECKPOINT) return true;
  if (!base) return false;
  const full = Math.min(WAITING_BALLS.most, Math.max(WAITING_BALLS.least, base.balls / 2));
  return waitingBalls(stream) >= full || entries.length >= WAITING_PARTS;
}

/** How long to wait for another frame before storing. A slow but steady script is not taken for a silent one. */
export function storeDelay(before: Stream, stream: Stream): number {
  if (isDue(stream)) return 0;
  const pace = Math.min(before.gap, stream.gap);
  const cost = (stream.base?.balls ?? 0) / STORED_BALLS_A_MILLISECOND;
  return Math.min(SILENCE.most, Math.max(SILENCE.least, 2 * pace, cost));
}

export function noticeOf(
  layer: string,
  { base, entries, newest, newestAt, held, heldAs }: Stream,
): LiveNotice {
  const [first] = entries;
  return {
    kind: 'live',
    layer,
    oldest: first?.sequence ?? newest + 1,
    newest,
    seconds: (newestAt - (first?.at ?? newestAt)) / 1000,
    held: held === null ? null : (heldAs ?? held),
    base: base?.manifest ?? null,
  };
}
