import { signal } from '@preact/signals-core';
import type { BallId } from '../../data/frame.ts';
import type { Style } from '../../style/style.ts';
import { describeError } from '../describe-error.ts';
import type { FrameLoader } from '../frame-loader.ts';
import type { FrameView } from '../frame-view.ts';
import type { MarkedSelection } from '../membership.ts';
import type { FramePlan } from '../plan.ts';
import type { Playhead } from '../schedule.ts';
import { selectionKey } from '../selections.ts';
import { haveSameItems } from '../steady.ts';
import type { Interpolation } from './interpolate-frames.ts';
import { type TrackedBall, Tracker } from './tracker.ts';
import type { Trails } from './trails.ts';

/** Frames from the one on show that get their interpolation and their tracked balls in advance. */
const FRAMES_PREPARED = 3;

function trailedSelections({ membership, recipe: { source } }: FramePlan, style: Style): MarkedSelection[] {
  const moves = source.live || source.dataset.frameCount > 1;
  return style.trails && moves ? membership.selections.filter(({ effect }) => effect !== 'hide') : [];
}

type Chore = 'places' | 'trails' | 'interpolation';

/** The work that follows a layer's frames: tracked balls, trails, and interpolations from each frame to the next. */
export class LayerMotion {
  readonly tracker = new Tracker();
  readonly trails = signal<Trails | undefined>(undefined);
  error: string | undefined;
  readonly #changed: () => void;
  readonly #running = new Set<Chore>();
  /** The newest trails that were asked for, and what they follow. */
  #prepared: { subject: unknown[]; trails: Trails } | undefined;
  #trailCode: typeof import('./trails.ts') | undefined;
  readonly #interpolations = signal<ReadonlyMap<FrameView, Interpolation>>(new Map());

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  get settled(): boolean {
    return this.#running.size === 0;
  }

  interpolationFrom(view: FrameView): Interpolation | undefined {
    return this.#interpolations.value.get(view);
  }

  locate(plan: FramePlan, id: BallId, measured: boolean): TrackedBall | 'absent' | undefined {
    const place = this.tracker.place(plan.frame, id, measured);
    // The wait lets one search serve all the balls that are asked after together.
    if (!place) this.#start('places', () => Promise.resolve().then(() => this.tracker.fill(plan)));
    return place;
  }

  /** A failure here does not hold the frame back. It is met again, and reported, once the frame shows. */
  async prepare(plan: FramePlan, style: Style): Promise<void> {
    const recordTrails = async (): Promise<void> => {
      if (this.#lacksTrailCode(plan, style)) await this.#loadTrailCode();
      await this.#trailsFor(plan, style)?.record(plan);
    };
    await Promise.allSettled([this.tracker.fill(plan), recordTrails()]);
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

    if (this.#lacksTrailCode(plan, style)) this.#start('trails', () => this.#loadTrailCode());
    const trails = this.#trailsFor(plan, style);
    const moment = trails?.missing(plan, style.trails ?? 0, playhead.rate === 0);
    this.trails.value = trails;
    trails?.trim(plan, style.trails ?? 0);
    if (trails && moment !== undefined) this.#start('trails', () => trails.record(plan, moment));

    const interpolated = style.smooth && playhead.rate !== 0 ? coming : [];
    const known = this.#interpolations.peek();
    const kept = [...known].filter(([view]) => interpolated.includes(view));
    if (kept.length < known.size) this.#interpolations.value = new Map(kept);
    for (const view of interpolated) {
      const next = loader.upcoming(view.plan.frameIndex + 1);
      if (known.has(view) || !view.finished || !next?.finished) continue;
      this.#start('interpolation', async () => {
        const { planInterpolation } = await import('./interpolate-frames.ts');
        const interpolation = await planInterpolation(view, next);
        this.#interpolations.value = new Map(this.#interpolations.peek()).set(view, interpolation);
      });
    }
  }

  retry(): void {
    this.error = undefined;
  }

  #lacksTrailCode(plan: FramePlan, style: Style): boolean {
    return !this.#trailCode && trailedSelections(plan, style).length > 0;
  }

  async #loadTrailCode(): Promise<void> {
    this.#trailCode = await import('./trails.ts');
  }

  #trailsFor(plan: FramePlan, style: Style): Trails | undefined {
    const { source } = plan.recipe;
    const selections = trailedSelections(plan, style);
    if (!this.#trailCode || selections.length === 0) return undefined;
    const subject = [
      source.live ? source.calibration.frame : source,
      JSON.stringify(plan.periodicity),
      ...selections.map(selectionKey),
    ];
    if (!this.#prepared || !haveSameItems(this.#prepared.subject, subject))
      this.#prepared = { subject, trails: new this.#trailCode.Trails(selections) };
    return this.#prepared.trails;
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
