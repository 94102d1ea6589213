import { boxCentre, boxCorners } from './box.ts';
import type { Box, UpAxis, Vector, ViewCamera, Viewport } from './camera.ts';
import { applyMatrix } from './matrix.ts';
import { cameraRotation } from './orientation.ts';
import { subtract, ZERO } from './vector.ts';

export const DEFAULT_CAMERA: ViewCamera = {
  position: ZERO,
  pan: 0,
  pitch: 0,
  tilt: 0,
  focalLength: 300,
  fov: (40 * Math.PI) / 180,
  near: null,
  orthographic: false,
};

/** How much of the way to the picture's edge a fitted box reaches. */
const FILL = 0.94;

/**
 * A camera with the angles and lens of `from` that shows the whole box, in the part that the shift leaves free.
 * Given the `outline` points of what is in the box, it comes as close as they allow.
 */
export function fitCamera(
  box: Box,
  viewport: Viewport,
  from: ViewCamera,
  up: UpAxis,
  outline: readonly Vector[] = boxCorners(box),
): ViewCamera {
  const position = boxCentre(box);
  const rotation = cameraRotation(from, up);
  const [shiftX, shiftY] = viewport.shift ?? [0, 0];
  const shorterSide = Math.max(1, Math.min(viewport.width, viewport.height));
  const slope = (side: number, shift: number): number =>
    (FILL * Math.tan(from.fov / 2) * Math.max(1, side - 2 * Math.abs(shift), side / 4)) / shorterSide;
  const distances = outline.map((corner) => {
    const [x, y, depth] = applyMatrix(rotation, subtract(corner, position));
    const toFit = Math.max(
      Math.abs(x) / slope(viewport.width, shiftX),
      Math.abs(y) / slope(viewport.height, shiftY),
    );
    // Even a needle that points at the eye must end in front of it.
    return Math.max(from.orthographic ? toFit : toFit - depth, -depth / FILL);
  });
  return { ...from, position, focalLength: Math.max(...distances) || 1, near: null };
}
