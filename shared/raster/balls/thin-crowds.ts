import type { Steps } from '../../async/steps.ts';
import { createDepthSorter } from '../../projection/depth-sort.ts';
import { pixelsPerUnit, type View } from '../../projection/view.ts';
import { CLUSTER_SIZE } from '../depth/clusters.ts';
import { Coverage } from '../depth/coverage.ts';
import { DepthBuffer, NO_ID } from '../depth/depth-buffer.ts';
import type { Target } from '../depth/visibility.ts';
import { EyeBall, isShown, placeBall, RUN_BITS, RUN_LENGTH, type Run } from '../runs.ts';
import type { Sizes } from '../sizing.ts';
import { type Crowd, findCrowds } from './crowds.ts';
import { Sphere } from './sphere.ts';

/** A crowd is tried out on a picture so coarse that its balls are this many pixels wide. */
const TRIAL_WIDTH = 16;
/** A ball of a lesser radius on that picture might fall between its pixels, so it is always drawn. */
const LEAST_TRIED_RADIUS = 2;
const BALLS_PER_STEP = 4096;

const ball = new EyeBall();
const sphere = new Sphere();

/** The coarse picture. A pixel of margin catches the balls that only graze the real one. */
function createTrial(view: View, sizes: Sizes, scale: number): Target {
  const [width, height] = [view.width, view.height].map((side) => Math.ceil(side * scale) + 2);
  const [centreX, centreY] = [view.centreX * scale + 1, view.centreY * scale + 1];
  const buffer = new DepthBuffer();
  buffer.clear({ left: 0, top: 0, width, height });
  return {
    view: { ...view, zoom: view.zoom * scale, width, height, centreX, centreY },
    sizes: { ...sizes, grownRadius: sizes.grownRadius * scale },
    buffer,
  };
}

/** Puts the ball of this number into `ball`. */
function place(runs: readonly Run[], number: number, { view, sizes }: Target): void {
  const run = runs[number >> RUN_BITS];
  placeBall(run, run.start + (number & (RUN_LENGTH - 1)), view, sizes, ball);
}

/** The numbers of the balls to try, and of one for each place, which fills any slit that the trial misses. */
function* listCandidates(
  runs: readonly Run[],
  { clusters }: Crowd,
  trial: Target,
): Steps<{ tried: number[]; anchors: Map<string, number> }> {
  const tried: number[] = [];
  const anchors = new Map<string, number>();
  for (const [runNumber, places] of clusters) {
    const run = runs[runNumber];
    for (const first of places) {
      const before = tried.length;
      for (let at = first; at < Math.min(first + CLUSTER_SIZE, run.count); at++) {
        if (!isShown(run, run.start + at)) continue;
        place(runs, (runNumber << RUN_BITS) + at, trial);
        const radius = ball.radius * pixelsPerUnit(trial.view, Math.max(ball.z, trial.view.nearest));
        if (radius >= LEAST_TRIED_RADIUS) tried.push((runNumber << RUN_BITS) + at);
      }
      if (tried.length === before) continue;
      place(runs, tried[before], trial);
      const side = 2 ** Math.ceil(Math.log2(ball.radius));
      const cell = `${side} ${[ball.x, ball.y, ball.z].map((value) => Math.round(value / side))}`;
      if (!anchors.has(cell)) anchors.set(cell, tried[before]);
    }
    yield;
  }
  return { tried, anchors };
}

function* opaqueThatShow(runs: readonly Run[], tried: number[], trial: Target): Steps<number[]> {
  for (let at = 0; at < tried.length; at++) {
    place(runs, tried[at], trial);
    sphere.cover(ball, trial);
    sphere.trace(ball, trial.view);
    sphere.draw(trial.buffer, tried[at]);
    if (at % BALLS_PER_STEP === 0) yield;
  }
  return [...new Set(trial.buffer.ids)].filter((number) => number !== NO_ID);
}

function* sortedThatShow(runs: readonly Run[], tried: number[], trial: Target): Steps<number[]> {
  const depths = Float32Array.from(tried, (number) => {
    place(runs, number, trial);
    return ball.z - trial.view.focalLength;
  });
  const order = yield* createDepthSorter().sortInSteps(depths, -Infinity);
  const coverage = new Coverage(trial.buffer);
  const showing: number[] = [];
  for (let rank = order.length - 1; rank >= 0; rank--) {
    const number = tried[order[rank]];
    place(runs, number, trial);
    sphere.cover(ball, trial);
    sphere.trace(ball, trial.view);
    if (coverage.add(sphere, runs[number >> RUN_BITS].layer.opacity)) showing.push(number);
    if (rank % BALLS_PER_STEP === 0) yield;
  }
  return showing;
}

/**
 * The same runs, in which those balls of a crowd are hidden that show nowhere on a coarse picture of it. What is
 * left has the crowd's own surface at each coarse pixel, and in between strays from it only as an arc from its chord.
 */
export function* thinCrowds(runs: readonly Run[], view: View, sizes: Sizes): Steps<Run[]> {
  const thinned = [...runs];
  for (const crowd of yield* findCrowds(runs, view, sizes)) {
    const scale = TRIAL_WIDTH / Math.sqrt(crowd.ballArea);
    if (scale > 0.5) continue;
    const trial = createTrial(view, sizes, scale);
    const { tried, anchors } = yield* listCandidates(runs, crowd, trial);
    const [firstRun] = crowd.clusters.keys();
    const showing = yield* (runs[firstRun].sorted ? sortedThatShow : opaqueThatShow)(runs, tried, trial);
    for (const runNumber of crowd.clusters.keys()) {
      const { batch } = runs[runNumber];
      thinned[runNumber] = { ...runs[runNumber], batch: { ...batch, colours: batch.colours.slice() } };
    }
    const setTopByte = (number: number, byte: number): void => {
      const { batch, start } = thinned[number >> RUN_BITS];
      const index = start + (number & (RUN_LENGTH - 1));
      batch.colours[index] = (batch.colours[index] & 0xffffff) | (byte << 24);
    };
    for (const number of tried) setTopByte(number, 0);
    for (const number of [...showing, ...anchors.values()]) setTopByte(number, 255);
  }
  return thinned;
}
