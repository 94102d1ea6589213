import type { Vector } from '../projection/camera.ts';
import type { Layer, Playback } from './records.ts';

/** A layer's rotation at a server time, which is how everyone sees the same phase of a spin. */
export function rotationAt({ rotation, spin }: Layer, now: number): Vector {
  if (!spin) return rotation;
  const seconds = (now - spin.at) / 1000;
  const angle = (axis: number): number => (rotation[axis] + spin.rate[axis] * seconds) % (2 * Math.PI);
  return [angle(0), angle(1), angle(2)];
}

/** The frame on show at a server time. Its fraction is the way to the next frame. */
export function frameAt({ frame, rate, at, loop }: Playback, frameCount: number, now: number): number {
  const reached = frame + (rate * (now - at)) / 1000;
  if (loop && rate !== 0 && frameCount > 0) return ((reached % frameCount) + frameCount) % frameCount;
  return Math.max(0, Math.min(frameCount - 1, reached));
}

/** `40 ps`, `step 2,000`, or `t 0.5` where the file does not say. */
export function formatTime(time: number, unit?: string): string {
  if (unit === 'step') return `step ${time.toLocaleString('en')}`;
  const figures = Number.isInteger(time) ? time : Number(time.toPrecision(7));
  return unit ? `${figures} ${unit}` : `t ${figures}`;
}
