import type { View } from '#shared/projection/view';
import { prepareBatch } from '#shared/raster/clusters';
import type { DrawScene } from '#shared/raster/drawable';
import { listRuns, RUN_BITS, type Run } from '#shared/raster/runs';
import type { Sizes } from '#shared/raster/sizing';
import { createBallSorter } from '#shared/raster/sorted-order';
import { drawOpaqueBalls } from './ball-pass.ts';
import { compose } from './compose-pass.ts';
import { createFrame, type Frame, type Steps } from './frame.ts';
import type { Gpu } from './gpu.ts';
import { paintSorted } from './sorted-pass.ts';
import { joinSpans, listSpans } from './spans.ts';
import { drawSticks } from './stick-pass.ts';
import { drawInto, fitTargets, type Targets } from './targets.ts';

export interface Take {
  scene: DrawScene;
  view: View;
  sizes: Sizes;
  pixelRatio: number;
  isPicking: boolean;
}

export interface Drawing {
  frame: Frame;
  /** The scene's runs, and after them the parts in view of those that are sorted. */
  runs: Run[];
  /** The number of a ball in `runs`, from the number that its colour holds when picking. */
  ballNumber(painted: number): number;
}

/** Copying a ball to the GPU takes about as long as drawing this many. */
const UPLOAD_COST = 4;

function* upload(gpu: Gpu, runs: readonly Run[]): Steps {
  for (const { batch, sorted } of runs) {
    if (sorted || gpu.holds(batch.colours)) continue;
    prepareBatch(batch);
    for (const array of [batch.positions, batch.radii, batch.colours]) {
      if (typeof array !== 'number') gpu.bufferOf(array);
    }
    yield UPLOAD_COST * batch.colours.length;
  }
}

/** Draws one picture at a time into targets of its own: `composed`, or `opaque` when picking. */
export function createStudio(gpu: Gpu): (take: Take) => Steps<Drawing> {
  const { gl } = gpu;
  const sorter = createBallSorter();
  let targets: Targets | undefined;

  return function* draw({ pixelRatio, ...take }) {
    const { scene, view, sizes, isPicking } = take;
    const sceneRuns = listRuns(scene, view);
    yield* upload(gpu, sceneRuns);
    const spans = listSpans(sceneRuns, view, sizes);

    targets = fitTargets(gl, targets, view.width, view.height);
    const frame = createFrame({ ...take, gpu, targets });
    drawInto(gl, targets.opaque, { depth: 'write' });
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    yield* drawOpaqueBalls(
      frame,
      sceneRuns,
      spans.filter((span) => !sceneRuns[span.runNumber].sorted),
    );
    yield* drawSticks(frame);
    if (!isPicking) compose(frame, pixelRatio);

    const sortedRuns = joinSpans(spans.filter((span) => sceneRuns[span.runNumber].sorted)).map(
      ({ runNumber, place, count }) => ({
        ...sceneRuns[runNumber],
        start: sceneRuns[runNumber].start + place,
        count,
      }),
    );
    const order = sorter.sort(sortedRuns, view, sizes);
    const firstSorted = sceneRuns.length << RUN_BITS;
    yield* paintSorted(frame, sortedRuns, order, firstSorted);
    return {
      frame,
      runs: [...sceneRuns, ...sortedRuns],
      ballNumber: (painted) => (painted < firstSorted ? painted : firstSorted + order[painted - firstSorted]),
    };
  };
}
