import type { View } from '../projection/view.ts';

/** `grownRadius` as a share of the picture's shorter side. */
export const GROWN_SHARE = 0.008;

/** Radii and widths in pixels of the picture. */
export interface Sizes {
  /** No ball is drawn smaller, so each covers the middle of some pixel. */
  leastRadius: number;
  /**
   * A smaller ball is a flat disc at the depth of its front, lit as if it faced the eye. From there to
   * twice this radius, the x and y of its normals grow to their full length, so no border shows. An opaque ball
   * of a sample goes by its radius before it grew, so that a cloud keeps its look while it moves.
   */
  flatRadius: number;
  /** A sample's balls grow no larger, which keeps close-ups true. */
  grownRadius: number;
  /** Of hairlines, and of sticks that would be thinner. */
  lineWidth: number;
}

export function sizesFor(view: View, pixelRatio: number): Sizes {
  const unit = Math.max(1, pixelRatio);
  return {
    leastRadius: 0.71 * unit,
    flatRadius: 1.5 * unit,
    grownRadius: GROWN_SHARE * Math.min(view.width, view.height),
    lineWidth: Math.round(unit),
  };
}

/** A ball's radius in a sample. `limit` is `grownRadius` in world units at the ball's depth. */
export function grow(radius: number, growth: number, limit: number): number {
  return Math.max(radius, Math.min(radius * growth, limit));
}

/** The factor on the x and y of the normals of a ball with this radius in pixels. */
export function relief(radius: number, { flatRadius }: Sizes): number {
  return radius < 2 * flatRadius ? Math.max(0, radius / flatRadius - 1) : 1;
}

/** Whether a ball with its front at this z, and this radius in pixels, is a flat disc. One that is cut never is. */
export function isFlat(front: number, radius: number, nearest: number, flatRadius: number): boolean {
  return radius < flatRadius && front > nearest;
}
