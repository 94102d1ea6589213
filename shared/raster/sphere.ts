import { pixelsPerUnit, type View } from '../projection/view.ts';
import { closenessAt, type DepthBuffer, EMPTY, firstAbove, Patch } from './depth-buffer.ts';
import type { EyeBall } from './runs.ts';
import { coverBox, EyeBox, SAFETY } from './visibility.ts';

/** Where sliced balls overlap, the deeper slice is closer by this share of what the cut took off it. */
const CUT_FACE_BULGE = 1e-3;

const ROUNDING = 2 ** -22;

const box = new EyeBox();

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
  cover(ball: EyeBall, view: View, buffer: DepthBuffer): void {
    const { patch } = this;
    const { x, y, z } = ball;
    const radius = ball.radius * SAFETY;
    if (!(z - radius > view.nearest)) {
      this.coverSliced(ball, view, buffer);
      return;
    }
    // In perspective the outline is an ellipse, longer and further out the more it is off the axis.
    const { orthographic } = view;
    const ahead = z * z - radius * radius;
    const scale = orthographic ? view.zoom : pixelsPerUnit(view, ahead);
    const middleX = view.centreX - 0.5 + x * scale * (orthographic ? 1 : z);
    const middleY = view.centreY - 0.5 + y * scale * (orthographic ? 1 : z);
    const reachX = radius * scale * (orthographic ? 1 : Math.sqrt(ahead + x * x));
    const reachY = radius * scale * (orthographic ? 1 : Math.sqrt(ahead + y * y));
    patch.left = firstAbove(middleX - reachX, buffer.left, buffer.right);
    patch.right = firstAbove(middleX + reachX, buffer.left, buffer.right);
    patch.top = firstAbove(middleY - reachY, buffer.top, buffer.bottom);
    patch.bottom = firstAbove(middleY + reachY, buffer.top, buffer.bottom);
    patch.closeness = orthographic ? view.focalLength - z + radius : scale * (z + radius);
  }

  private coverSliced({ x, y, z, radius }: EyeBall, view: View, buffer: DepthBuffer): void {
    box.x = x;
    box.y = y;
    box.z = z;
    box.halfX = box.halfY = box.halfZ = radius * SAFETY;
    coverBox(box, view, 0, buffer, this.patch);
    const holdsEye = !view.orthographic && x * x + y * y + z * z <= radius * radius;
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

  /** Takes no root for a pixel that must lose. */
  private drawWhole(buffer: DepthBuffer, id: number): void {
    const { patch } = this;
    const { closeness, ids } = buffer;
    const left = patch.left | 0;
    const right = patch.right | 0;
    const planeX = +this.planeX;
    const bulgeXX = +this.bulgeXX;
    const firstX = left - this.originX;
    const slack = +this.slack;
    for (let row = patch.top | 0; row < patch.bottom; row++) {
      const y = row - this.originY;
      const rowPlane = this.plane + this.planeY * y;
      const rowBulge = this.bulge + (this.bulgeY + this.bulgeYY * y) * y;
      const rowBulgeX = this.bulgeX + this.bulgeXY * y;
      const start = (buffer.origin + Math.imul(row, buffer.width)) | 0;
      const end = (start + right) | 0;
      for (let pixel = (start + left) | 0, x = firstX; pixel < end; pixel++, x++) {
        const plane = rowPlane + planeX * x;
        const squared = rowBulge + (rowBulgeX + bulgeXX * x) * x;
        const held = closeness[pixel];
        const gap = held - (plane + slack);
        if ((+(gap * Math.abs(gap) < squared) & +(squared > 0)) === 0) continue;
        const offered = Math.fround(plane + Math.sqrt(squared));
        if (offered > held || (offered === held && id < ids[pixel])) {
          closeness[pixel] = offered;
          ids[pixel] = id;
        }
      }
    }
  }
}
