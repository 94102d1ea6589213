import { SHAPES } from '../shapes/shapes.ts';
import { type Allowance, copiesOf, withSmoothing } from './budget.ts';
import { type Choice, Chooser, type LayerSight } from './choose-chunks.ts';
import { describeError } from './describe-error.ts';
import { ballsOf, buildView, type FrameView, overlay } from './frame-view.ts';
import { drawsInPlace, type FramePlan, planFrame, type Recipe, suitsSample } from './plan.ts';
import { dueFrame, framesToLoad, idleness, lateness, type Playhead } from './schedule.ts';

/** Milliseconds for which the old picture stays if the new one can come whole by then. */
const PROMPT = 100;
/** Milliseconds for which a load that is no longer wanted may go on, and between the pictures of a load by camera. */
const PATIENCE = 200;
/** Milliseconds of loading that are enough to tell its pace. */
const PACE_KNOWN = 25;
/** About what a moving picture holds without a GPU. */
const MOVING_BALLS = 200_000;
/** Frames a second. Up to this, play gives up balls sooner than frames. */
const SMOOTH_RATE = 24;
const MOST_LATE = 4;
/** In play, a frame goes without its finer levels rather than take more milliseconds than this. */
const LONGEST_IN_PLAY = 1200;
/** Each level makes the load so far about this many times longer. */
const LEVEL_GROWTH = 3;
/** Small frames wait on the network's delay and not its speed, so more of them load at once. */
const SMALL_FRAME_BALLS = 30_000;
const SLOTS = { small: 6, large: 2 };
const FRAME_OVERHEAD_BYTES = 16_384;
const MOST_CACHED_FRAMES = 2000;

export interface FrameRequest {
  recipe: Recipe;
  playhead: Playhead;
  allowance: Allowance;
  /** No part of a recipe, but its arrays count against the allowance. */
  smooth: boolean;
  /** Whether the clock has been seen to move. A single picture of a playing room wants exactly its frame. */
  ticking: boolean;
  /** Undefined until there is a camera. */
  sight(): LayerSight | undefined;
}

export interface LoaderHooks {
  /** Last work on a frame before it may show. */
  prepare(view: FrameView): Promise<void>;
  changed(): void;
}

interface Job {
  recipe: Recipe;
  frameIndex: number;
  startedAt: number;
  /** Whether it was for the frame then due, and so is worth showing even if the viewer has scrubbed on. */
  urgent: boolean;
  /** Balls that have arrived, whole levels or not. */
  arrived: number;
  /** What can be shown of them. */
  sample?: FrameView;
}

/** Whether to show the levels so far, and not wait for the rest. */
function isWorthShowing(
  { chunks, choice }: FrameView,
  arrived: number,
  elapsed: number,
  isRestyle: boolean,
): boolean {
  if (!isRestyle) return elapsed > PACE_KNOWN && (elapsed * choice.balls) / arrived > PROMPT;
  // A picture with only a few of its balls restyled would just hold up the next.
  if (ballsOf(chunks) < MOVING_BALLS) return elapsed > PROMPT;
  return elapsed > PACE_KNOWN || arrived === choice.balls;
}

/** Loads one layer's frames by the clock, and decides which is on show. */
export class FrameLoader {
  shown: FrameView | undefined;
  /** Why frames failed, by index. They are left alone until `retry`. */
  readonly #failures = new Map<number, string>();
  /** The error before a retry, which stands until a frame has loaded. */
  #errorBeforeRetry: string | undefined;
  readonly #hooks: LoaderHooks;
  readonly #views = new Map<number, FrameView>();
  readonly #jobs = new Set<Job>();
  #request: FrameRequest;
  #loadSeconds = 0;
  /** How many frames the cache holds. */
  #capacity = Infinity;
  /** The most balls of a frame in this play, and how many frames in a row have loaded too slowly for it. */
  #play = { balls: Infinity, late: 0 };
  readonly #chooser = new Chooser();

  constructor(request: FrameRequest, hooks: LoaderHooks) {
    this.#request = request;
    this.#hooks = hooks;
  }

  get due(): number {
    return dueFrame(this.#request.playhead, this.#frameCount);
  }

  /** Whether the frame that is due is on show in full, or has failed. */
  get settled(): boolean {
    const { shown, due } = this;
    return this.#failures.has(due) || (shown?.plan.frameIndex === due && this.#isReady(shown));
  }

  /** In play, frames fail before they are due and are then passed over. */
  get error(): string | undefined {
    const paused = this.#request.playhead.rate === 0;
    return (
      (paused ? this.#failures.get(this.due) : [...this.#failures.values()][0]) ?? this.#errorBeforeRetry
    );
  }

  get progress(): { loaded: number; wanted: number; total: number } {
    const { count } = this.#request.recipe.source.first;
    if (!this.shown) return { loaded: 0, wanted: count, total: count };
    const { plan, chunks } = this.shown;
    const arriving = [...this.#jobs].filter(
      (job) => job.frameIndex === plan.frameIndex && job.recipe === plan.recipe,
    );
    const loaded = Math.max(ballsOf(chunks), ...arriving.map(({ arrived }) => arrived));
    return {
      loaded,
      wanted: Math.max(loaded, this.#choice(plan).balls),
      total: plan.frame.count,
    };
  }

  /** A frame that is loaded and could follow the one on show. */
  upcoming(frameIndex: number): FrameView | undefined {
    const view = this.#views.get(frameIndex);
    return view && view.plan.recipe.source === this.shown?.plan.recipe.source ? view : undefined;
  }

  /** Shows the best frame that is ready, and starts loading the next ones. */
  update(request: FrameRequest): void {
    if (request.recipe !== this.#request.recipe) this.#failures.clear();
    if (request.playhead.rate !== this.#request.playhead.rate) this.#play = { balls: Infinity, late: 0 };
    this.#request = request;
    this.#showBest();
    if (this.settled) this.#errorBeforeRetry = undefined;
    const { playhead, recipe, ticking } = request;
    const { count } = this.shown?.plan.frame ?? recipe.source.first;
    const frameBytes =
      FRAME_OVERHEAD_BYTES +
      (this.shown ? count * withSmoothing(this.shown.plan.bytesPerBall, request.smooth) : 0);
    const capacity = Math.min(MOST_CACHED_FRAMES, 3 + Math.floor(request.allowance.ahead / frameBytes));
    const slots = playhead.rate !== 0 && count <= SMALL_FRAME_BALLS ? SLOTS.small : SLOTS.large;
    const loadSeconds = ticking ? this.#loadSeconds : 0;
    this.#capacity = capacity;
    this.#evict(capacity);
    for (const frameIndex of framesToLoad(playhead, this.#frameCount, { loadSeconds, slots, capacity })) {
      const isAhead = frameIndex !== this.due && !(playhead.rate !== 0 && ticking);
      if (this.#jobs.size >= (this.shown ? slots : 1) || (isAhead && !this.settled)) break;
      const underWay = [...this.#jobs].some((job) => job.frameIndex === frameIndex && job.recipe === recipe);
      if (!underWay && !this.#failures.has(frameIndex) && !this.#isReady(this.#views.get(frameIndex)))
        this.#start(frameIndex);
    }
  }

  retry(): void {
    this.#errorBeforeRetry = this.error;
    this.#failures.clear();
  }

  stop(): void {
    this.#jobs.clear();
  }

  get #frameCount(): number {
    return this.#request.recipe.source.dataset.frameCount;
  }

  #choice(plan: FramePlan): Choice {
    const {
      frame,
      bytesPerBall,
      recipe: { source },
    } = plan;
    const { allowance, smooth, sight } = this.#request;
    const cost = withSmoothing(bytesPerBall, smooth) * copiesOf(source);
    // Frames that follow one another need the same balls, so they are sampled evenly.
    const staysPut = source.dataset.frameCount === 1 && drawsInPlace(plan);
    const limit = Math.min(allowance.drawn / cost, this.#thins(plan) ? this.#play.balls : Infinity);
    return this.#chooser.choose(frame, limit, staysPut ? sight : undefined);
  }

  /** Whether frames go without their finer levels to keep up with the clock. A run that the cache holds soon needs no loading. */
  #thins(plan: FramePlan): boolean {
    const { playhead, ticking, smooth } = this.#request;
    return (
      playhead.rate !== 0 && ticking && !smooth && this.#frameCount > this.#capacity && suitsSample(plan)
    );
  }

  #isReady(view: FrameView | undefined): boolean {
    return (
      view?.finished === true &&
      view.plan.recipe === this.#request.recipe &&
      (this.#thins(view.plan) || view.choice.key === this.#choice(view.plan).key)
    );
  }

  /** A frame that was built for an earlier style must not replace one built for a later style. */
  #mayFollow(view: FrameView): boolean {
    return view.plan.recipe.version >= (this.shown?.plan.recipe.version ?? 0);
  }

  #showBest(): void {
    const { playhead } = this.#request;
    const exact = this.#views.get(this.due);
    if (exact && this.#mayFollow(exact)) this.shown = exact;
    else if (playhead.rate !== 0) {
      const lag = (view: FrameView): number => lateness(playhead, this.#frameCount, view.plan.frameIndex);
      for (const view of this.#views.values())
        if (this.#mayFollow(view) && (!this.shown || lag(view) < lag(this.shown))) this.shown = view;
    }
  }

  #evict(capacity: number): void {
    if (this.#views.size <= capacity) return;
    const idle = (frame: number): number =>
      Math.min(Number.MAX_VALUE, idleness(this.#request.playhead, this.#frameCount, frame));
    for (const frame of [...this.#views.keys()].sort((a, b) => idle(a) - idle(b)).slice(capacity))
      this.#views.delete(frame);
  }

  #start(frameIndex: number): void {
    const job: Job = {
      recipe: this.#request.recipe,
      frameIndex,
      startedAt: performance.now(),
      urgent: frameIndex === this.due,
      arrived: 0,
    };
    this.#jobs.add(job);
    this.#run(job)
      .catch((error) => {
        if (!this.#jobs.has(job) || job.recipe !== this.#request.recipe) return;
        this.#failures.set(frameIndex, describeError(error));
        if (job.sample) this.#offer(job.sample, job);
      })
      .then(() => this.#jobs.delete(job) && this.#hooks.changed());
  }

  async #run(job: Job): Promise<void> {
    const earlier = [this.shown, this.#views.get(job.frameIndex)].filter((view) => view !== undefined);
    const same = earlier.find(
      ({ plan }) => plan.recipe.source === job.recipe.source && plan.frameIndex === job.frameIndex,
    );
    const plan = await planFrame(job.recipe, job.frameIndex, same?.plan.frame);
    // Live data is in memory and soon whole, and a sample of it would flicker. A sample has no trace at all.
    const showsOnlyWhole =
      job.recipe.source.live || plan.drawings.some(({ lead }) => SHAPES[lead.shape].anchors);
    const choice = this.#choice(plan);
    const isRestyle = same !== undefined && ballsOf(same.chunks) >= choice.balls;
    let offered: FrameView | undefined;
    let offeredAt = job.startedAt;
    for await (const { view, arrived } of buildView(plan, choice, earlier)) {
      job.sample = view;
      const elapsed = performance.now() - job.startedAt;
      const whole = showsOnlyWhole && !choice.gaps && this.shown !== undefined;
      const last =
        view.finished || (!whole && arrived === ballsOf(view.chunks) && this.#shouldStop(job, view, elapsed));
      // Each chunk that was chosen for a camera makes a view, and not each is worth a picture.
      const isDue = choice.gaps
        ? performance.now() - offeredAt > PATIENCE
        : isWorthShowing(view, arrived, elapsed, isRestyle);
      if (last) await this.#hooks.prepare(view);
      if (!this.#jobs.has(job)) return;
      if (
        view !== offered &&
        (last || !this.shown || (!whole && isDue && this.#request.playhead.rate === 0))
      ) {
        [offered, offeredAt] = [view, performance.now()];
        this.#offer(view, job);
      }
      if (view.finished) this.#errorBeforeRetry = undefined;
      if (last) break;
      job.arrived = arrived;
      if (offered && (view === offered || !choice.gaps)) this.#hooks.changed();
    }
    this.#loadSeconds =
      (this.#loadSeconds + Math.min(LONGEST_IN_PLAY * 2, performance.now() - job.startedAt) / 1000) / 2;
    if (!same && this.#thins(plan) && choice.key === this.#choice(plan).key) this.#keepUp(choice);
  }

  /** Gives up a level for the rest of this play once frames keep coming late. To try it again would make the picture pulse. */
  #keepUp({ balls }: Choice): void {
    const rate = Math.min(SMOOTH_RATE, Math.abs(this.#request.playhead.rate));
    this.#play.late = this.#loadSeconds * rate > 1 ? this.#play.late + 1 : 0;
    if (this.#play.late >= MOST_LATE) this.#play = { balls: Math.max(MOVING_BALLS, balls / 2), late: 0 };
  }

  /** A frame that is still wanted afterwards is taken up again where it stopped. */
  #shouldStop({ recipe, frameIndex, urgent }: Job, { plan, choice }: FrameView, elapsed: number): boolean {
    if (this.#request.playhead.rate !== 0) return elapsed * LEVEL_GROWTH > LONGEST_IN_PLAY;
    const superseded =
      recipe !== this.#request.recipe ||
      (choice.gaps && choice.key !== this.#choice(plan).key) ||
      (frameIndex !== this.due && (urgent || frameIndex !== this.due + 1));
    return superseded && elapsed * LEVEL_GROWTH > PATIENCE;
  }

  #offer(fresh: FrameView, job: Job): void {
    const cached = this.#views.get(job.frameIndex);
    if (cached && cached.plan.recipe.version > job.recipe.version) return;
    const view = overlay(fresh, cached ?? this.shown);
    this.#views.set(job.frameIndex, view);
    const paused = this.#request.playhead.rate === 0;
    if (!this.#mayFollow(view) || !(paused || !this.shown) || !(job.urgent || job.frameIndex === this.due))
      return;
    this.shown = view;
    for (const other of this.#jobs) {
      if (other === job) break;
      // What was asked for before the frame now on show can never be shown in its place.
      if (other.frameIndex !== this.due || other.recipe !== this.#request.recipe) this.#jobs.delete(other);
    }
  }
}
