/** A frame in the short-lived store. */
export interface Entry {
  sequence: number;
  /** When it arrived, in milliseconds. */
  at: number;
  bytes: number;
}

/** A freeze for everyone. The history stands still at `until`, wherever the editors then scrub to. */
export interface Hold {
  shown: number;
  until: number;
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
/** The newest, and one that may be on show. */
export const FEWEST_KEPT = NEWEST_KEPT + 1;

export function sizeOf(entries: readonly Entry[]): number {
  return entries.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** The frame that stands for a sequence number, which may itself have been thinned out. */
export function nearestEntry<Kept extends Pick<Entry, 'sequence'>>(
  entries: readonly Kept[],
  sequence: number,
): Kept | undefined {
  return entries.findLast((entry) => entry.sequence <= sequence) ?? entries.at(0);
}

/** The entry whose loss leaves the smallest gap, which keeps the rest evenly spread in time. */
function leastMissed(entries: readonly Entry[], shown?: Entry): number {
  let least = 0;
  let smallestGap = Infinity;
  for (let at = 1; at < entries.length - NEWEST_KEPT; at++) {
    const gap = entries[at + 1].at - entries[at - 1].at;
    if (gap < smallestGap && entries[at] !== shown) [least, smallestGap] = [at, gap];
  }
  return least;
}

/** What to keep of a stream's frames, oldest first. The newest are always among them. */
export function trimHistory<Kept extends Entry>(
  entries: readonly Kept[],
  hold: Hold | null,
  mostBytes = HISTORY.bytes,
): Kept[] {
  const end = nearestEntry(entries, hold?.until ?? Infinity);
  if (!end) return [];
  const shown = hold ? nearestEntry(entries, hold.shown) : undefined;
  const kept = entries.filter(
    ({ sequence, at }, index) =>
      index >= entries.length - NEWEST_KEPT ||
      (sequence <= end.sequence && at >= end.at - HISTORY.seconds * 1000),
  );
  while (kept.length > FEWEST_KEPT && (kept.length > HISTORY.frames || sizeOf(kept) > mostBytes)) {
    const oldestCanGo = kept[0] !== shown && kept[1].at <= end.at - HISTORY.leastSeconds * 1000;
    kept.splice(oldestCanGo ? 0 : leastMissed(kept, shown), 1);
  }
  return kept;
}

/** The entries of the seconds that end at a sequence number. */
export function stretchOf<Kept extends Entry>(
  entries: readonly Kept[],
  last: number,
  seconds: number,
): Kept[] {
  const end = nearestEntry(entries, last);
  return end
    ? entries.filter(({ sequence, at }) => sequence <= end.sequence && at >= end.at - seconds * 1000)
    : [];
}
