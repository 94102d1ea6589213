import { frameAt } from '#shared/room/clock';
import type { Playback } from '#shared/room/records';

/** The moment at which a control is pressed. */
export interface Moment {
  playback: Playback;
  frameCount: number;
  now: number;
}

export function frameOf({ playback, frameCount, now }: Moment): number {
  return Math.floor(frameAt(playback, frameCount, now));
}

/** False again once a trajectory that does not loop has run out. */
export function isPlaying(moment: Moment): boolean {
  const { rate, loop } = moment.playback;
  return rate !== 0 && (loop || frameOf(moment) !== (rate > 0 ? moment.frameCount - 1 : 0));
}

export function pausedAt({ playback, now }: Moment, frame: number): Playback {
  return { ...playback, frame, rate: 0, at: now };
}

/** From the frame on show, or from the start when that is the last. */
export function played(moment: Moment, rate: number): Playback {
  const frame = frameOf(moment);
  return { ...moment.playback, frame: frame >= moment.frameCount - 1 ? 0 : frame, rate, at: moment.now };
}

export function stepped(moment: Moment, step: 1 | -1): Playback {
  const { playback, frameCount } = moment;
  const frame = frameOf(moment) + step;
  return pausedAt(
    moment,
    playback.loop ? (frame + frameCount) % frameCount : Math.max(0, Math.min(frameCount - 1, frame)),
  );
}

/** With another speed or looping, and no jump in the picture. */
export function adjusted(moment: Moment, fields: Partial<Pick<Playback, 'rate' | 'loop'>>): Playback {
  const { playback, frameCount, now } = moment;
  const rate = isPlaying(moment) ? (fields.rate ?? playback.rate) : 0;
  return { frame: frameAt(playback, frameCount, now), rate, at: now, loop: fields.loop ?? playback.loop };
}
