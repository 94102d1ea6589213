import type { LiveNotice } from '#shared/protocol/notices';

const LEAST_SILENCE_MS = 3000;
/** So many frames in a row must fail to come before a slow script counts as stopped. */
const MISSED_FRAMES = 3;
/** One long pause does not make a script a slow one. */
const MOST_SILENCE_MS = 120_000;
const RECENT_MS = 1500;

export function hasStopped({ newestAt, gap }: LiveNotice, now: number): boolean {
  return now - newestAt > Math.min(MOST_SILENCE_MS, Math.max(LEAST_SILENCE_MS, MISSED_FRAMES * gap));
}

/** Only a frame of a running stream is of `now`. */
export function formatAge(milliseconds: number, isStill: boolean): string {
  if (!isStill && milliseconds < RECENT_MS) return 'now';
  const seconds = Math.max(0, milliseconds / 1000);
  if (seconds < 100) return `${seconds.toFixed(0)} s ago`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min ago` : `${Math.round(seconds / 3600)} h ago`;
}
