import { mat4 } from 'gl-matrix';
import type { Camera, UpAxis, Vector } from './camera.ts';
import { createDepthSorter } from './depth-sort.ts';
import { createMatrix } from './matrix.ts';
import { cameraRotation } from './orientation.ts';
import { objectRotation } from './transform.ts';
import { ZERO } from './vector.ts';

export interface ProjectOptions {
  /** Turns the object about its own origin: about x, then y, then z. */
  rotation?: Vector;
  /** Moves the object after its rotation. */
  translation?: Vector;
  /** Pixels taken off x and y. */
  shift?: readonly [x: number, y: number];
  /** A ball is visible when its depth is above this (default 0) and it lies in front of the eye. */
  near?: number;
  /** Pixels for each world unit at the camera's position (default 1). */
  zoom?: number;
  orthographic?: boolean;
  up?: UpAxis;
}

/** Indexed by ball. Only `depth` has a meaning for a ball that is not visible. */
export interface ProjectedFrame {
  /** Pixels from the centre of the picture. */
  x: Float32Array;
  y: Float32Array;
  /** A ball's radius on screen is `radius · scale · zoom`. */
  scale: Float32Array;
  depth: Float32Array;
  /** The indices of exactly the visible balls, far to near. Equal depths keep their index order. */
  order: Uint32Array;
}

export interface Projector {
  /** Projects x, y, z triples. The frame and its arrays are overwritten by the next call. */
  project(positions: Float32Array | Float64Array, camera: Camera, options?: ProjectOptions): ProjectedFrame;
}

const NO_OPTIONS: ProjectOptions = {};

function createFrame(count: number): ProjectedFrame {
  const column = (): Float32Array => new Float32Array(count);
  return { x: column(), y: column(), scale: column(), depth: column(), order: new Uint32Array(0) };
}

/** A projector owns its buffers, and makes new ones only when the number of balls changes. */
export function createProjector(): Projector {
  const sorter = createDepthSorter();
  const matrix = createMatrix();
  const turn = createMatrix();
  const offset = new Float64Array(3);
  let frame = createFrame(0);
  return {
    project(positions, camera, options = NO_OPTIONS) {
      const { rotation = ZERO, translation = ZERO, near = 0, up = '-y' } = options;
      if (positions.length % 3 !== 0) {
        throw new RangeError(`Expected x, y, z triples, but got ${positions.length} numbers`);
      }
      if (!(camera.focalLength > 0)) {
        throw new RangeError(`Expected a focal length above 0, but got ${camera.focalLength}`);
      }
      if (frame.depth.length !== positions.length / 3) frame = createFrame(positions.length / 3);
      for (let axis = 0; axis < 3; axis++) offset[axis] = translation[axis] - camera.position[axis];
      mat4.translate(matrix, cameraRotation(camera, up, matrix), offset);
      mat4.multiply(matrix, matrix, objectRotation(rotation, turn));
      projectAll(positions, matrix, camera.focalLength, options, frame);
      // A ball at the very eye must stay out although its depth is rounded to float32.
      frame.order = sorter.sort(frame.depth, Math.max(near, Math.fround(-camera.focalLength)));
      return frame;
    },
  };
}

function projectAll(
  positions: Float32Array | Float64Array,
  matrix: Float64Array,
  focalLength: number,
  { zoom = 1, shift, orthographic = false }: ProjectOptions,
  frame: ProjectedFrame,
): void {
  const xx = matrix[0] * zoom;
  const xy = matrix[4] * zoom;
  const xz = matrix[8] * zoom;
  const xOffset = matrix[12] * zoom;
  const yx = matrix[1] * zoom;
  const yy = matrix[5] * zoom;
  const yz = matrix[9] * zoom;
  const yOffset = matrix[13] * zoom;
  const zx = matrix[2];
  const zy = matrix[6];
  const zz = matrix[10];
  const zOffset = matrix[14];
  const shiftX = +(shift?.[0] ?? 0);
  const shiftY = +(shift?.[1] ?? 0);
  const eye = +focalLength;
  // Leaving the depth out makes the scale exactly 1.
  const perspective = orthographic ? 0 : 1;
  const { x: screenX, y: screenY, scale: scales, depth: depths } = frame;
  for (let ball = 0, at = 0, count = depths.length | 0; ball < count; ball++, at = (at + 3) | 0) {
    const x = positions[at];
    const y = positions[(at + 1) | 0];
    const z = positions[(at + 2) | 0];
    const depth = zx * x + zy * y + zz * z + zOffset;
    const scale = eye / (eye + perspective * depth);
    screenX[ball] = (xx * x + xy * y + xz * z + xOffset) * scale - shiftX;
    screenY[ball] = (yx * x + yy * y + yz * z + yOffset) * scale - shiftY;
    scales[ball] = scale;
    depths[ball] = depth;
  }
}
