import type { View } from '../../projection/view.ts';
import { closenessAt, type DepthBuffer, EMPTY, Patch } from '../depth/depth-buffer.ts';
import { clipPatch, coverBox, EyeBox, Rectangle, SAFETY, type Target } from '../depth/visibility.ts';
import type { EyeBall } from '../runs.ts';

/** Where sliced balls overlap, the deeper slice is closer by this share of what the cut took off it. */
const CUT_FACE_BULGE = 1e-3;

const ROUNDING = 2 ** -22;

const box = new EyeBox();
const edges = new Rectangle();

/**
 * A true sphere on the picture.
 *
 * The ray t · (x, y, focal) meets it where a·t² − 2b·t + k = 0, with a = |ray|², b = ray · centre and
 * k = |centre|² − radius². Its closeness there is 1/t = b/k + √(b² − a·k)/k: a plane, plus a bulge that is the
 * root of a quadratic in x and y. An orthographic view has the same form, so no pixel needs a division.
 */
export class Sphere {
  readonly patch = new Patch();
  /** The closeness of the near cut, and of what is infinitely far. */
  cut = 0.5;
  private horizon = 0.5;
  /** More than rounding to float32 can add to its closeness. */
  private slack = 0.5;
  /** x and y count pixels from here. */
  private originX = 0.5;
  private originY = 0.5;
  /** The terms of the plane and of the squared bulge, named after the powers that they go with. */
  private plane = 0.5;
  private planeX = 0.5;
  private planeY = 0.5;
  private bulge = 0.5;
  private bulgeX = 0.5;
  private bulgeY = 0.5;
  private bulgeXX = 0.5;
  private bulgeXY = 0.5;
  private bulgeYY = 0.5;

  /** Finds the patch. */
  cover(ball: EyeBall, target: Target): void {
    const { view } = target;
    const { x, y, z } = ball;
    const radius = ball.radius * SAFETY;
    if (!(z - radius > view.nearest)) {
      this.coverSliced(ball, target);
      return;
    }
    // In perspective the outline is an ellipse, longer and further out the more it is off the axis.
    const orthographic = view.orthographic === true;
    const ahead = z * z - radius * radius;
    const scale = view.zoom * (orthographic ? 1 : view.focalLength / ahead);
    const outward = orthographic ? scale : scale * z;
    const reachX = radius * scale * (orthographic ? 1 : Math.sqrt(ahead + x * x));
    const reachY = radius * scale * (orthographic ? 1 : Math.sqrt(ahead + y * y));
    edges.left = view.centreX + x * outward - reachX;
    edges.right = view.centreX + x * outward + reachX;
    edges.top = view.centreY + y * outward - reachY;
    edges.bottom = view.centreY + y * outward + reachY;
    clipPatch(this.patch, edges, target.buffer);
    this.patch.closeness = orthographic ? radius - z : scale * (z + radius);
  }

  private coverSliced({ x, y, z, radius }: EyeBall, target: Target): void {
    box.x = x;
    box.y = y;
    box.z = z;
    box.halfX = box.halfY = box.halfZ = radius * SAFETY;
    coverBox(box, target, this.patch);
    const holdsEye = !target.view.orthographic && x * x + y * y + z * z <= radius * radius;
    if (holdsEye) this.patch.right = this.patch.left;
  }

  /** Finds the terms, once the patch is found. */
  trace({ x, y, z, radius }: EyeBall, view: View): void {
    this.cut = closenessAt(view, view.nearest);
    this.slack = (Math.abs(this.patch.closeness) + (view.orthographic ? radius : 0)) * ROUNDING;
    // Pixel i has its middle at i + 0.5.
    this.originX = view.centreX - 0.5;
    this.originY = view.centreY - 0.5;
    if (view.orthographic) {
      this.horizon = -Infinity;
      this.originX += x * view.zoom;
      this.originY += y * view.zoom;
      this.plane = closenessAt(view, z);
      this.planeX = this.planeY = this.bulgeX = this.bulgeY = this.bulgeXY = 0;
      this.bulge = radius * radius;
      this.bulgeXX = this.bulgeYY = -1 / (view.zoom * view.zoom);
      return;
    }
    const focal = view.zoom * view.focalLength;
    const inverse = 1 / (x * x + y * y + z * z - radius * radius);
    const plane = z * focal * inverse;
    const planeX = x * inverse;
    const planeY = y * inverse;
    this.horizon = 0;
    this.plane = plane;
    this.planeX = planeX;
    this.planeY = planeY;
    this.bulge = plane * plane - focal * focal * inverse;
    this.bulgeX = 2 * plane * planeX;
    this.bulgeY = 2 * plane * planeY;
    this.bulgeXX = planeX * planeX - inverse;
    this.bulgeXY = 2 * planeX * planeY;
    this.bulgeYY = planeY * planeY - inverse;
  }

  /** Of the sphere's front, or of the face that the near cut leaves. `EMPTY` where neither shows. */
  closenessAt(column: number, row: number): number {
    const x = column - this.originX;
    const y = row - this.originY;
    const squared =
      this.bulge +
      (this.bulgeY + this.bulgeYY * y) * y +
      (this.bulgeX + this.bulgeXY * y + this.bulgeXX * x) * x;
    if (!(squared > 0)) return EMPTY;
    const plane = this.plane + this.planeY * y + this.planeX * x;
    const front = plane + Math.sqrt(squared);
    if (front < this.cut) return front > this.horizon ? front : EMPTY;
    return 2 * plane - front < this.cut ? this.cut + (front - this.cut) * CUT_FACE_BULGE : EMPTY;
  }

  draw(buffer: DepthBuffer, id: number): void {
    if (this.patch.closeness < this.cut) this.drawWhole(buffer, id);
    else this.drawSliced(buffer, id);
  }

  private drawSliced(buffer: DepthBuffer, id: number): void {
    const { left, top, right, bottom } = this.patch;
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        buffer.offer(buffer.origin + row * buffer.width + column, this.closenessAt(column, row), id);
      }
    }
  }

  /** Steps the plane and the quadratic along each row by their differences, and takes no root for a pixel that must lose. */
  private drawWhole(buffer: DepthBuffer, id: number): void {
    const { patch } = this;
    const { closeness, ids } = buffer;
    const ownId = id | 0;
    const left = patch.left | 0;
    const right = patch.right | 0;
    const x = left - this.originX;
    const planeX = +this.planeX;
    const slack = +this.slack;
    const curve = 4 * this.bulgeXX;
    for (let row = patch.top | 0; row < patch.bottom; row++) {
      const y = row - this.originY;
      const rowBulgeX = this.bulgeX + this.bulgeXY * y;
      const start = (buffer.origin + Math.imul(row, buffer.width)) | 0;
      const end = (start + right) | 0;
      let plane = this.plane + this.planeY * y + planeX * x + slack;
      let twiceSquared =
        2 * (this.bulge + (this.bulgeY + this.bulgeYY * y) * y + (rowBulgeX + this.bulgeXX * x) * x);
      let step = 2 * rowBulgeX + curve * (x + 0.5);
      for (let pixel = (start + left) | 0; pixel < end; pixel = (pixel + 1) | 0) {
        const held = closeness[pixel];
        const gap = held - plane;
        // The left side is twice the gap's square, or zero if the gap is negative, so this tests the outline too.
        if (gap * (gap + Math.abs(gap)) < twiceSquared) {
          const offered = Math.fround(plane - slack + Math.sqrt(0.5 * twiceSquared));
          if (offered > held || (offered === held && ownId < ids[pixel])) {
            closeness[pixel] = offered;
            ids[pixel] = ownId;
          }
        }
        plane += planeX;
        twiceSquared += step;
        step += curve;
      }
    }
  }
}
