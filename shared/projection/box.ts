import type { Box, ObjectTransform, Vector } from './camera.ts';
import { transformPoint } from './transform.ts';
import { mapAxes, mix, subtract } from './vector.ts';

export function boxCentre({ min, max }: Box): Vector {
  return mix(min, max, 0.5);
}

export function boxSize({ min, max }: Box): Vector {
  return subtract(max, min);
}

/** Bit 0 of a corner's index picks the larger x, bit 1 the larger y and bit 2 the larger z. */
export function boxCorners({ min, max }: Box): Vector[] {
  return Array.from({ length: 8 }, (_, corner) =>
    mapAxes((axis) => ((corner >> axis) & 1 ? max : min)[axis]),
  );
}

/** The smallest box around one or more points. */
export function boxAround(points: readonly Vector[]): Box {
  return {
    min: mapAxes((axis) => points.reduce((least, point) => Math.min(least, point[axis]), Infinity)),
    max: mapAxes((axis) => points.reduce((most, point) => Math.max(most, point[axis]), -Infinity)),
  };
}

export function joinBoxes(boxes: readonly Box[]): Box {
  return boxAround(boxes.flatMap(({ min, max }) => [min, max]));
}

export function growBox({ min, max }: Box, margin: number): Box {
  return { min: mapAxes((axis) => min[axis] - margin), max: mapAxes((axis) => max[axis] + margin) };
}

/** The box in the world that holds a box of the file's coordinates. */
export function transformBox(transform: ObjectTransform, box: Box): Box {
  return boxAround(boxCorners(box).map((corner) => transformPoint(transform, corner)));
}
