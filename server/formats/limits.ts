import type { Place } from './format-error.ts';

export const MAX_FILE_BYTES = 200e9;
/** Of a file that must be in memory as a whole. */
export const MAX_HELD_BYTES = 2e9;
/** Unzipped. A sheet may become one string, and V8's strings end at 512 MiB. */
export const MAX_WORKBOOK_BYTES = 0.5e9;
/** In a frame that is held whole, as those of a trajectory are. */
export const MAX_BALLS = 50_000_000;
/** In a still that is read in batches, or appended to. Its rows are numbered in 32 bits. */
export const MAX_STILL_BALLS = 4_000_000_000;
export const MAX_FRAMES = 1_000_000;
export const MAX_COLUMNS = 4096;
/** Balls times columns, in one frame. */
const MAX_VALUES = 1_000_000_000;
export const MAX_LINE_BYTES = 16 * 2 ** 20;
export const MAX_HEADER_BYTES = 2 ** 20;
/** Gzip may expand to this many bytes, and `MAX_EXPANSION` more for each byte that it has read. */
export const FREE_EXPANSION_BYTES = 32 * 2 ** 20;
export const MAX_EXPANSION = 100;

export function grouped(count: number): string {
  return count.toLocaleString('en');
}

export function checkStillSize(place: Place, balls: number): void {
  if (balls > MAX_STILL_BALLS)
    throw place.fail(`${grouped(balls)} points are over the limit of ${grouped(MAX_STILL_BALLS)}`);
  if (!Number.isInteger(balls) || balls < 0)
    throw place.fail('the number of balls is not a whole number from 0 up');
}

/** Refuses a frame's size before any memory is set aside for it. */
export function checkSize(place: Place, balls: number, columns = 3): void {
  if (balls > MAX_BALLS) {
    throw place.fail(`a frame of ${grouped(balls)} balls is over the limit of ${grouped(MAX_BALLS)}`);
  }
  checkStillSize(place, balls);
  if (columns > MAX_COLUMNS) {
    throw place.fail(`${grouped(columns)} columns are over the limit of ${grouped(MAX_COLUMNS)}`);
  }
  if (balls * columns > MAX_VALUES) {
    const size = `${grouped(balls)} balls with ${columns} columns`;
    throw place.fail(`${size} are over the limit of ${grouped(MAX_VALUES)} values in a frame`);
  }
}
