import { computed, type ReadonlySignal, type Signal, signal } from '@preact/signals-core';
import { dequal } from 'dequal/lite';
import { openDataset } from '../chunks/open-dataset.ts';
import type { Dataset, ReadBlob } from '../data/dataset.ts';
import type { BallId } from '../data/frame.ts';
import type { LoadPiece } from '../data/piece-cache.ts';
import type { Box } from '../projection/camera.ts';
import type { Style } from '../style/style.ts';
import { type Allowance, copiesOf, PLAIN_BALL_BYTES, withSmoothing } from './budget.ts';
import { describeError } from './describe-error.ts';
import { FrameLoader, type FrameRequest } from './frame-loader.ts';
import type { FrameView } from './frame-view.ts';
import { type IdBlobs, loadIds } from './id-blobs.ts';
import { LayerMotion } from './motion/motion.ts';
import type { TrackedBall } from './motion/tracker.ts';
import { bakedFields, type Recipe } from './plan.ts';
import type { Playhead } from './schedule.ts';
import { type ShownSelection, selectionKey } from './selections.ts';
import { type LayerSource, openSource } from './source.ts';
import { haveSameItems, steady } from './steady.ts';

export interface LayerServices {
  readBlob: ReadBlob;
  cache: LoadPiece;
  signal: AbortSignal;
  /** Something has arrived or failed. The scene answers with `advance`. */
  changed(): void;
}

/** What the document asks of a layer. */
export interface LayerWishes {
  /** A manifest's hash, or live data. */
  data: string | Dataset;
  style: Style;
  selections: readonly ShownSelection[];
  /** What balls outside a highlight fade towards. */
  dimmed: number;
}

/** What a table shares with others that have the same axes. */
export interface Plot {
  /** Of them all. */
  extent: Box;
  earlierClasses: [column: string, labels: string[]][];
}

/** What a layer's source is made from. */
type Wanted = Pick<LayerWishes, 'data'> & Pick<Style, 'elements'>;

/** One layer on its way from the document to arrays that can be drawn. */
export class LayerState {
  readonly motion: LayerMotion;
  readonly style: ReadonlySignal<Style>;
  readonly shown = signal<FrameView | undefined>(undefined);
  readonly plot = signal<Plot | undefined>(undefined);
  readonly #services: LayerServices;
  readonly #wishes: Signal<LayerWishes>;
  readonly #ownSource = signal<LayerSource | undefined>(undefined);
  readonly #earlierClasses = steady(() => this.plot.value?.earlierClasses ?? []);
  readonly #source = computed((): LayerSource | undefined => {
    const [own, classes] = [this.#ownSource.value, this.#earlierClasses.value];
    if (!own || classes.length === 0) return own;
    return { ...own, calibration: { ...own.calibration, earlierClasses: new Map(classes) } };
  });
  /** Counts up to have sets of ids read again. */
  readonly #idAttempts = signal(0);
  readonly #recipe: ReadonlySignal<Recipe | undefined>;
  readonly #wanted: ReadonlySignal<Wanted>;
  #opened: Wanted | undefined;
  #opening = false;
  #openError: string | undefined;
  #loader: FrameLoader | undefined;

  constructor(wishes: LayerWishes, services: LayerServices, idBlobs: IdBlobs) {
    this.#wishes = signal(wishes);
    this.#services = services;
    this.style = computed(() => this.#wishes.value.style);
    this.motion = new LayerMotion(services.changed);
    this.#wanted = steady(
      () => ({ data: this.#wishes.value.data, elements: this.style.value.elements ?? undefined }),
      (a, b) => a.data === b.data && dequal(a.elements, b.elements),
    );
    const style = steady(() => bakedFields(this.style.value));
    const selections = steady(
      () => this.#wishes.value.selections,
      (a, b) => haveSameItems(a.map(selectionKey), b.map(selectionKey)),
    );
    const hashes = steady(() =>
      [...selections.value, ...(style.value.parts ?? [])].flatMap(({ ids }) => ids ?? []),
    );
    const ids = computed(() => {
      void this.#idAttempts.value;
      return loadIds(hashes.value.map((hash) => [hash, idBlobs.get(hash)]));
    });
    // Without a highlight, a change of theme leaves the arrays as they are.
    const dimmed = computed(() =>
      selections.value.some(({ effect }) => effect === 'highlight') ? this.#wishes.value.dimmed : 0,
    );
    let version = 0;
    this.#recipe = computed(
      () =>
        this.#source.value && {
          version: ++version,
          source: this.#source.value,
          style: style.value,
          selections: selections.value,
          ids: ids.value,
          dimmed: dimmed.value,
        },
    );
  }

  get source(): LayerSource | undefined {
    return this.#source.peek();
  }

  get progress(): FrameLoader['progress'] {
    return (!this.style.peek().hidden && this.#loader?.progress) || { loaded: 0, wanted: 0, total: 0 };
  }

  get error(): string | undefined {
    return this.#openError ?? this.#loader?.error ?? this.shown.peek()?.plan.error ?? this.motion.error;
  }

  get settled(): boolean {
    if (this.#opening || this.#opened !== this.#wanted.peek()) return false;
    return this.#resting || ((this.#loader?.settled ?? true) && this.motion.settled);
  }

  /** The bytes that drawing all of it would take. A hidden layer keeps what it has. */
  get need(): number {
    const { source } = this;
    if (!source) return 0;
    const { hidden, smooth } = this.style.peek();
    const plan = this.#loader?.shown?.plan;
    const { count } = plan?.recipe.source === source ? plan.frame : source.first;
    const cost = withSmoothing(plan?.bytesPerBall ?? PLAIN_BALL_BYTES, smooth ?? false) * copiesOf(source);
    return cost * (hidden ? (this.#loader?.progress.loaded ?? 0) : count);
  }

  wish(wishes: LayerWishes): void {
    this.#wishes.value = wishes;
  }

  /** Starts whatever the wishes and the clock call for. */
  advance(playhead: Playhead, allowance: Allowance, ticking: boolean, sight: FrameRequest['sight']): void {
    const { style } = this.#wishes.peek();
    if (!this.#opening && this.#opened !== this.#wanted.peek()) this.#open(this.#wanted.peek());
    this.shown.value = this.#loader?.shown;
    const recipe = this.#recipe.peek();
    if (!recipe || this.#resting) return;
    const { source } = recipe;
    const request = {
      recipe,
      playhead: source.dataset.frameCount > 1 ? playhead : { ...playhead, rate: 0 },
      allowance: style.hidden ? { drawn: 0, ahead: 0 } : allowance,
      smooth: style.smooth ?? false,
      ticking,
      sight,
    };
    this.#loader ??= new FrameLoader(request, {
      prepare: (view) => this.motion.prepare(view.plan, this.style.peek()),
      changed: this.#services.changed,
    });
    this.#loader.update(request);
    this.shown.value = this.#loader.shown;
    this.motion.advance(this.#loader, style, request.playhead);
  }

  locate(id: BallId, measured: boolean): TrackedBall | 'absent' | undefined {
    const shown = this.shown.peek();
    return shown && this.motion.locate(shown.plan, id, measured);
  }

  retry(): void {
    if (this.#openError) this.#opened = undefined;
    if (this.shown.peek()?.plan.error) this.#idAttempts.value = this.#idAttempts.peek() + 1;
    this.#loader?.retry();
    this.motion.retry();
  }

  stop(): void {
    this.#loader?.stop();
  }

  get #resting(): boolean {
    return this.style.peek().hidden === true && this.shown.peek() !== undefined;
  }

  /** One at a time, so a stream of live data or of growing manifests skips to the newest. */
  async #open(wanted: Wanted): Promise<void> {
    const { data, elements } = wanted;
    const { readBlob, cache, signal, changed } = this.#services;
    this.#opening = true;
    try {
      const given = typeof data === 'string' ? await openDataset(data, readBlob, signal) : data;
      const dataset = elements
        ? (await import('../chemistry/given-elements.ts')).withElements(given, elements)
        : given;
      this.#ownSource.value = await openSource(
        dataset,
        typeof data !== 'string' && !data.isFinal,
        cache,
        this.#ownSource.peek(),
      );
      this.#openError = undefined;
    } catch (error) {
      this.#openError = describeError(error);
    }
    this.#opened = wanted;
    this.#opening = false;
    changed();
  }
}
