import type { Dataset, ReadBlob } from '../data/dataset.ts';
import type { BallId } from '../data/frame.ts';
import { openDataset } from '../data/open-dataset.ts';
import type { LoadPiece } from '../data/piece-cache.ts';
import type { FoundBall } from '../query/describe.ts';
import type { Style } from '../style/style.ts';
import { type Allowance, bytesPerBall } from './budget.ts';
import { describeError } from './describe-error.ts';
import { FrameLoader } from './frame-loader.ts';
import type { FrameView } from './frame-view.ts';
import { createMemo } from './memo.ts';
import { LayerMotion } from './motion.ts';
import { bakedPart, fullStyle, type Recipe } from './plan.ts';
import type { Playhead } from './schedule.ts';
import { loadMarks, type Marks, type ShownSelection, selectionKey } from './selections.ts';
import { type LayerSource, openSource } from './source.ts';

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
}

/** One layer on its way from the document to arrays that can be drawn. */
export class LayerState {
  readonly motion: LayerMotion;
  source: LayerSource | undefined;
  readonly #services: LayerServices;
  readonly #marks = createMemo<Promise<Marks>>();
  readonly #recipe = createMemo<Recipe>();
  #wishes: LayerWishes;
  #opened: LayerWishes['data'] | undefined;
  #opening = false;
  #openError: string | undefined;
  #loader: FrameLoader | undefined;
  #versions = 0;
  #markAttempts = 0;

  constructor(wishes: LayerWishes, services: LayerServices) {
    this.#wishes = wishes;
    this.#services = services;
    this.motion = new LayerMotion(services.changed);
  }

  get shown(): FrameView | undefined {
    return this.#loader?.shown;
  }

  get style(): Style {
    return this.#wishes.style;
  }

  get progress(): FrameLoader['progress'] {
    return (!this.#wishes.style.hidden && this.#loader?.progress) || { loaded: 0, wanted: 0, total: 0 };
  }

  get error(): string | undefined {
    return this.#openError ?? this.#loader?.error ?? this.shown?.plan.marks.error ?? this.motion.error;
  }

  get settled(): boolean {
    if (this.#opening || this.#opened !== this.#wishes.data) return false;
    return this.#resting || ((this.#loader?.settled ?? true) && this.motion.settled);
  }

  /** The bytes that drawing all of it would take. A hidden layer keeps what it has. */
  get need(): number {
    const { source, shown } = this;
    if (!source) return 0;
    const frame = shown?.plan.recipe.source === source ? shown.plan.frame : source.first;
    const cost = bytesPerBall(
      fullStyle(this.style, source, frame),
      source.live || source.dataset.frameCount > 1,
    );
    return cost * (this.style.hidden ? (this.#loader?.progress.loaded ?? 0) : frame.count);
  }

  wish(wishes: LayerWishes): void {
    this.#wishes = wishes;
  }

  /** Starts whatever the wishes and the clock call for. */
  advance(playhead: Playhead, allowance: Allowance, ticking: boolean): void {
    if (!this.#opening && this.#opened !== this.#wishes.data) this.#open(this.#wishes.data);
    const { source } = this;
    if (!source || this.#resting) return;
    const { style, selections } = this.#wishes;
    const marks = this.#marks([this.#markAttempts, ...selections.map(selectionKey)], () =>
      loadMarks(selections),
    );
    const baked = bakedPart(style);
    const recipe = this.#recipe([source, marks, JSON.stringify(baked)], () => ({
      version: ++this.#versions,
      source,
      style: baked,
      marks,
    }));
    const request = {
      recipe,
      playhead: source.dataset.frameCount > 1 ? playhead : { ...playhead, rate: 0 },
      allowance: style.hidden ? { drawn: 0, ahead: 0 } : allowance,
      smooth: style.smooth ?? false,
      ticking,
    };
    this.#loader ??= new FrameLoader(request, {
      prepare: (view) => this.motion.prepare(view.plan, this.style),
      changed: this.#services.changed,
    });
    this.#loader.update(request);
    this.motion.advance(this.#loader, style, request.playhead);
  }

  locate(id: BallId): FoundBall | 'absent' | undefined {
    return this.shown && this.motion.locate(this.shown.plan, id);
  }

  retry(): void {
    if (this.#openError) this.#opened = undefined;
    if (this.shown?.plan.marks.error) this.#markAttempts++;
    this.#loader?.retry();
    this.motion.retry();
  }

  stop(): void {
    this.#loader?.stop();
  }

  get #resting(): boolean {
    return this.#wishes.style.hidden === true && this.shown !== undefined;
  }

  /** One at a time, so a stream of live data or of growing manifests skips to the newest. */
  async #open(data: LayerWishes['data']): Promise<void> {
    const { readBlob, cache, signal, changed } = this.#services;
    this.#opening = true;
    try {
      const dataset = typeof data === 'string' ? await openDataset(data, readBlob, signal) : data;
      this.source = await openSource(dataset, typeof data !== 'string', cache, this.source);
      this.#openError = undefined;
    } catch (error) {
      this.#openError = describeError(error);
    }
    this.#opened = data;
    this.#opening = false;
    changed();
  }
}
