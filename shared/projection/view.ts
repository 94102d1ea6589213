import { mat4 } from 'gl-matrix';
import type { ObjectTransform, UpAxis, Vector, ViewCamera, Viewport } from './camera.ts';
import { applyMatrix, createMatrix, type Matrix, unrotate } from './matrix.ts';
import { cameraRotation } from './orientation.ts';
import { objectRotation, transformPoint } from './transform.ts';
import { add, subtract } from './vector.ts';

/**
 * A camera on a picture. Its eye space has the eye at the origin, x right, y down and z ahead, in world
 * units. A point there shows at `centre + (x, y) · pixelsPerUnit(view, z)`, in pixels from the top left.
 */
export interface View {
  /** From directions in the world to directions in eye space. */
  rotation: Matrix;
  pivot: Vector;
  focalLength: number;
  /** Pixels for each world unit at the pivot. */
  zoom: number;
  orthographic: boolean;
  /** Only what lies beyond this z of eye space shows. Always above zero. */
  nearest: number;
  width: number;
  height: number;
  /** Where the pivot shows. */
  centreX: number;
  centreY: number;
}

export interface ProjectedPoint {
  /** Pixels from the top left. The middle of the first pixel is 0.5, 0.5. */
  x: number;
  y: number;
  /** From the pivot, away from the eye. */
  depth: number;
  /** Pixels for each world unit at that depth. */
  scale: number;
  /** Whether it lies beyond the near cut. It may still be off the picture's edge. */
  visible: boolean;
}

/** The cut "just in front of the eye", as a share of the focal length. */
const EYE_CLEARANCE = 1e-3;

/** `pixelRatio` multiplies the viewport's size and shift. The size is then rounded to whole pixels. */
export function composeView(camera: ViewCamera, viewport: Viewport, up: UpAxis, pixelRatio = 1): View {
  const { focalLength, orthographic } = camera;
  const [shiftX, shiftY] = viewport.shift ?? [0, 0];
  const shorterSide = Math.min(viewport.width, viewport.height) * pixelRatio;
  return {
    rotation: cameraRotation(camera, up),
    pivot: camera.position,
    focalLength,
    zoom: shorterSide / (2 * focalLength * Math.tan(camera.fov / 2)),
    orthographic,
    nearest: Math.max(focalLength * EYE_CLEARANCE, focalLength + (camera.near ?? -focalLength)),
    width: Math.max(1, Math.round(viewport.width * pixelRatio)),
    height: Math.max(1, Math.round(viewport.height * pixelRatio)),
    centreX: (viewport.width / 2 - shiftX) * pixelRatio,
    centreY: (viewport.height / 2 - shiftY) * pixelRatio,
  };
}

/** At a z of eye space. */
export function pixelsPerUnit(view: View, z: number): number {
  return view.orthographic ? view.zoom : (view.zoom * view.focalLength) / z;
}

export function toEyeSpace(view: View, point: Vector): Vector {
  const [x, y, depth] = applyMatrix(view.rotation, subtract(point, view.pivot));
  return [x, y, depth + view.focalLength];
}

/**
 * From offsets against a layer's origin to eye space. The large coordinates of the origin and the camera
 * cancel here in float64, so the result can be narrowed to float32.
 */
export function layerMatrix(view: View, transform: ObjectTransform, origin: Vector): Matrix {
  const matrix = createMatrix();
  mat4.multiply(matrix, view.rotation, objectRotation(transform.rotation));
  mat4.scale(matrix, matrix, transform.stretch);
  if (transform.operator)
    mat4.multiply(
      matrix,
      matrix,
      mat4.transpose(createMatrix(), Float64Array.of(...transform.operator, 0, 0, 0, 1)),
    );
  matrix.set(toEyeSpace(view, transformPoint(transform, origin)), 12);
  return matrix;
}

/** From the world to the picture. */
export function projectPoint(view: View, point: Vector): ProjectedPoint {
  const [x, y, z] = toEyeSpace(view, point);
  const scale = pixelsPerUnit(view, z);
  return {
    x: view.centreX + x * scale,
    y: view.centreY + y * scale,
    depth: z - view.focalLength,
    scale,
    visible: z > view.nearest,
  };
}

/** The point in the world that shows at `x`, `y` and lies `depth` beyond the pivot. */
export function unprojectPoint(view: View, x: number, y: number, depth: number): Vector {
  const scale = pixelsPerUnit(view, view.focalLength + depth);
  const fromPivot: Vector = [(x - view.centreX) / scale, (y - view.centreY) / scale, depth];
  return add(view.pivot, unrotate(view.rotation, fromPivot));
}
