export type { Box, Camera, ObjectTransform, UpAxis, Vector, ViewCamera, Viewport } from './camera.ts';
export { createDepthSorter, type DepthSorter } from './depth-sort.ts';
export { DEFAULT_CAMERA, fitCamera } from './fit.ts';
export { interpolateCamera } from './interpolate.ts';
export type { Matrix } from './matrix.ts';
export {
  type Angles,
  type CameraAxes,
  cameraAxes,
  eyePosition,
  fromQuaternion,
  placeEye,
  type Quaternion,
  toQuaternion,
  turnOnScreen,
} from './orientation.ts';
export { createProjector, type ProjectedFrame, type ProjectOptions, type Projector } from './projector.ts';
export { IDENTITY_TRANSFORM, transformPoint, untransformPoint } from './transform.ts';
export {
  composeView,
  layerMatrix,
  type ProjectedPoint,
  projectPoint,
  unprojectPoint,
  type View,
} from './view.ts';
