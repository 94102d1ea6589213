import type { Steps } from '../../async/steps.ts';
import { boxCorners } from '../../projection/box.ts';
import type { Box } from '../../projection/camera.ts';
import { pixelsPerUnit, toEyeSpace } from '../../projection/view.ts';
import { type Bounds, GROUP_SIZE, prepareBatch } from '../depth/clusters.ts';
import { Patch } from '../depth/depth-buffer.ts';
import { DepthQueue } from '../depth/depth-queue.ts';
import { coverBox, EyeBox, placeBounds } from '../depth/visibility.ts';
import type { Drawing } from '../drawing.ts';
import { EyeBall, placeBall, RUN_BITS, RUN_LENGTH } from '../runs.ts';
import { drawDiscs } from './discs.ts';
import { Sphere } from './sphere.ts';
import { placeStrip, SPHERE_LENGTH, spheres, strip } from './strip.ts';

/**
 * A box in the queue is the number of its first ball, whose lowest bits are free to hold one of these. A single ball is
 * its id with every bit flipped, which is negative.
 */
const CLUSTER = 0;
const GROUP = 1;
const BLOCK = 2;
const TIER_MASK = 3;

/** In pixels. A smaller ball is drawn sooner than it is queued. */
const AREA_WORTH_WAITING = 150;

const RUNS_PER_STEP = 8;
/** Roughly in pixels. */
const WORK_PER_STEP = 1 << 18;
const WORK_PER_BOX = 16;
const WORK_PER_BALL = 8;

const ball = new EyeBall();
const box = new EyeBox();
const patch = new Patch();
const sphere = new Sphere();

/** Draws `ball`, which `sphere` covers, and returns how much work it was. */
function drawSphere({ view, buffer }: Drawing, id: number): number {
  sphere.trace(ball, view);
  sphere.draw(buffer, id);
  return sphere.patch.area;
}

/** Returns how much work it was. With a queue it culls, and leaves large balls to wait their own turn there. */
function drawStrip(drawing: Drawing, first: number, length: number, queue?: DepthQueue): number {
  const { runs, buffer } = drawing;
  const count = endOf(drawing, first, length) - first;
  placeStrip(drawing, runs[first >> RUN_BITS], first, count);
  if (strip.discsEnd > 0) drawDiscs(buffer, queue !== undefined);
  let work = WORK_PER_BALL * count;
  for (let at = 0; at < strip.spheresEnd; at += SPHERE_LENGTH) {
    ball.x = spheres[at];
    ball.y = spheres[at + 1];
    ball.z = spheres[at + 2];
    ball.radius = spheres[at + 3];
    const id = spheres[at + 4] | 0;
    sphere.cover(ball, drawing);
    if (queue && !buffer.mayShow(sphere.patch)) continue;
    if (queue && sphere.patch.area > AREA_WORTH_WAITING) queue.add(~id, queue.slotAt(ball.z - ball.radius));
    else work += drawSphere(drawing, id);
  }
  return work;
}

/** Draws what still shows of a ball that has waited. */
function drawWaiting(drawing: Drawing, id: number): number {
  const run = drawing.runs[id >> (RUN_BITS + 1)];
  placeBall(run, run.start + ((id >> 1) & (RUN_LENGTH - 1)), drawing.view, drawing.sizes, ball);
  sphere.cover(ball, drawing);
  return drawing.buffer.narrow(sphere.patch) ? drawSphere(drawing, id) : 0;
}

/** The number after `length` balls from `first`, or after the last of its run. */
function endOf({ runs }: Drawing, first: number, length: number): number {
  return Math.min(first + length, (first & -RUN_LENGTH) + runs[first >> RUN_BITS].count);
}

/** Draws every opaque ball in turn: the picture that culling must equal. */
export function drawEveryBall(drawing: Drawing): void {
  for (const [runNumber, run] of drawing.runs.entries()) {
    for (let place = 0; place < run.count && !run.sorted; place += GROUP_SIZE)
      drawStrip(drawing, (runNumber << RUN_BITS) + place, GROUP_SIZE);
  }
}

/**
 * Draws the opaque balls from near to far. Each block waits its turn by depth, and if it may still show it is
 * opened into groups, those into clusters, and those into balls. By their turn most lie behind what is drawn, and are dropped whole.
 */
export class OpaquePass {
  private readonly queue = new DepthQueue();
  /** By run and tier. */
  private bounds: Bounds[][] = [];

  *draw(drawing: Drawing, sceneBounds: Box): Steps {
    const { view, runs } = drawing;
    const depths = boxCorners(sceneBounds).map((corner) => toEyeSpace(view, corner)[2]);
    const firstZ = Math.max(view.nearest, Math.min(...depths));
    this.queue.clear(firstZ, Math.max(view.nearest, Math.max(...depths) - firstZ));
    this.bounds = [];
    for (const [runNumber, run] of runs.entries()) {
      if (run.sorted) continue;
      const { clusters, groups, blocks } = prepareBatch(run.batch);
      this.bounds[runNumber] = [clusters, groups, blocks];
      this.enqueue(drawing, BLOCK, runNumber << RUN_BITS, RUN_LENGTH);
      if ((runNumber + 1) % RUNS_PER_STEP === 0) yield;
    }
    while (this.queue.size > 0) {
      this.step(drawing);
      yield;
    }
  }

  /** Queues the boxes of a tier that make up `length` balls from the one numbered `first`. */
  private enqueue(drawing: Drawing, tier: number, first: number, length: number): void {
    const { runs, view, sizes } = drawing;
    const bounds = this.bounds[first >> RUN_BITS][tier];
    const end = endOf(drawing, first, length);
    for (let number = first; number < end; number += 1 << bounds.sizeBits) {
      placeBounds(runs[first >> RUN_BITS], bounds, number & (RUN_LENGTH - 1), view, sizes, box);
      this.queue.add(number | tier, this.queue.slotAt(box.z - box.halfZ));
    }
  }

  private step(drawing: Drawing): void {
    const { queue } = this;
    const { runs, view, sizes, buffer } = drawing;
    for (let work = 0; work < WORK_PER_STEP && queue.size > 0; work += WORK_PER_BOX) {
      const item = queue.take();
      if (item < 0) {
        work += drawWaiting(drawing, ~item);
        continue;
      }
      const tier = item & TIER_MASK;
      const number = item - tier;
      const bounds = this.bounds[number >> RUN_BITS][tier];
      placeBounds(runs[number >> RUN_BITS], bounds, number & (RUN_LENGTH - 1), view, sizes, box);
      coverBox(box, drawing, patch);
      if (!buffer.mayShow(patch)) continue;
      // Tiny balls hide little, and are quickest while their neighbours' pixels are still in the cache.
      const tiny = tier === GROUP && box.radius * pixelsPerUnit(view, Math.abs(box.z)) < sizes.flatRadius;
      if (tier === CLUSTER || tiny) work += drawStrip(drawing, number, 1 << bounds.sizeBits, queue);
      else this.enqueue(drawing, tier - 1, number, 1 << bounds.sizeBits);
    }
  }
}
