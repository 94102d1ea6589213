import type { BallId } from '../data/frame.ts';
import type { FoundBall } from '../query/describe.ts';
import type { Style } from '../style/style.ts';
import { describeError } from './describe-error.ts';
import type { FrameLoader } from './frame-loader.ts';
import type { FrameView } from './frame-view.ts';
import { type Interpolation, planInterpolation } from './interpolate-frames.ts';
import { createMemo } from './memo.ts';
import type { FramePlan } from './plan.ts';
import type { Playhead } from './schedule.ts';
import { selectionKey } from './selections.ts';
import { Tracker } from './tracker.ts';
import { Trails } from './trails.ts';

/** Frames from the one on show that get their interpolation and their tracked balls in advance. */
const FRAMES_PREPARED = 3;

type Chore = 'places' | 'trails' | 'interpolation';

/** The work that follows a layer's frames: tracked balls, trails, and interpolations from each frame to the next. */
export class LayerMotion {
  readonly tracker = new Tracker();
  trails: Trails | undefined;
  error: string | undefined;
  readonly #changed: () => void;
  readonly #running = new Set<Chore>();
  readonly #trails = createMemo<Trails>();
  readonly #interpolations = new Map<FrameView, Interpolation>();

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  get settled(): boolean {
    return this.#running.size === 0;
  }

  interpolationFrom(view: FrameView): Interpolation | undefined {
    return this.#interpolations.get(view);
  }

  locate(plan: FramePlan, id: BallId): FoundBall | 'absent' | undefined {
    const place = this.tracker.place(plan.frame, id);
    // The wait lets one search serve all the balls that are asked after together.
    if (!place) this.#start('places', () => Promise.resolve().then(() => this.tracker.fill(plan)));
    return place;
  }

  /** A failure here does not hold the frame back. It is met again, and reported, once the frame shows. */
  async prepare(plan: FramePlan, style: Style): Promise<void> {
    await Promise.allSettled([this.tracker.fill(plan), this.#trailsFor(plan, style)?.record(plan)]);
  }

  advance(loader: FrameLoader, style: Style, playhead: Playhead): void {
    const { shown } = loader;
    if (!shown) return;
    const { plan } = shown;
    this.tracker.noteShown(plan.frame);
    const direction = playhead.rate < 0 ? -1 : 1;
    const coming = Array.from({ length: FRAMES_PREPARED }, (_, step) =>
      step === 0 ? shown : loader.upcoming(plan.frameIndex + direction * step),
    ).filter((view) => view !== undefined);
    const unplaced = coming.find((view) => this.tracker.lacks(view.plan.frame));
    if (unplaced) this.#start('places', () => this.tracker.fill(unplaced.plan));

    const trails = this.#trailsFor(plan, style);
    const moment = trails?.missing(plan, style.trails ?? 0, playhead.rate === 0);
    this.trails = trails;
    trails?.trim(plan, style.trails ?? 0);
    if (trails && moment !== undefined) this.#start('trails', () => trails.record(plan, moment));

    const interpolated = style.smooth && playhead.rate !== 0 ? coming : [];
    for (const view of this.#interpolations.keys())
      if (!interpolated.includes(view)) this.#interpolations.delete(view);
    for (const view of interpolated) {
      const next = loader.upcoming(view.plan.frameIndex + 1);
      if (this.#interpolations.has(view) || !view.finished || !next?.finished) continue;
      this.#start(
        'interpolation',
        async () => void this.#interpolations.set(view, await planInterpolation(view, next)),
      );
    }
  }

  retry(): void {
    this.error = undefined;
  }

  #trailsFor({ marks, recipe: { source } }: FramePlan, style: Style): Trails | undefined {
    const selections = marks.selections.filter(({ effect }) => effect !== 'hide');
    if (!style.trails || selections.length === 0 || !(source.live || source.dataset.frameCount > 1))
      return undefined;
    const inputs = [source.live ? source.calibration : source, ...selections.map(selectionKey)];
    return this.#trails(inputs, () => new Trails(selections));
  }

  /** One of each kind runs at a time. Its end is a change, which starts the next. */
  async #start(chore: Chore, work: () => Promise<void>): Promise<void> {
    if (this.#running.has(chore) || this.error) return;
    this.#running.add(chore);
    try {
      await work();
    } catch (error) {
      this.error = describeError(error);
    }
    this.#running.delete(chore);
    this.#changed();
  }
}
