import { complete, type Steps } from '#shared/async/steps';
import type { View } from '#shared/projection/view';
import { createBallSorter } from '#shared/raster/balls/sorted-order';
import { thinCrowds } from '#shared/raster/balls/thin-crowds';
import { prepareBatch } from '#shared/raster/depth/clusters';
import { DepthBuffer } from '#shared/raster/depth/depth-buffer';
import type { DrawScene } from '#shared/raster/drawable';
import { drawMeshes, listMeshRuns } from '#shared/raster/meshes/mesh-pass';
import type { Pickable } from '#shared/raster/pick';
import { listRuns, RUN_BITS, type Run } from '#shared/raster/runs';
import type { Sizes } from '#shared/raster/sizing';
import { drawOpaqueBalls } from './ball-pass.ts';
import { compose } from './compose-pass.ts';
import { createFrame, type Frame } from './frame.ts';
import type { Gpu } from './gpu.ts';
import { drawOpaqueMeshes, ON_MESH, paintSheets } from './mesh-pass.ts';
import { paintSorted } from './sorted-pass.ts';
import { joinSpans, listSpans, type Span } from './spans.ts';
import { drawSticks } from './stick-pass.ts';
import { drawInto, fitTargets, type Targets } from './targets.ts';

export interface Take {
  scene: DrawScene;
  /** All of the picture, and the part of it to draw. */
  whole: View;
  view: View;
  sizes: Sizes;
  pixelRatio: number;
  isPicking: boolean;
}

/** What is in view, and in what order. It holds for every shift of the view by less than half a pixel. */
export interface Plan extends Take {
  runs: Run[];
  opaque: Span[];
  /** The parts in view of the runs that are sorted, and the order of their balls. */
  sortedRuns: Run[];
  order: Uint32Array;
}

/** Draws one picture at a time into targets of its own: `composed`, or `opaque` when picking. */
export interface RenderPasses {
  plan(take: Take): Steps<Plan>;
  draw(plan: Plan, view: View): Steps<Frame>;
}

function* upload(gpu: Gpu, runs: readonly Run[]): Steps {
  for (const { batch, sorted } of runs) {
    if (sorted || gpu.holds(batch.colours)) continue;
    prepareBatch(batch);
    for (const array of [batch.positions, batch.radii, batch.colours]) {
      if (typeof array !== 'number') gpu.bufferOf(array);
    }
    yield;
  }
}

export function createRenderPasses(gpu: Gpu): RenderPasses {
  const { gl } = gpu;
  const sorter = createBallSorter();
  let targets: Targets | undefined;

  return {
    *plan(take) {
      const { scene, view, sizes } = take;
      const runs = yield* thinCrowds(listRuns(scene, view), take.whole, sizes);
      yield* upload(gpu, runs);
      const spans = listSpans(runs, view, sizes);
      const isSorted = (span: Span): boolean => runs[span.runNumber].sorted;
      const sortedRuns = joinSpans(spans.filter(isSorted)).map(({ runNumber, place, count }) => ({
        ...runs[runNumber],
        start: runs[runNumber].start + place,
        count,
      }));
      const order = yield* sorter.sortInSteps(sortedRuns, view, sizes);
      return { ...take, runs, opaque: spans.filter((span) => !isSorted(span)), sortedRuns, order };
    },
    *draw({ scene, sizes, pixelRatio, isPicking, runs, opaque, sortedRuns, order }, view) {
      targets = fitTargets(gl, targets, view.width, view.height);
      const frame = createFrame({ gpu, targets, scene, view, sizes, isPicking });
      drawInto(gl, targets.opaque, { depth: 'write' });
      gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
      yield* drawOpaqueBalls(frame, runs, opaque);
      yield* drawSticks(frame);
      yield* drawOpaqueMeshes(frame);
      if (!isPicking) compose(frame, pixelRatio);
      yield* paintSheets(frame);
      yield* paintSorted(frame, sortedRuns, order, runs.length << RUN_BITS);
      return frame;
    },
  };
}

/** Reads a picture drawn for picking. A colour is one more than a number; sorted balls are numbered by rank. */
export function readNumbers(
  { scene, view, sizes, runs, sortedRuns, order }: Plan,
  colours: Uint32Array,
): Pickable {
  const firstSorted = runs.length << RUN_BITS;
  // WebGL cannot tell which triangle a pixel is of, so the CPU draws these few pixels of the meshes again.
  const meshRuns = colours.includes(ON_MESH)
    ? listMeshRuns(scene, view, runs.length + sortedRuns.length)
    : [];
  const buffer = new DepthBuffer();
  buffer.clear({ left: 0, top: 0, width: view.width, height: view.height });
  complete(drawMeshes({ view, sizes, buffer }, meshRuns));
  function numberAt(column: number, row: number): number {
    if (column < 0 || column >= view.width || row < 0 || row >= view.height) return -1;
    const number = colours[row * view.width + column] - 1;
    if (number + 1 === ON_MESH) return buffer.idAt(column, row) >> 1;
    return number < firstSorted ? number : firstSorted + order[number - firstSorted];
  }
  return { view, sizes, runs: [...runs, ...sortedRuns], meshRuns, numberAt };
}
