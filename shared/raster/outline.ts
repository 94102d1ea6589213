import { pixelsPerUnit, type View } from '../projection/view.ts';
import { closenessAt, type DepthBuffer } from './depth-buffer.ts';
import type { EyeBall } from './runs.ts';

/** Where sliced balls overlap, the deeper slice is closer by this share of what the cut took off it. */
const CUT_FACE_BULGE = 1e-3;

/**
 * The pixels that a true sphere covers, row by row, and its closeness at each.
 *
 * The ray t · (x, y, focal) meets a sphere where a·t² − 2b·t + k = 0, with a = |ray|², b = ray · centre and
 * k = |centre|² − radius². Closeness is 1/t = b/k + √(b² − a·k)/k: a plane plus the root of a quadratic in x
 * and y. An orthographic view has the same form, so no pixel needs a division in either.
 */
export class Outline {
  /** Rows of the picture; `bottom` is the first beyond. */
  top = 0;
  bottom = 0;
  /** Columns of the row last chosen; `right` is the first beyond. */
  left = 0;
  right = 0;
  /** The closeness of the near cut. */
  cut = 0.5;
  /** In the chosen row: `level + slope · x ± √(peak + curve · x²)`, with x in columns from `middle`. */
  middle = 0.5;
  level = 0.5;
  slope = 0.5;
  peak = 0.5;
  curve = 0.5;
  /** The same as polynomials in y, the rows from `originY`. */
  private originX = 0.5;
  private originY = 0.5;
  private middle0 = 0.5;
  private middle1 = 0.5;
  private level0 = 0.5;
  private level1 = 0.5;
  private span0 = 0.5;
  private span1 = 0.5;
  private span2 = 0.5;

  /** A sphere that holds the eye gets no rows. */
  trace(ball: EyeBall, view: View, buffer: DepthBuffer): void {
    this.cut = closenessAt(view, view.nearest);
    // Pixel i has its middle at i + 0.5.
    this.originX = view.centreX - 0.5;
    this.originY = view.centreY - 0.5;
    this.top = buffer.top;
    this.bottom = buffer.bottom;
    if (view.orthographic) this.traceOrthographic(ball, view);
    else this.tracePerspective(ball, view);
  }

  private traceOrthographic({ x, y, z, radius }: EyeBall, view: View): void {
    const { zoom } = view;
    this.originY += y * zoom;
    this.middle0 = x * zoom;
    this.middle1 = 0;
    this.level0 = closenessAt(view, z);
    this.level1 = 0;
    this.slope = 0;
    this.curve = -1 / (zoom * zoom);
    this.span0 = radius * zoom * (radius * zoom);
    this.span1 = 0;
    this.span2 = -1;
    this.limitRows(this.originY, radius * zoom);
  }

  private tracePerspective({ x, y, z, radius }: EyeBall, view: View): void {
    const focal = pixelsPerUnit(view, 1);
    const ahead = z * z - radius * radius;
    // At exactly zero each row would be a straight line and have no middle.
    const upright = ahead + y * y || 1e-9 * radius * radius;
    const outside = upright + x * x;
    const perUpright = 1 / upright;
    const perOutside = 1 / outside;
    const spread = outside * perUpright * perUpright;
    this.middle0 = x * z * focal * perUpright;
    this.middle1 = x * y * perUpright;
    this.slope = x * perOutside;
    this.level0 = z * focal * perOutside + this.slope * this.middle0;
    this.level1 = y * perOutside + this.slope * this.middle1;
    this.curve = -upright * perOutside * perOutside;
    this.span0 = spread * focal * focal * (radius * radius - y * y);
    this.span1 = spread * 2 * focal * y * z;
    this.span2 = -spread * ahead;
    if (outside <= 0) this.bottom = this.top;
    else if (z > radius) {
      const scale = focal / ahead;
      this.limitRows(this.originY + y * z * scale, radius * Math.sqrt(upright) * scale);
    }
  }

  private limitRows(middle: number, reach: number): void {
    this.top = firstAbove(middle - reach, this.top, this.bottom);
    this.bottom = firstAbove(middle + reach, this.top, this.bottom);
  }

  chooseRow(row: number, buffer: DepthBuffer): void {
    const y = row - this.originY;
    const squaredSpan = this.span0 + (this.span1 + this.span2 * y) * y;
    const span = squaredSpan > 0 ? Math.sqrt(squaredSpan) : 0;
    const middle = this.originX + this.middle0 + this.middle1 * y;
    this.middle = middle;
    this.level = this.level0 + this.level1 * y;
    this.peak = -this.curve * squaredSpan;
    let left = middle - span;
    let right = middle + span;
    // A sphere that reaches behind the eye has an open outline, and a mirror image that must not show.
    if (this.curve > 0) {
      left = this.slope > 0 ? middle + span : -Infinity;
      right = this.slope > 0 ? Infinity : middle - span;
    } else if (this.span2 >= 0 && this.level < 0) right = left;
    this.left = firstAbove(left, buffer.left, buffer.right);
    this.right = firstAbove(right, buffer.left, buffer.right);
  }

  /** At a column of the chosen row. NaN where the near cut leaves nothing. */
  closenessAt(column: number): number {
    const x = column - this.middle;
    const plane = this.level + this.slope * x;
    const bulge = Math.sqrt(Math.abs(this.peak + this.curve * x * x));
    const front = plane + bulge;
    if (front < this.cut) return front;
    return plane - bulge < this.cut ? this.cut + (front - this.cut) * CUT_FACE_BULGE : Number.NaN;
  }
}

/** The first whole number above `value`, held within `least` and `most`, which are not negative. */
export function firstAbove(value: number, least: number, most: number): number {
  if (!(value >= least)) return least;
  return value < most ? (value | 0) + 1 : most;
}
