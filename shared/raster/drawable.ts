import type { Box, ObjectTransform, Operator, UpAxis, Vector } from '../projection/camera.ts';

/**
 * A run of balls, usually in spatial order. Its arrays are never written again once drawn, so renderers
 * keep what they derive from each (uploads, clusters) for as long as that same array is in the scene.
 */
export interface BallBatch {
  /** The index in its frame of the batch's first ball. */
  first: number;
  /** The batches up to any level are together an even sample of the layer. */
  level: number;
  /** Where it lies, it and the coarser batches hold one ball in so many. */
  stride?: number;
  /** x, y, z triples: offsets from the layer's origin. */
  positions: Float32Array;
  /** One radius for each ball, or one for all. */
  radii: Float32Array | number;
  /** Red in the lowest byte, then green and blue. The top byte is 255 to show the ball and 0 to hide it. */
  colours: Uint32Array;
}

/** Lit cylinders: bonds, backbones and trails. */
export interface StickBatch {
  /** Two x, y, z triples for each stick: offsets from the layer's origin. */
  ends: Float32Array;
  /** Two for each stick, one for each half, packed as for balls. */
  colours: Uint32Array;
  /** In world units; 0 draws unlit lines one CSS pixel wide, as for the cell and the axes. */
  radius: number;
}

/**
 * Closed surfaces of triangles, such as a cartoon, with colours and normals blended between their vertices. Where
 * the near cut or a layer's box opens one, its inside shows as a flat face. Its arrays are never written again.
 */
export interface MeshBatch {
  /** An x, y, z triple for each vertex: offsets from the layer's origin. */
  positions: Float32Array;
  /** A triple for each vertex, of length 1 and pointing outwards. */
  normals: Float32Array;
  /** One for each vertex, packed as for balls. A triangle shows if all its vertices do. */
  colours: Uint32Array;
  /** For each vertex, the index in its frame of a ball. A triangle stands for that of its first vertex. */
  balls: Uint32Array;
  /** Three vertices each, anticlockwise as seen from outside. */
  triangles: Uint32Array;
}

/** A box in offsets from a layer's origin. A copy's balls are first turned by its operator, whose shift the box has taken. */
export interface Cut extends Box {
  turn?: Operator;
}

export interface DrawLayer {
  id: string;
  /** The room's layer that it draws some of, where that is not `id`. */
  owner?: string;
  /** The name of the copy of the balls that it is, as in an assembly. */
  copy?: string;
  origin: Vector;
  transform: ObjectTransform;
  /** In order of level. */
  balls: BallBatch[];
  /** How many balls the frame has, loaded or not. A sample is drawn with larger balls to cover as much. */
  total: number;
  /**
   * Set where the batches were chosen for a camera, and `total` counts only theirs: the widest gap that the others
   * leave between balls, as a share of the picture's shorter side.
   */
  gap?: number;
  sticks: StickBatch[];
  /** With an opacity below 1, only their nearest surface shows. Translucent balls are painted over it. */
  meshes?: MeshBatch[];
  /** Multiplies every ball's radius. */
  radiusScale: number;
  opacity: number;
  /** Painted far to near in the second pass, which a layer with opacity below 1 always is. */
  sorted: boolean;
  /** Only balls centred in this box show, and sticks and triangles that lie wholly in it. */
  cut?: Cut;
}

export interface Ambience {
  /** Red, green and blue from 0 to 255; null is transparent. */
  background: Vector | null;
  shading: 'plain' | 'occlusion' | 'edges';
  /** How far the most distant balls fade into the background, from 0 to 1. */
  depthCue: number;
}

/** All that a renderer needs besides a camera. */
export interface DrawScene {
  layers: DrawLayer[];
  up: UpAxis;
  look: Ambience;
  /** Holds the balls, less stray outliers, in the world. The depth cue spans it. */
  bounds: Box;
}

/** A ball of the frame on show. */
export interface BallHit {
  layer: string;
  index: number;
  copy?: string;
}
