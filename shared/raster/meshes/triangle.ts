import type { View } from '../../projection/view.ts';
import { closenessAt, type DepthBuffer, EMPTY, firstAbove, Patch } from '../depth/depth-buffer.ts';
import type { Target } from '../depth/visibility.ts';
import type { MeshRun } from '../drawing.ts';

/** In a narrower patch it is quicker to try every pixel than to work out where each row begins and ends. */
const WIDE = 8;

/**
 * A triangle on the picture.
 *
 * Each corner is (x·w, y·w, w), where w is its z in perspective and 1 otherwise. The cross product of two corners,
 * times a pixel's (x, y, 1), is the weight there of the third, and the pixel is inside where no weight is negative.
 * That holds for a corner behind the eye too, so no triangle is clipped. Two neighbours get the very same product
 * for their edge, with opposite signs, so no pixel falls between them.
 */
export class Triangle {
  readonly patch = new Patch();
  /** Whether the eye sees its back. */
  isInside = false;
  /** Its corners, by their index in the mesh. */
  readonly corners = new Int32Array(3);
  /** For each corner: the factors of its weight on x, y and 1, and its share of the closeness. */
  readonly terms = new Float64Array(12);
  /** x and y count pixels from here. */
  originX = 0.5;
  originY = 0.5;
  private cut = 0.5;

  /** Finds the patch. False if the triangle is left out, faces away or holds no pixel, as most of a fine mesh do. */
  cover(run: MeshRun, index: number, { view, buffer }: Target): boolean {
    const { vertices } = run;
    const { triangles } = run.batch;
    const { patch } = this;
    const a = 3 * triangles[3 * index];
    const b = 3 * triangles[3 * index + 1];
    const c = 3 * triangles[3 * index + 2];
    const front = Math.min(vertices[a + 2], vertices[b + 2], vertices[c + 2]);
    if (!(front > view.nearest)) {
      if (!(Math.max(vertices[a + 2], vertices[b + 2], vertices[c + 2]) > view.nearest)) return false;
      if (!view.orthographic) return this.coverSliced(buffer);
    }
    const aX = vertices[a];
    const aY = vertices[a + 1];
    const bX = vertices[b];
    const bY = vertices[b + 1];
    const cX = vertices[c];
    const cY = vertices[c + 1];
    const turn = (bX - aX) * (cY - aY) - (bY - aY) * (cX - aX);
    if (turn * run.winding >= 0 && !run.opened) return false;
    const originX = view.centreX - 0.5;
    const originY = view.centreY - 0.5;
    patch.top = firstAbove(originY + Math.min(aY, bY, cY), buffer.top, buffer.bottom);
    patch.bottom = firstAbove(originY + Math.max(aY, bY, cY), buffer.top, buffer.bottom);
    if (patch.top === patch.bottom) return false;
    patch.left = firstAbove(originX + Math.min(aX, bX, cX), buffer.left, buffer.right);
    patch.right = firstAbove(originX + Math.max(aX, bX, cX), buffer.left, buffer.right);
    patch.closeness = closenessAt(view, Math.max(front, view.nearest));
    return patch.left < patch.right;
  }

  /** A triangle that reaches towards the eye may lie anywhere on the picture. */
  private coverSliced({ left, top, right, bottom }: DepthBuffer): boolean {
    Object.assign(this.patch, { left, top, right, bottom, closeness: Infinity });
    return true;
  }

  /** Finds the terms. */
  trace(run: MeshRun, index: number, view: View): void {
    const { vertices } = run;
    const { triangles } = run.batch;
    const { corners, terms } = this;
    const orthographic = view.orthographic === true;
    const nearest = +view.nearest;
    for (let corner = 0; corner < 3; corner++) corners[corner] = triangles[3 * index + corner];
    const a = 3 * corners[0];
    const b = 3 * corners[1];
    const c = 3 * corners[2];
    const aW = orthographic ? 1 : vertices[a + 2];
    const bW = orthographic ? 1 : vertices[b + 2];
    const cW = orthographic ? 1 : vertices[c + 2];
    const aX = vertices[a] * (aW > nearest ? aW : 1);
    const aY = vertices[a + 1] * (aW > nearest ? aW : 1);
    const bX = vertices[b] * (bW > nearest ? bW : 1);
    const bY = vertices[b + 1] * (bW > nearest ? bW : 1);
    const cX = vertices[c] * (cW > nearest ? cW : 1);
    const cY = vertices[c + 1] * (cW > nearest ? cW : 1);
    const volume = aX * (bY * cW - bW * cY) + aY * (bW * cX - bX * cW) + aW * (bX * cY - bY * cX);
    const sign = volume > 0 ? 1 : -1;
    const inverse = sign / volume;
    const focal = view.zoom * view.focalLength;
    terms[0] = sign * (bY * cW - bW * cY);
    terms[1] = sign * (bW * cX - bX * cW);
    terms[2] = sign * (bX * cY - bY * cX);
    terms[3] = inverse * (orthographic ? -vertices[a + 2] : focal);
    terms[4] = sign * (cY * aW - cW * aY);
    terms[5] = sign * (cW * aX - cX * aW);
    terms[6] = sign * (cX * aY - cY * aX);
    terms[7] = inverse * (orthographic ? -vertices[b + 2] : focal);
    terms[8] = sign * (aY * bW - aW * bY);
    terms[9] = sign * (aW * bX - aX * bW);
    terms[10] = sign * (aX * bY - aY * bX);
    terms[11] = inverse * (orthographic ? -vertices[c + 2] : focal);
    this.isInside = sign === run.winding;
    this.originX = view.centreX - 0.5;
    this.originY = view.centreY - 0.5;
    this.cut = closenessAt(view, nearest);
  }

  /** `EMPTY` outside it, and before the near cut. */
  closenessAt(column: number, row: number): number {
    const { terms } = this;
    const x = column - this.originX;
    const y = row - this.originY;
    const first = terms[0] * x + (terms[1] * y + terms[2]);
    const second = terms[4] * x + (terms[5] * y + terms[6]);
    const third = terms[8] * x + (terms[9] * y + terms[10]);
    if (first < 0 || second < 0 || third < 0) return EMPTY;
    const closeness = first * terms[3] + second * terms[7] + third * terms[11];
    return closeness < this.cut ? closeness : EMPTY;
  }

  draw(buffer: DepthBuffer, id: number): void {
    const { terms, patch } = this;
    const isWide = patch.right - patch.left > WIDE;
    for (let row = patch.top | 0; row < patch.bottom; row++) {
      let left = patch.left | 0;
      let right = patch.right | 0;
      for (let term = 0; term < 12 && isWide; term += 4) {
        const edge = this.originX - (terms[term + 1] * (row - this.originY) + terms[term + 2]) / terms[term];
        // A pixel to spare leaves the decision at the edge to the weights.
        if (terms[term] > 0) left = firstAbove(edge - 1, left, right);
        else if (terms[term] < 0) right = firstAbove(edge + 1, left, right);
      }
      const start = (buffer.origin + Math.imul(row, buffer.width)) | 0;
      for (let column = left; column < right; column++) {
        const closeness = this.closenessAt(column, row);
        if (closeness !== EMPTY) buffer.offer((start + column) | 0, closeness, id);
      }
    }
  }
}
