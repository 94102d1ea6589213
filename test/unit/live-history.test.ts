import { describe, expect, it } from 'vitest';
import { formatAge, hasStopped } from '../../client/tools/time/live-age.ts';
import { type Entry, HISTORY, nearestEntry, stretchOf, trimHistory } from '../../server/live/history.ts';

function stream({ rate, seconds, bytes, holdAt = Infinity }) {
  let entries: Entry[] = [];
  for (let sequence = 0; sequence < rate * seconds; sequence++) {
    const entry = { sequence, at: (sequence * 1000) / rate, bytes };
    entries = trimHistory([...entries, entry], sequence > holdAt ? { shown: holdAt, until: holdAt } : null);
  }
  return entries;
}

const span = (entries: Entry[]) => (entries.at(-1).at - entries[0].at) / 1000;
const size = (entries: Entry[]) => entries.reduce((sum, { bytes }) => sum + bytes, 0);
const gaps = (entries: Entry[]) => entries.slice(1).map(({ at }, before) => at - entries[before].at);

describe('a live history', () => {
  it('keeps every frame of the last minute of a light stream', () => {
    const entries = stream({ rate: 5, seconds: 200, bytes: 100_000 });
    expect(span(entries)).toBe(60);
    expect(new Set(gaps(entries))).toEqual(new Set([200]));
  });

  it('keeps over 30 seconds of a lidar stream whole', () => {
    const entries = stream({ rate: 10, seconds: 120, bytes: 30_000 * 16 });
    expect(span(entries)).toBeGreaterThan(30);
    expect(new Set(gaps(entries))).toEqual(new Set([100]));
  });

  it('thins a heavy stream evenly, and still covers 30 seconds', () => {
    const entries = stream({ rate: 30, seconds: 120, bytes: 1_200_000 });
    expect(size(entries)).toBeLessThanOrEqual(HISTORY.bytes);
    expect(span(entries)).toBeGreaterThan(30);
    expect(Math.max(...gaps(entries))).toBeLessThan(400);
    expect(entries.at(-1).sequence).toBe(30 * 120 - 1);
  });

  it('stays within its bytes with the largest frames', () => {
    expect(size(stream({ rate: 2, seconds: 100, bytes: 2 ** 26, holdAt: 50 }))).toBeLessThanOrEqual(
      HISTORY.bytes,
    );
  });

  it('stands still at a held frame while the stream runs on', () => {
    const entries = stream({ rate: 5, seconds: 400, bytes: 1000, holdAt: 500 });
    expect(nearestEntry(entries, 500).sequence).toBe(500);
    expect(stretchOf(entries, 500, 30).map(({ sequence }) => sequence)).toEqual(
      Array.from({ length: 151 }, (_, at) => 350 + at),
    );
    expect(entries.at(-1).sequence).toBe(1999);
  });
});

it('calls a stream stopped by its own pace, and gives the age of its frame', () => {
  const stoppedAfter = (gap) =>
    [2000, 5000, 40_000, 130_000].map((now) => hasStopped({ newestAt: 0, gap }, now));
  expect([33, 12_000, 3_600_000].map(stoppedAfter)).toEqual([
    [false, true, true, true],
    [false, false, true, true],
    [false, false, false, true],
  ]);
  expect([400, 12_000, 240_000].map((age) => formatAge(age, false))).toEqual([
    'now',
    '12 s ago',
    '4 min ago',
  ]);
  expect(formatAge(400, true)).toBe('0 s ago');
});
