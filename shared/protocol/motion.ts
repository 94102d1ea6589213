import type { Vector, ViewCamera } from '../projection/camera.ts';
import { BallroomError } from './errors.ts';

/** The part of a viewer's presence that changes many times a second. */
export interface Pose {
  camera: ViewCamera | null;
  aspect: number;
  pointer: Vector | null;
}

export const NO_POSE: Pose = { camera: null, aspect: 1, pointer: null };

/** A pose at a time, as the numbers of `FIELD`, with NaN for null. Those that change most often come first. */
export type Motion = number[];

export const FIELD = {
  time: 0,
  x: 1,
  y: 2,
  z: 3,
  pan: 4,
  pitch: 5,
  focalLength: 6,
  tilt: 7,
  pointerX: 8,
  pointerY: 9,
  pointerZ: 10,
  near: 11,
  fov: 12,
  orthographic: 13,
  aspect: 14,
} as const;

export const FIELD_COUNT = 15;
export const MOTION_BYTES = 8 * FIELD_COUNT;

const NONE = Number.NaN;
const NOWHERE: Vector = [NONE, NONE, NONE];

export function toMotion({ camera, aspect, pointer }: Pose, time: number): Motion {
  return [
    Math.round(time),
    ...(camera?.position ?? NOWHERE),
    camera?.pan ?? NONE,
    camera?.pitch ?? NONE,
    camera?.focalLength ?? NONE,
    camera?.tilt ?? NONE,
    ...(pointer ?? NOWHERE),
    camera?.near ?? NONE,
    camera?.fov ?? NONE,
    camera?.orthographic ? 1 : 0,
    aspect,
  ];
}

function toCamera(motion: Motion): ViewCamera {
  return {
    position: [motion[FIELD.x], motion[FIELD.y], motion[FIELD.z]],
    pan: motion[FIELD.pan],
    pitch: motion[FIELD.pitch],
    tilt: motion[FIELD.tilt],
    focalLength: motion[FIELD.focalLength],
    fov: motion[FIELD.fov],
    near: Number.isNaN(motion[FIELD.near]) ? null : motion[FIELD.near],
    orthographic: motion[FIELD.orthographic] === 1,
  };
}

export function toPose(motion: Motion): Pose {
  return {
    camera: Number.isNaN(motion[FIELD.x]) ? null : toCamera(motion),
    aspect: motion[FIELD.aspect],
    pointer: hasPointer(motion)
      ? [motion[FIELD.pointerX], motion[FIELD.pointerY], motion[FIELD.pointerZ]]
      : null,
  };
}

export function hasPointer(motion: Motion): boolean {
  return !Number.isNaN(motion[FIELD.pointerX]);
}

export function isSamePose(a: Motion, b: Motion): boolean {
  for (let field = FIELD.time + 1; field < FIELD_COUNT; field++) {
    if (!Object.is(a[field], b[field])) return false;
  }
  return true;
}

/** JSON writes NaN as null. */
export function motionFromJson(values: readonly (number | null)[]): Motion {
  return values.map((value) => value ?? NONE);
}

function countMissing(motion: Motion, first: number, last: number): number {
  let missing = 0;
  for (let field = first; field <= last; field++) if (Number.isNaN(motion[field])) missing++;
  return missing;
}

export function isValidMotion(motion: Motion): boolean {
  const fov = motion[FIELD.fov];
  const cameraGaps = countMissing(motion, FIELD.x, FIELD.tilt);
  const hasLens = motion[FIELD.focalLength] > 0 && fov > 0 && fov < Math.PI;
  return (
    !motion.some((value) => Math.abs(value) > 1e100) &&
    Number.isSafeInteger(motion[FIELD.time]) &&
    motion[FIELD.aspect] > 0 &&
    (cameraGaps === 0 ? hasLens : cameraGaps === FIELD.tilt) &&
    countMissing(motion, FIELD.pointerX, FIELD.pointerZ) % 3 === 0
  );
}

/** What a client sends: every field as a little-endian float64. */
export function encodeMotion(motion: Motion): Uint8Array<ArrayBuffer> {
  const view = new DataView(new ArrayBuffer(MOTION_BYTES));
  for (let field = 0; field < FIELD_COUNT; field++) view.setFloat64(8 * field, motion[field], true);
  return new Uint8Array(view.buffer);
}

// One buffer for every message: a view made for each costs more than the copy.
const received = new Uint8Array(MOTION_BYTES);
const receivedView = new DataView(received.buffer);

export function decodeMotion(bytes: Uint8Array): Motion {
  if (bytes.length !== MOTION_BYTES) {
    throw new BallroomError(
      'invalid',
      `A motion message has ${MOTION_BYTES} bytes, and this one has ${bytes.length}.`,
    );
  }
  received.set(bytes);
  const motion: Motion = new Array(FIELD_COUNT);
  for (let field = 0; field < FIELD_COUNT; field++) motion[field] = receivedView.getFloat64(8 * field, true);
  if (!isValidMotion(motion))
    throw new BallroomError('invalid', 'The camera or pointer has an impossible value.');
  return motion;
}
