import type { Surface } from '../../raster/depth/coverage.ts';

export interface Point {
  x: number;
  y: number;
}

/** How the picture as a whole tones one shape. */
export interface Tone {
  /** The share of its light that occlusion or edge shading leaves, on average. */
  kept: number;
  /** In eye space, for the depth cue. */
  z: number;
}

/** A ball, stick or triangle as SVG. It holds until the next shape is made. */
export interface SvgShape {
  /** Where the rasteriser draws it. None for a shape too small to be worth clipping. */
  surface?: Surface;
  /** The markup covers more than the surface does, as where the near cut has taken a part away. */
  overshoots?: boolean;
  markup: string;
}
