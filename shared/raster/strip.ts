import type { View } from '../projection/view.ts';
import { CLUSTER_SIZE } from './clusters.ts';
import { FLAT } from './depth-buffer.ts';
import { isWithin, RUN_LENGTH, type Run } from './runs.ts';
import { grow, isFlat, type Sizes } from './sizing.ts';

export class DiscList {
  count = 0;
  /** Four places each: column, row and radius in pixels, with the pixels' middles at whole numbers. */
  readonly circles = new Float64Array(4 * CLUSTER_SIZE);
  readonly closeness = new Float32Array(CLUSTER_SIZE);
  readonly closenessBits = new Int32Array(this.closeness.buffer);
  readonly ids = new Int32Array(CLUSTER_SIZE);
}

class SphereList {
  count = 0;
  /** x, y, z and radius in eye space. */
  readonly balls = new Float64Array(4 * CLUSTER_SIZE);
  readonly ids = new Int32Array(CLUSTER_SIZE);
}

/** A cluster's shown balls, placed together before any is drawn: two small loops are quicker than one large one. */
export class Strip {
  readonly discs = new DiscList();
  readonly spheres = new SphereList();

  /**
   * `first` is the number of the cluster's first ball. Here and in the other hot loops, `+` and `| 0` unbox a
   * field once, which the compiler would otherwise do for every ball.
   */
  place(run: Run, first: number, view: View, sizes: Sizes): void {
    const { matrix, batch, layer } = run;
    const { positions, radii, colours } = batch;
    const { cut } = layer;
    const { circles, closeness, ids: discIds } = this.discs;
    const { balls, ids: sphereIds } = this.spheres;
    const orthographic = view.orthographic === true;
    const focalLength = +view.focalLength;
    const focal = view.zoom * focalLength;
    const nearest = +view.nearest;
    const centreX = view.centreX - 0.5;
    const centreY = view.centreY - 0.5;
    const flatRadius = +sizes.flatRadius;
    const leastRadius = +sizes.leastRadius;
    const growth = +run.growth;
    const grownRadius = sizes.grownRadius * run.grownShare;
    const radiusScale = +layer.radiusScale;
    const eachRadius = typeof radii === 'number' ? undefined : radii;
    const sameRadius = typeof radii === 'number' ? radii * radiusScale : 0;
    const place = first & (RUN_LENGTH - 1);
    const start = (run.start + place) | 0;
    const end = (run.start + Math.min(place + CLUSTER_SIZE, run.count)) | 0;
    let discCount = 0;
    let sphereCount = 0;
    for (let index = start, id = first << 1; index < end; index++, id += 2) {
      const fileX = positions[3 * index];
      const fileY = positions[3 * index + 1];
      const fileZ = positions[3 * index + 2];
      const x = matrix[0] * fileX + matrix[4] * fileY + matrix[8] * fileZ + matrix[12];
      const y = matrix[1] * fileX + matrix[5] * fileY + matrix[9] * fileZ + matrix[13];
      const z = matrix[2] * fileX + matrix[6] * fileY + matrix[10] * fileZ + matrix[14];
      if (colours[index] >>> 24 === 0 || (cut !== undefined && !isWithin(cut, positions, 3 * index)))
        continue;
      const scale = focal / (orthographic ? focalLength : z);
      const ownRadius = eachRadius === undefined ? sameRadius : eachRadius[index] * radiusScale;
      const radius = growth === 1 ? ownRadius : grow(ownRadius, growth, grownRadius / scale);
      if (isFlat(z - radius, ownRadius * scale, nearest, flatRadius)) {
        const at = discCount << 2;
        circles[at] = centreX + x * scale;
        circles[at | 1] = centreY + y * scale;
        circles[at | 2] = Math.max(radius * scale, leastRadius);
        closeness[discCount] = orthographic ? radius - z : focal / (z - radius);
        discIds[discCount++] = id | FLAT;
      } else {
        const at = sphereCount << 2;
        balls[at] = x;
        balls[at | 1] = y;
        balls[at | 2] = z;
        balls[at | 3] = radius;
        sphereIds[sphereCount++] = id;
      }
    }
    this.discs.count = discCount;
    this.spheres.count = sphereCount;
  }
}
