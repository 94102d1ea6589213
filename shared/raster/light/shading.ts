import type { View } from '../../projection/view.ts';

/**
 * Occlusion and edge shading darken a pixel by how steeply the opaque depth rises around it. For each tap
 *   rise = (z here − z at the tap) · pixelsPerUnit(z at the tap) · the tap's weight, held within 0 and 1,
 * and 0 where the tap is empty or off the picture. A pixel's darkness is `strength` times the mean rise,
 * and 0 where it is empty.
 */
export interface Shading {
  /**
   * Pixels take turns over a square of this side: the one at x, y from the top left uses set number
   * `(y % period) · period + x % period`. A set with no weight measures nothing, and in a square of 4 those lie
   * as on a chessboard. Darkness is then averaged over the other pixels of such a square, which starts `period >> 1`
   * pixels up and to the left, and counts as 0 off the picture.
   */
  period: 1 | 4;
  tapsPerPixel: 4;
  /** Set after set. Each tap is whole pixels right, whole pixels down, and a weight. */
  taps: Float32Array;
  strength: number;
}

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** How far occlusion looks, as a share of the picture's shorter side. */
const OCCLUSION_REACH = 0.07;

function tap(angle: number, distance: number, gain: number): number[] {
  const x = Math.round(Math.cos(angle) * Math.max(1, distance));
  const y = Math.round(Math.sin(angle) * Math.max(1, distance));
  return [x, y, gain / Math.hypot(x, y)];
}

/** A spiral that is densest near the pixel, so it finds creases between balls and hollows between many. */
function occlusion(view: View): Shading {
  const period = 4;
  const tapsPerPixel = 4;
  const sets = period * period;
  const reach = OCCLUSION_REACH * Math.min(view.width, view.height);
  const taps = Array.from({ length: sets * tapsPerPixel }, (_, index) => {
    const [set, step] = [Math.floor(index / tapsPerPixel), index % tapsPerPixel];
    const measures = (set + Math.floor(set / period)) % 2 === 0;
    const turn = set >> 1;
    const outward = (step + (((turn * 3) % (sets / 2)) + 0.5) / (sets / 2)) / tapsPerPixel;
    return tap((turn + step) * GOLDEN_ANGLE, reach * outward ** 1.5, measures ? 0.5 : 0);
  });
  return { period, tapsPerPixel, taps: Float32Array.from(taps.flat()), strength: 0.8 };
}

/** Eye-dome lighting, which brings out the shape of a scan that has no normals. */
function edges(pixelRatio: number): Shading {
  const taps = [0, 1, 2, 3].flatMap((quarter) => tap((quarter * Math.PI) / 2, 1.4 * pixelRatio, 0.12));
  return { period: 1, tapsPerPixel: 4, taps: Float32Array.from(taps), strength: 0.8 };
}

export function shadingFor(kind: 'occlusion' | 'edges', view: View, pixelRatio: number): Shading {
  return kind === 'occlusion' ? occlusion(view) : edges(pixelRatio);
}
