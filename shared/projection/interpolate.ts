import { quat } from 'gl-matrix';
import type { ViewCamera } from './camera.ts';
import { fromQuaternion, toQuaternion } from './orientation.ts';
import { mix } from './vector.ts';

/** The camera `share` of the way from one to another: by the shortest turn, and zooming at an even rate. */
export function interpolateCamera(from: ViewCamera, to: ViewCamera, share: number): ViewCamera {
  if (share <= 0) return from;
  if (share >= 1) return to;
  const between = (start: number, end: number): number => start + (end - start) * share;
  const orientation: [number, number, number, number] = [0, 0, 0, 1];
  quat.slerp(orientation, toQuaternion(from), toQuaternion(to), share);
  const growth = Math.log(to.focalLength / from.focalLength);
  // The pivot keeps pace with the focal length, so the spot being zoomed on holds still on screen.
  const travelled = growth === 0 ? share : Math.expm1(growth * share) / Math.expm1(growth);
  const nearer = share < 0.5 ? from : to;
  return {
    position: mix(from.position, to.position, travelled),
    ...fromQuaternion(orientation),
    focalLength: from.focalLength * Math.exp(growth * share),
    fov: between(from.fov, to.fov),
    near: from.near === null || to.near === null ? nearer.near : between(from.near, to.near),
    orthographic: nearer.orthographic,
  };
}
