export type Vector = readonly [x: number, y: number, z: number];

export interface Box {
  min: Vector;
  max: Vector;
}

/** A pinhole whose eye stands `focalLength` behind `position`. Angles are radians. */
export interface Camera {
  position: Vector;
  pan: number;
  pitch: number;
  tilt: number;
  focalLength: number;
}

/** The camera that viewers share and save. */
export interface ViewCamera extends Camera {
  /** Field of view across the shorter side of the picture, so that a view fits a screen of any shape. */
  fov: number;
  /** Depth from the pivot before which everything is cut away; null cuts just in front of the eye. */
  near: number | null;
  orthographic: boolean;
}

/** The world axis that points up on screen when all three angles are zero. */
export type UpAxis = '-y' | 'y' | 'z';

/** The picture's size in pixels, and the shift that keeps the subject clear of a panel. */
export interface Viewport {
  width: number;
  height: number;
  shift?: readonly [x: number, y: number];
}

/** The three rows of a rotation, each followed by that axis's shift. */
export type Operator = readonly number[];

/** Places a file's coordinates in the world: `rotate(stretch · (point − pivot)) + pivot + translation`. */
export interface ObjectTransform {
  pivot: Vector;
  stretch: Vector;
  rotation: Vector;
  translation: Vector;
  /** Applied before all that, to a copy of the balls. */
  operator?: Operator;
}
