import type { UpAxis, Vector } from '#shared/projection/camera';
import { rotationAt } from '#shared/room/clock';
import type { Change } from '#shared/room/document';
import type { Layer } from '#shared/room/records';

export const DEGREE = Math.PI / 180;

/** Radians a second. */
const GENTLE_RATE = 30 * DEGREE;

export function layerChange(id: string, fields: Partial<Layer>): Change[] {
  return [{ type: 'patch', collection: 'layers', id, fields }];
}

/** A new rate of spin, which carries on from the angle that the layer has reached. */
export function spinningAt(layer: Layer, rate: Vector, now: number): Pick<Layer, 'rotation' | 'spin'> {
  return { rotation: rotationAt(layer, now), spin: rate.some(Boolean) ? { rate, at: now } : null };
}

export function gentleSpin(up: UpAxis): Vector {
  return up === 'z' ? [0, 0, GENTLE_RATE] : [0, GENTLE_RATE, 0];
}
