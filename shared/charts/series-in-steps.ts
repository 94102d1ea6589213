import { QueryError } from '../query/query-error.ts';
import type { Series } from './series.ts';

/** Frames in one step. The first ones are short, so that a line shows soon. */
const [FIRST_STEP, LONGEST_STEP, GROWTH] = [16, 256, 4];

export type FrameRange = [first: number, last: number];

type Ask = (frames: FrameRange) => Promise<Series>;
type OnProgress = (share: number, soFar: Series) => void;

async function joinSteps(ask: Ask, [first, wanted]: FrameRange, onProgress?: OnProgress): Promise<Series> {
  let step = onProgress ? FIRST_STEP : LONGEST_STEP;
  let series = await ask([first, Math.min(wanted, first + step - 1)]);
  const last = Math.min(wanted, series.frameCount - 1);
  for (;;) {
    step = Math.min(LONGEST_STEP, step * GROWTH);
    const next = first + series.frames.length;
    if (next > last) return series;
    onProgress?.(series.frames.length / (last + 1 - first), series);
    const { frames, times, values, unit } = await ask([next, Math.min(last, next + step - 1)]);
    series = {
      ...series,
      unit: series.unit || unit,
      frames: series.frames.concat(frames),
      times: series.times.concat(times),
      values: series.values.concat(values),
    };
  }
}

/**
 * Asks for a series a run of frames at a time, and so shows progress through any proxy and meets no deadline.
 * Every viewer cuts the same runs, and is answered from the server's cache.
 */
export async function seriesInSteps(
  ask: Ask,
  [first, last]: FrameRange = [0, Infinity],
  onProgress?: OnProgress,
): Promise<Series> {
  try {
    return await joinSteps(ask, [first, last], onProgress);
  } catch (error) {
    const isMistake = error instanceof QueryError || (error as { code?: string }).code === 'invalid';
    if (!isMistake) throw error;
    // One run may lack a ball or a value that others have. Only all the frames together can tell a mistake.
    return ask([first, Math.min(last, Number.MAX_SAFE_INTEGER)]);
  }
}
