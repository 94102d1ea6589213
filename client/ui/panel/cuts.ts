import { boxCentre, boxSize } from '#shared/projection/box';
import type { Box } from '#shared/projection/camera';
import { mapAxes } from '#shared/projection/vector';

/** A slab's open sides, which later frames and a growing scan never reach. It still fits a float32. */
const OPEN = 1e30;

export function withSpan({ min, max }: Box, axis: number, [low, high]: readonly [number, number]): Box {
  return {
    min: mapAxes((own) => (own === axis ? low : min[own])),
    max: mapAxes((own) => (own === axis ? high : max[own])),
  };
}

export function createSlab(axis: number, centre: number, thickness: number): Box {
  const everywhere: Box = { min: [-OPEN, -OPEN, -OPEN], max: [OPEN, OPEN, OPEN] };
  return withSpan(everywhere, axis, [centre - thickness / 2, centre + thickness / 2]);
}

/** The one axis along which a cut is closed, if it is a slab. */
export function slabAxis({ max }: Box): number | undefined {
  const closed = [0, 1, 2].filter((axis) => max[axis] < OPEN);
  return closed.length === 1 ? closed[0] : undefined;
}

export function firstSlab(data: Box, axis: number): Box {
  return createSlab(axis, boxCentre(data)[axis], boxSize(data)[axis] / 5);
}

export function firstBox(data: Box): Box {
  const side = (sign: number): Box['min'] =>
    mapAxes((axis) => boxCentre(data)[axis] + sign * 0.3 * boxSize(data)[axis]);
  return { min: side(-1), max: side(1) };
}
