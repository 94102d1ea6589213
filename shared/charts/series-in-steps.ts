import type { Series } from './series.ts';

/** Frames in one step. The first ones are short, so that a line shows soon. */
const [FIRST_STEP, LONGEST_STEP, GROWTH] = [16, 256, 4];

export type FrameRange = [first: number, last: number];

/**
 * Asks for a series a run of frames at a time, and so shows progress through any proxy and meets no deadline.
 * Every viewer cuts the same runs, and is answered from the server's cache.
 */
export async function seriesInSteps(
  ask: (frames: FrameRange) => Promise<Series>,
  [first, wanted]: FrameRange = [0, Infinity],
  onProgress?: (share: number, soFar: Series) => void,
): Promise<Series> {
  let step = onProgress ? FIRST_STEP : LONGEST_STEP;
  let series = await ask([first, Math.min(wanted, first + step - 1)]);
  const last = Math.min(wanted, series.frameCount - 1);
  for (;;) {
    step = Math.min(LONGEST_STEP, step * GROWTH);
    const next = first + series.frames.length;
    if (next > last) return series;
    onProgress?.(series.frames.length / (last + 1 - first), series);
    const { frames, times, values } = await ask([next, Math.min(last, next + step - 1)]);
    series = {
      ...series,
      frames: series.frames.concat(frames),
      times: series.times.concat(times),
      values: series.values.concat(values),
    };
  }
}
