import { signal } from '@preact/signals-core';
import { createUnwrap } from '../../chemistry/cell.ts';
import { columnValue } from '../../data/columns.ts';
import type { BallId } from '../../data/frame.ts';
import { idColumn } from '../../data/id-finder.ts';
import { frameOf } from '../../query/data-source.ts';
import { type BallFinder, createBallFinder } from '../../query/find-balls.ts';
import type { StickBatch } from '../../raster/drawable.ts';
import { mixColours } from '../../style/colour.ts';
import type { MarkedSelection } from '../membership.ts';
import { arrange } from '../placing.ts';
import type { FramePlan } from '../plan.ts';

/** More trails than this are a tangle. */
const MOST_TRAILS = 500;
/** How far a trail's oldest end fades into the background, in 256ths. */
const FADE = 190;
/** Kept besides a trail's own, for the frames that are loaded ahead. */
const SPARE_MOMENTS = 80;

/** x, y, z triples in the file's coordinates, NaN for a ball that is absent. */
type Places = Float64Array;

/** The way from one moment to another, of which `share` is drawn. */
interface Leg {
  from: Places;
  to: Places;
  share: number;
  fade: number;
}

/** A live layer has one frame at a time, so its moments are counted by its data's arrivals. */
function momentOf({ recipe, frameIndex }: FramePlan): number {
  return recipe.source.live ? recipe.source.arrival : frameIndex;
}

/** Where some selected balls have lately been. */
export class Trails {
  /** Counts up when there is more to draw. Drawing reads it, so that it is derived again then. */
  readonly #version = signal(0);
  readonly #selections: readonly MarkedSelection[];
  readonly #history = new Map<number, Places>();
  #colours: number[] = [];
  #find: BallFinder | undefined;

  constructor(selections: readonly MarkedSelection[]) {
    this.#selections = selections;
  }

  /** The newest moment to look up. Skipped frames are fetched only at rest, when they hold up nothing. */
  missing(plan: FramePlan, length: number, atRest: boolean): number | undefined {
    const now = momentOf(plan);
    const oldest = atRest && !plan.recipe.source.live ? Math.max(0, now - length) : now;
    for (let moment = now; moment >= oldest; moment--) if (!this.#history.has(moment)) return moment;
    return undefined;
  }

  /** Forgets the moments furthest from the one on show. */
  trim(shown: FramePlan, length: number): void {
    if (this.#history.size <= 2 * (length + SPARE_MOMENTS)) return;
    const remoteness = (moment: number): number => Math.abs(moment - momentOf(shown) + length / 2);
    const moments = [...this.#history.keys()].sort((a, b) => remoteness(a) - remoteness(b));
    for (const moment of moments.slice(length + SPARE_MOMENTS)) this.#history.delete(moment);
  }

  async record(plan: FramePlan, moment = momentOf(plan)): Promise<void> {
    if (this.#history.has(moment)) return;
    const { source } = plan.recipe;
    this.#find ??= await this.#chooseBalls();
    const isShown = moment === momentOf(plan);
    const frame = isShown ? plan.frame : await frameOf(source, moment);
    const [found, { placeOf }] = await Promise.all([
      this.#find(source, frame),
      isShown ? plan.arranged : arrange({ source, frame }, moment, plan.periodicity),
    ]);
    this.#history.set(
      moment,
      Float64Array.from(
        found.flatMap((ball) => (ball ? (placeOf?.(ball.index) ?? ball.position) : [Number.NaN, 0, 0])),
      ),
    );
    this.#version.value = this.#version.peek() + 1;
  }

  draw(plan: FramePlan, length: number, radius: number, background: number): StickBatch {
    void this.#version.value;
    const now = momentOf(plan);
    const moments = [...this.#history]
      .filter(([moment]) => moment <= now && moment >= now - length)
      .sort(([a], [b]) => a - b);
    const legs = moments.slice(1).map(([moment, to], at) => ({
      from: moments[at][1],
      to,
      share: 1,
      fade: Math.round((FADE * (now - moment)) / length),
    }));
    return this.#drawLegs(legs, plan, radius, background);
  }

  /** The piece that joins each trail to its ball while that moves towards the next frame. */
  drawHeads(plan: FramePlan, share: number, radius: number): StickBatch {
    void this.#version.value;
    const [from, to] = [0, 1].map((step) => this.#history.get(momentOf(plan) + step));
    return this.#drawLegs(from && to ? [{ from, to, share, fade: 0 }] : [], plan, radius, 0);
  }

  async #chooseBalls(): Promise<BallFinder> {
    const colours = new Map<BallId, number>();
    for (const { findIds, colour } of this.#selections.toReversed()) {
      const ids = await findIds();
      for (let row = 0; row < ids.values.length && colours.size < MOST_TRAILS; row++)
        if (!colours.has(columnValue(ids, row))) colours.set(columnValue(ids, row), colour);
    }
    this.#colours = [...colours.values()];
    return createBallFinder(idColumn([...colours.keys()]));
  }

  /** Leaves out a ball that is absent at either end, has not moved, or has wrapped round the box. */
  #drawLegs(legs: Leg[], { arranged, origin }: FramePlan, radius: number, background: number): StickBatch {
    const ends = new Float32Array(6 * legs.length * this.#colours.length);
    const colours = new Uint32Array(ends.length / 3);
    const unwrap = createUnwrap(arranged.cell);
    const step = new Float64Array(3);
    let count = 0;
    for (const { from, to, share, fade } of legs) {
      for (let ball = 0; ball < this.#colours.length; ball++) {
        for (let axis = 0; axis < 3; axis++) step[axis] = to[3 * ball + axis] - from[3 * ball + axis];
        if (Number.isNaN(step[0]) || !(step[0] || step[1] || step[2]) || unwrap(step)) continue;
        for (let axis = 0; axis < 3; axis++) {
          const start = from[3 * ball + axis] - origin[axis];
          ends[6 * count + axis] = start;
          ends[6 * count + 3 + axis] = start + share * step[axis];
        }
        colours[2 * count] = colours[2 * count + 1] = mixColours(this.#colours[ball], background, fade);
        count++;
      }
    }
    return { ends: ends.slice(0, 6 * count), colours: colours.slice(0, 2 * count), radius };
  }
}
