/** Where the room's clock has got to in a layer's frames. */
export interface Playhead {
  /** Its fraction is the way to the next frame. It may lie beyond the end of a short layer. */
  position: number;
  /** Frames a second; 0 unless time moves it on. */
  rate: number;
  loop: boolean;
  /** The frames of the room's longest layer. */
  length: number;
}

/** How a viewer is coping with a layer. */
export interface Pace {
  /** How long a frame has lately taken to load. */
  loadSeconds: number;
  /** How many frames may load at once. */
  slots: number;
  /** How many frames the cache holds. */
  capacity: number;
}

const MOST_AHEAD = 32;
/** A frame just passed is as likely to be asked for as one this many times further ahead. */
const BEHIND_WEIGHT = 3;

export function dueFrame({ position }: Playhead, frameCount: number): number {
  return Math.max(0, Math.min(frameCount - 1, Math.floor(position)));
}

/** Frames of play from `from` until `to`. Infinity if it never gets there. */
function framesUntil({ rate, loop, length }: Playhead, from: number, to: number): number {
  const steps = rate < 0 ? from - to : to - from;
  if (steps >= 0) return steps;
  return loop ? steps + length : Infinity;
}

/** How far the clock has run past a frame. */
export function lateness(playhead: Playhead, frameCount: number, frame: number): number {
  return framesUntil(playhead, frame, dueFrame(playhead, frameCount));
}

/** How long a cached frame will go unused, in frames of play. */
export function idleness(playhead: Playhead, frameCount: number, frame: number): number {
  const due = dueFrame(playhead, frameCount);
  if (playhead.rate === 0) return frame >= due ? frame - due : (due - frame) * BEHIND_WEIGHT;
  return framesUntil(playhead, due, frame);
}

/**
 * The frames to have ready, most urgent first. A slow viewer aims at where the clock will be when the load
 * ends, and takes only as many frames as it can keep up with.
 */
export function framesToLoad(
  playhead: Playhead,
  frameCount: number,
  { loadSeconds, slots, capacity }: Pace,
): number[] {
  const { position, rate, loop, length } = playhead;
  const due = dueFrame(playhead, frameCount);
  if (rate === 0) return due + 1 < frameCount ? [due, due + 1] : [due];
  const passing = Math.abs(rate) * loadSeconds;
  // A power of two, counted from frame 0, so that the choice holds still as the clock and the estimate move.
  const stride = 2 ** Math.ceil(Math.log2(Math.max(1, passing / slots)));
  const direction = Math.sign(rate);
  const start = Math.floor((position + direction * passing) / stride) * stride;
  const count = Math.max(
    1,
    Math.min(MOST_AHEAD, Math.ceil(Math.abs(rate)) + 2, capacity - Math.ceil(passing / stride) - 1),
  );
  const frames = Array.from({ length: count }, (_, step) => {
    const reached = start + direction * step * stride;
    return dueFrame(
      { ...playhead, position: loop ? ((reached % length) + length) % length : reached },
      frameCount,
    );
  });
  return [...new Set(frames)];
}
