import { mat4, quat } from 'gl-matrix';
import type { Camera, UpAxis, Vector } from './camera.ts';
import { createMatrix, type Matrix, unrotate } from './matrix.ts';
import { add, scale, subtract } from './vector.ts';

export type Angles = Pick<Camera, 'pan' | 'pitch' | 'tilt'>;

export type Quaternion = readonly [x: number, y: number, z: number, w: number];

/** The camera's axes in the world, as unit vectors. */
export interface CameraAxes {
  right: Vector;
  down: Vector;
  forward: Vector;
}

/** Each is a turn about x and never a mirror, because molecules have a handedness. */
const UP_ROTATIONS: Record<UpAxis, Matrix> = {
  '-y': createMatrix(),
  y: Float64Array.of(1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1),
  z: Float64Array.of(1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1),
};

/** Nearer to a pole than this, pan and tilt turn about one axis, and pan takes the whole turn. */
const POLE = 1e-9;

/** Turns the world by the up axis, then by pan, pitch and tilt. */
export function cameraRotation(
  { pan, pitch, tilt }: Angles,
  up: UpAxis,
  out: Matrix = createMatrix(),
): Matrix {
  mat4.fromZRotation(out, tilt);
  mat4.rotateX(out, out, pitch);
  mat4.rotateY(out, out, -pan);
  mat4.multiply(out, out, UP_ROTATIONS[up]);
  return out;
}

export function cameraAxes(angles: Angles, up: UpAxis): CameraAxes {
  const rotation = cameraRotation(angles, up);
  return {
    right: unrotate(rotation, [1, 0, 0]),
    down: unrotate(rotation, [0, 1, 0]),
    forward: unrotate(rotation, [0, 0, 1]),
  };
}

export function eyePosition(camera: Camera, up: UpAxis): Vector {
  return subtract(camera.position, scale(cameraAxes(camera, up).forward, camera.focalLength));
}

/** Moves the pivot so that the eye stands at `eye`, as flying needs after a turn. */
export function placeEye<Kind extends Camera>(camera: Kind, eye: Vector, up: UpAxis): Kind {
  return { ...camera, position: add(eye, scale(cameraAxes(camera, up).forward, camera.focalLength)) };
}

/** The rotation that pan, pitch and tilt apply to the world. */
export function toQuaternion({ pan, pitch, tilt }: Angles): Quaternion {
  const quaternion: [number, number, number, number] = [0, 0, 0, 1];
  quat.rotateZ(quaternion, quaternion, tilt);
  quat.rotateX(quaternion, quaternion, pitch);
  quat.rotateY(quaternion, quaternion, -pan);
  return quaternion;
}

/** Gives a pitch within ±90°, and a pan and tilt within ±180°. The quaternion may have any length. */
export function fromQuaternion(quaternion: Quaternion): Angles {
  const rotation = mat4.fromQuat(createMatrix(), quat.normalize([0, 0, 0, 1], quaternion));
  const level = Math.hypot(rotation[4], rotation[5]);
  const tilt = level < POLE ? 0 : Math.atan2(-rotation[4], rotation[5]);
  // Pan is read with the tilt undone, so near a pole it makes up for the tilt's rounding error.
  const untilted = (column: number): number =>
    Math.cos(tilt) * rotation[4 * column] + Math.sin(tilt) * rotation[4 * column + 1];
  return { pan: Math.atan2(-untilted(2), untilted(0)), pitch: Math.atan2(rotation[6], level), tilt };
}

/** Turns what is seen about an axis of the screen (x right, y down, z in), as a trackball does. */
export function turnOnScreen(angles: Angles, axis: Vector, angle: number): Angles {
  const turned: [number, number, number, number] = [0, 0, 0, 1];
  quat.multiply(turned, quat.setAxisAngle(turned, axis, angle), toQuaternion(angles));
  return fromQuaternion(turned);
}
