import type { Matrix } from '../../projection/matrix.ts';
import { pixelsPerUnit, type View } from '../../projection/view.ts';
import type { StickBatch } from '../drawable.ts';

/** A stick in eye space: all points within `radius` of a line from x, y, z. Its round ends join up. */
export class Capsule {
  x = 0.5;
  y = 0.5;
  z = 0.5;
  alongX = 0.5;
  alongY = 0.5;
  alongZ = 0.5;
  squaredLength = 0.5;
  radius = 0.5;

  place({ ends, radius }: StickBatch, index: number, matrix: Matrix): void {
    const x = ends[6 * index];
    const y = ends[6 * index + 1];
    const z = ends[6 * index + 2];
    const alongX = ends[6 * index + 3] - x;
    const alongY = ends[6 * index + 4] - y;
    const alongZ = ends[6 * index + 5] - z;
    this.x = matrix[0] * x + matrix[4] * y + matrix[8] * z + matrix[12];
    this.y = matrix[1] * x + matrix[5] * y + matrix[9] * z + matrix[13];
    this.z = matrix[2] * x + matrix[6] * y + matrix[10] * z + matrix[14];
    this.alongX = matrix[0] * alongX + matrix[4] * alongY + matrix[8] * alongZ;
    this.alongY = matrix[1] * alongX + matrix[5] * alongY + matrix[9] * alongZ;
    this.alongZ = matrix[2] * alongX + matrix[6] * alongY + matrix[10] * alongZ;
    this.squaredLength = this.alongX * this.alongX + this.alongY * this.alongY + this.alongZ * this.alongZ;
    this.radius = radius;
  }

  /** How far along the line, from 0 to 1, its nearest point to a place lies. */
  shareAt(x: number, y: number, z: number): number {
    const along = (x - this.x) * this.alongX + (y - this.y) * this.alongY + (z - this.z) * this.alongZ;
    return along > 0 ? (along < this.squaredLength ? along / this.squaredLength : 1) : 0;
  }

  /** The z at which a pixel's ray enters the capsule, or NaN. */
  hit(view: View, column: number, row: number): number {
    const { alongX, alongY, alongZ, squaredLength, radius } = this;
    const perPixel = 1 / pixelsPerUnit(view, 1);
    const sideX = (column + 0.5 - view.centreX) * perPixel;
    const sideY = (row + 0.5 - view.centreY) * perPixel;
    // Measured from the capsule's start, the ray is (fromX, fromY, 0) + t · (rayX, rayY, 1).
    const rayX = view.orthographic ? 0 : sideX;
    const rayY = view.orthographic ? 0 : sideY;
    const fromX = (view.orthographic ? sideX : sideX * this.z) - this.x;
    const fromY = (view.orthographic ? sideY : sideY * this.z) - this.y;
    const raySquared = rayX * rayX + rayY * rayY + 1;
    const rayAlong = rayX * alongX + rayY * alongY + alongZ;
    const fromAlong = fromX * alongX + fromY * alongY;
    const rayFrom = rayX * fromX + rayY * fromY;
    const clearance = fromX * fromX + fromY * fromY - radius * radius;
    const a = squaredLength * raySquared - rayAlong * rayAlong;
    const b = squaredLength * rayFrom - fromAlong * rayAlong;
    const room = b * b - a * (squaredLength * clearance - fromAlong * fromAlong);
    // A ray down the very line of the stick meets no side, only the nearer end.
    let entersAlong = -rayAlong * squaredLength;
    if (a > 1e-12 * squaredLength) {
      if (room < 0) return Number.NaN;
      const t = (-b - Math.sqrt(room)) / a;
      entersAlong = fromAlong + t * rayAlong;
      if (entersAlong > 0 && entersAlong < squaredLength) return this.z + t;
    }
    const end = entersAlong > 0 ? 1 : 0;
    const endB = rayFrom - end * rayAlong;
    const endClearance = clearance + end * (squaredLength - 2 * fromAlong);
    return this.z + (-endB - Math.sqrt(endB * endB - raySquared * endClearance)) / raySquared;
  }
}
