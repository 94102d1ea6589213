import type { FrameRange } from '#shared/charts/series-in-steps';

/** `A:B` includes both ends, and either may be left out. A single number is that frame alone. */
export function parseFrames(text: string): FrameRange {
  const [, first, colon, last] = /^(\d*)(:?)(\d*)$/.exec(text) ?? [];
  const range: FrameRange = [Number(first), colon ? Number(last || Infinity) : Number(first)];
  if (text && range[0] <= range[1]) return range;
  throw new Error(`"${text}" is not a range of frames. Write it like 0:99, with the first frame as 0.`);
}
