/** A frame in the short-lived store. */
export interface Entry {
  sequence: number;
  /** When it arrived, in milliseconds. */
  at: number;
  bytes: number;
}

export const HISTORY = {
  seconds: 60,
  /** A stream too heavy for the bounds loses what is older than this first, and then frames in between. */
  leastSeconds: 35,
  bytes: 256 * 2 ** 20,
  frames: 600,
};

/** Viewers may be fetching these. */
const NEWEST_KEPT = 2;

function isOverBounds(entries: readonly Entry[]): boolean {
  return (
    entries.length > HISTORY.frames || entries.reduce((sum, { bytes }) => sum + bytes, 0) > HISTORY.bytes
  );
}

/** The entry whose loss leaves the smallest gap, which keeps the rest evenly spread in time. */
function leastMissed(entries: readonly Entry[], held: number | null): number {
  let least = entries[0].sequence === held ? -1 : 0;
  let smallestGap = Infinity;
  for (let at = 1; at < entries.length - NEWEST_KEPT; at++) {
    const gap = entries[at + 1].at - entries[at - 1].at;
    if (gap < smallestGap && entries[at].sequence !== held) [least, smallestGap] = [at, gap];
  }
  return least;
}

/** What to keep of a stream's frames, oldest first. While one is held, the history stands still at it. */
export function trimHistory<Kept extends Entry>(entries: readonly Kept[], held: number | null): Kept[] {
  const end = entries.find(({ sequence }) => sequence === held) ?? entries[entries.length - 1];
  const kept = entries.filter(
    ({ sequence, at }, index) =>
      index >= entries.length - NEWEST_KEPT ||
      (sequence <= end.sequence && at >= end.at - HISTORY.seconds * 1000),
  );
  while (kept.length > NEWEST_KEPT + 1 && isOverBounds(kept)) {
    kept.splice(kept[1].at <= end.at - HISTORY.leastSeconds * 1000 ? 0 : leastMissed(kept, held), 1);
  }
  return kept;
}

/** The frame that stands for a sequence number, which may itself have been thinned out. */
export function nearestEntry<Kept extends Entry>(
  entries: readonly Kept[],
  sequence: number,
): Kept | undefined {
  return entries.findLast((entry) => entry.sequence <= sequence) ?? entries.at(0);
}

/** The entries of the seconds that end at a sequence number. */
export function stretchOf(entries: readonly Entry[], last: number, seconds: number): Entry[] {
  const end = nearestEntry(entries, last);
  return end
    ? entries.filter(({ sequence, at }) => sequence <= end.sequence && at >= end.at - seconds * 1000)
    : [];
}
