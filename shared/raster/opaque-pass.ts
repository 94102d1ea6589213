import { boxCorners } from '../projection/box.ts';
import type { Box } from '../projection/camera.ts';
import { pixelsPerUnit, toEyeSpace } from '../projection/view.ts';
import { drawDisc, drawSphere, isFlat } from './balls.ts';
import { type BatchBounds, BOX_LENGTH, CLUSTER_SIZE, GROUP_SIZE, prepareBatch } from './clusters.ts';
import { DepthQueue, SLOTS } from './depth-queue.ts';
import { EyeBall, isShown, placeBall, RUN_BITS, RUN_LENGTH } from './runs.ts';
import { grow } from './sizing.ts';
import type { Stage } from './stage.ts';
import { EyeBox, mayShowBox, mayShowSphere, Rectangle, SAFETY } from './visibility.ts';

/** What an item of the queue stands for, in its two lowest bits. The rest is the number of its first ball. */
const [GROUP, CLUSTER, BALL] = [0, 1, 2];
const KIND_BITS = 2;

/** Past this, as when a frame is in no spatial order, balls are drawn at once and do not wait their turn. */
const QUEUE_LIMIT = 1 << 18;

const ITEMS_PER_STEP = 2048;

const ball = new EyeBall();
const box = new EyeBox();
const edges = new Rectangle();

/**
 * Draws the opaque balls from near to far. A group that may show is opened into clusters, and a cluster into
 * balls, and each waits its turn by depth: by then most are behind what has been drawn, and are dropped whole.
 */
export class OpaquePass {
  private readonly queue = new DepthQueue();
  private bounds: BatchBounds[] = [];
  private firstZ = 0.5;
  private slotsPerUnit = 0.5;

  *draw(stage: Stage, sceneBounds: Box): Generator<void, void> {
    const depths = boxCorners(sceneBounds).map((corner) => toEyeSpace(stage.view, corner)[2]);
    this.firstZ = Math.max(stage.view.nearest, Math.min(...depths));
    this.slotsPerUnit = SLOTS / Math.max(stage.view.nearest, Math.max(...depths) - this.firstZ);
    this.queue.clear();
    this.bounds = [];
    for (const [runNumber, run] of stage.runs.entries()) {
      if (run.sorted) continue;
      this.bounds[runNumber] = prepareBatch(run.batch);
      this.queueGroups(stage, runNumber);
      if (runNumber % 8 === 7) yield;
    }
    while (this.queue.size > 0) {
      this.step(stage);
      yield;
    }
  }

  private queueGroups(stage: Stage, runNumber: number): void {
    for (let place = 0; place < stage.runs[runNumber].count; place += GROUP_SIZE) {
      const number = (runNumber << RUN_BITS) + place;
      this.placeBox(stage, number, GROUP);
      this.queue.add((number << KIND_BITS) + GROUP, this.slotAt(box.z - box.halfZ));
    }
  }

  private step(stage: Stage): void {
    const { queue } = this;
    for (let done = 0; done < ITEMS_PER_STEP && queue.size > 0; done++) {
      const item = queue.take();
      const kind = item & ((1 << KIND_BITS) - 1);
      const number = item >>> KIND_BITS;
      if (kind === BALL) {
        const run = stage.runs[number >> RUN_BITS];
        placeBall(run, run.start + (number & (RUN_LENGTH - 1)), stage.view, stage.sizes, ball);
        if (mayShowSphere(ball, stage)) drawSphere(ball, number, stage.view, stage.buffer);
        continue;
      }
      this.placeBox(stage, number, kind);
      if (!mayShowBox(box, stage, edges)) continue;
      if (kind === GROUP) this.openGroup(stage, number);
      else this.openCluster(stage, number);
    }
  }

  private openGroup(stage: Stage, first: number): void {
    const end = Math.min(first + GROUP_SIZE, (first & -RUN_LENGTH) + stage.runs[first >> RUN_BITS].count);
    for (let number = first; number < end; number += CLUSTER_SIZE) {
      this.placeBox(stage, number, CLUSTER);
      this.queue.add((number << KIND_BITS) + CLUSTER, this.slotAt(box.z - box.halfZ));
    }
  }

  private openCluster(stage: Stage, first: number): void {
    const { view, sizes, buffer } = stage;
    const run = stage.runs[first >> RUN_BITS];
    const end = Math.min(first + CLUSTER_SIZE, (first & -RUN_LENGTH) + run.count);
    for (let number = first; number < end; number++) {
      const index = run.start + (number & (RUN_LENGTH - 1));
      if (!isShown(run, index)) continue;
      placeBall(run, index, view, sizes, ball);
      if (isFlat(ball, view, sizes)) drawDisc(ball, number, stage);
      else if (this.queue.size < QUEUE_LIMIT)
        this.queue.add((number << KIND_BITS) + BALL, this.slotAt(ball.z - ball.radius));
      else if (mayShowSphere(ball, stage)) drawSphere(ball, number, view, buffer);
    }
  }

  private slotAt(z: number): number {
    const slot = (z - this.firstZ) * this.slotsPerUnit;
    return slot < SLOTS ? (slot > 0 ? slot | 0 : 0) : SLOTS - 1;
  }

  /** Puts the bounds of a group or cluster, with its radii, into `box`. */
  private placeBox({ runs, view, sizes }: Stage, number: number, kind: number): void {
    const { matrix, start, growth, layer } = runs[number >> RUN_BITS];
    const { boxes, radii } = this.bounds[number >> RUN_BITS];
    const first = start + (number & (RUN_LENGTH - 1));
    const index = kind === GROUP ? (first / GROUP_SIZE) | 0 : (first / CLUSTER_SIZE) | 0;
    const sides = kind === GROUP ? boxes.groups : boxes.clusters;
    const at = index * BOX_LENGTH;
    const x = sides[at];
    const y = sides[at + 1];
    const z = sides[at + 2];
    box.x = matrix[0] * x + matrix[4] * y + matrix[8] * z + matrix[12];
    box.y = matrix[1] * x + matrix[5] * y + matrix[9] * z + matrix[13];
    box.z = matrix[2] * x + matrix[6] * y + matrix[10] * z + matrix[14];
    const halfX = sides[at + 3];
    const halfY = sides[at + 4];
    const halfZ = sides[at + 5];
    const deep = Math.abs(matrix[2] * halfX) + Math.abs(matrix[6] * halfY) + Math.abs(matrix[10] * halfZ);
    const largest =
      typeof radii === 'number' ? radii : (kind === GROUP ? radii.groups : radii.clusters)[index];
    const radius =
      SAFETY *
      grow(largest * layer.radiusScale, growth, sizes.grownRadius / pixelsPerUnit(view, box.z + deep));
    box.halfX =
      Math.abs(matrix[0] * halfX) + Math.abs(matrix[4] * halfY) + Math.abs(matrix[8] * halfZ) + radius;
    box.halfY =
      Math.abs(matrix[1] * halfX) + Math.abs(matrix[5] * halfY) + Math.abs(matrix[9] * halfZ) + radius;
    box.halfZ = deep + radius;
  }
}

/** Draws every opaque ball in turn: the picture that culling must equal. */
export function drawEveryBall(stage: Stage): void {
  const { view, sizes, buffer } = stage;
  for (const [runNumber, run] of stage.runs.entries()) {
    for (let place = 0; place < run.count && !run.sorted; place++) {
      if (!isShown(run, run.start + place)) continue;
      placeBall(run, run.start + place, view, sizes, ball);
      const number = (runNumber << RUN_BITS) + place;
      if (isFlat(ball, view, sizes)) drawDisc(ball, number, stage);
      else if (ball.z + ball.radius > view.nearest) drawSphere(ball, number, view, buffer);
    }
  }
}
