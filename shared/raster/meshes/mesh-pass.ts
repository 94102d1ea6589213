import type { Steps } from '../../async/steps.ts';
import type { View } from '../../projection/view.ts';
import { DepthBuffer, NO_ID, zAt } from '../depth/depth-buffer.ts';
import type { Target } from '../depth/visibility.ts';
import type { DrawLayer, DrawScene } from '../drawable.ts';
import type { Drawing, MeshRun } from '../drawing.ts';
import { type Canvas, mixPixels } from '../light/lights.ts';
import { RUN_BITS, splitIntoRuns } from '../runs.ts';
import { MeshShader } from './mesh-shader.ts';
import { placeMeshes, projectVertices, translucentLayers } from './meshes.ts';
import { Triangle } from './triangle.ts';

/** Roughly in pixels. */
const WORK_PER_STEP = 1 << 18;
const WORK_PER_TRIANGLE = 8;
/** Asking whether a smaller patch is hidden costs as much as drawing it. */
const AREA_WORTH_CULLING = 32;

const triangle = new Triangle();

/** `firstRun` is the number after those of the runs of balls and sticks. */
export function listMeshRuns(scene: DrawScene, view: View, firstRun: number): MeshRun[] {
  return placeMeshes(scene, view)
    .flatMap((mesh) => {
      const vertices = projectVertices(mesh, view);
      return splitIntoRuns(mesh.batch.triangles.length / 3).map((part) => ({ ...mesh, ...part, vertices }));
    })
    .map((run, place) => ({ ...run, number: firstRun + place }));
}

/** Does a step's work, and returns the place in the run of the next triangle. */
function drawTriangles(target: Target, run: MeshRun, first: number, cull: boolean): number {
  const { view, buffer } = target;
  let place = first;
  for (let work = 0; work < WORK_PER_STEP && place < run.count; place++, work += WORK_PER_TRIANGLE) {
    if (!triangle.cover(run, run.start + place, target)) continue;
    const { area } = triangle.patch;
    if (cull && area > AREA_WORTH_CULLING && !buffer.mayShow(triangle.patch)) continue;
    triangle.trace(run, run.start + place, view);
    triangle.draw(buffer, ((run.number << RUN_BITS) + place) << 1);
    work += area;
  }
  return place;
}

export function* drawMeshes(target: Target, runs: readonly MeshRun[], cull = true): Steps {
  for (const run of runs) {
    for (let place = 0; place < run.count; ) {
      place = drawTriangles(target, run, place, cull);
      yield;
    }
  }
}

/** A buffer in which only a translucent layer's nearest surface has ids, where that is before all that is opaque. */
export function* drawSheet(drawing: Drawing, layer: DrawLayer): Steps<DepthBuffer> {
  const { left, top, width, bottom, closeness } = drawing.buffer;
  const buffer = new DepthBuffer();
  buffer.clear({ left, top, width, height: bottom - top });
  buffer.closeness.set(closeness.subarray(0, buffer.closeness.length));
  const runs = drawing.meshRuns.filter((run) => run.layer === layer);
  yield* drawMeshes({ ...drawing, buffer }, runs);
  return buffer;
}

/** Blends in each translucent layer's nearest surface. Like translucent balls, it writes ids and no depth. */
export function* paintSheets(drawing: Drawing, { pixels, lights, haze }: Canvas): Steps {
  const shader = new MeshShader();
  for (const layer of translucentLayers(drawing.meshRuns)) {
    const { ids, closeness, left, top, right, bottom, origin, width } = yield* drawSheet(drawing, layer);
    const opacity = Math.ceil(256 * layer.opacity);
    for (let row = top; row < bottom; row++) {
      for (let column = left, pixel = origin + row * width + left; column < right; column++, pixel++) {
        if (ids[pixel] === NO_ID) continue;
        const lit = shader.light(drawing, lights, ids[pixel], column, row);
        const paint = haze.veil(lit, 0, haze.fadeAt(zAt(drawing.view, closeness[pixel])));
        pixels[pixel] = mixPixels(pixels[pixel], paint, opacity);
        drawing.buffer.ids[pixel] = ids[pixel];
      }
      if (row % 64 === 0) yield;
    }
  }
}
