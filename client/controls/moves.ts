import type { UpAxis, Vector, ViewCamera, Viewport } from '#shared/projection/camera';
import { cameraAxes, eyePosition, placeEye, turnOnScreen } from '#shared/projection/orientation';
import { add, dot, mix, normalise, scale, subtract } from '#shared/projection/vector';

/** A trackball turns freely, a turntable keeps the up axis up, flying turns about the eye, and a flat plot never turns. */
export type Handling = 'trackball' | 'turntable' | 'fly' | 'flat';

const WIDEST_FOV = (150 * Math.PI) / 180;

/** Carries the near side of the scene right and down by the given angles. A flier looks that way. */
export function turn(
  camera: ViewCamera,
  right: number,
  down: number,
  handling: Handling,
  up: UpAxis,
): ViewCamera {
  if (handling === 'flat' || (right === 0 && down === 0)) return camera;
  if (handling === 'trackball') {
    return { ...camera, ...turnOnScreen(camera, normalise([down, -right, 0]), Math.hypot(right, down)) };
  }
  // The drag is on a tilted screen, and pan and pitch act before the tilt.
  const [cos, sin] = [Math.cos(camera.tilt), Math.sin(camera.tilt)];
  const pitch = camera.pitch + down * cos - right * sin;
  const turned = {
    ...camera,
    pan: wrapAngle(camera.pan + right * cos + down * sin),
    pitch: Math.max(-Math.PI / 2, Math.min(Math.PI / 2, pitch)),
  };
  return handling === 'fly' ? placeEye(turned, eyePosition(camera, up), up) : turned;
}

/** Turns the picture clockwise. */
export function tilt(camera: ViewCamera, angle: number): ViewCamera {
  return { ...camera, tilt: wrapAngle(camera.tilt + angle) };
}

/** Moves the camera right, down and forward, in world units. */
export function travel(camera: ViewCamera, [x, y, z]: Vector, up: UpAxis): ViewCamera {
  const { right, down, forward } = cameraAxes(camera, up);
  const step = add(add(scale(right, x), scale(down, y)), scale(forward, z));
  return { ...camera, position: add(camera.position, step) };
}

/** Multiplies the distance to `anchor`, which holds still on screen. `size` is the scene's, for limits. */
export function zoom(camera: ViewCamera, anchor: Vector, factor: number, size: number): ViewCamera {
  const nearest = Math.min(camera.focalLength, size * 1e-7);
  const farthest = Math.max(camera.focalLength, size * 1e3);
  const focalLength = Math.max(nearest, Math.min(farthest, camera.focalLength * factor));
  return { ...camera, focalLength, position: mix(anchor, camera.position, focalLength / camera.focalLength) };
}

/** Centres on a place, which keeps its size on screen. */
export function pivotOn(camera: ViewCamera, place: Vector, up: UpAxis): ViewCamera {
  const depth = camera.orthographic
    ? 0
    : dot(subtract(place, camera.position), cameraAxes(camera, up).forward);
  return { ...camera, position: place, focalLength: Math.max(camera.focalLength + depth, Number.EPSILON) };
}

/** The size of the part of the picture that is centred on the subject and clear of the panel. */
export function freeSize({ width, height, shift = [0, 0] }: Viewport): [width: number, height: number] {
  return [Math.max(1, width - 2 * Math.abs(shift[0])), Math.max(1, height - 2 * Math.abs(shift[1]))];
}

/** Widens a leader's field of view until all of their picture, `aspect` times as wide as high, shows. */
export function holdWholeView(camera: ViewCamera, aspect: number, viewport: Viewport): ViewCamera {
  const [width, height] = freeSize(viewport);
  const shorterSide = Math.min(viewport.width, viewport.height);
  const widening = shorterSide * Math.max(Math.max(aspect, 1) / width, Math.max(1 / aspect, 1) / height);
  return { ...camera, fov: Math.min(WIDEST_FOV, 2 * Math.atan(Math.tan(camera.fov / 2) * widening)) };
}

function wrapAngle(angle: number): number {
  return angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));
}
