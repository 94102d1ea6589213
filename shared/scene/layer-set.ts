import { computed, type ReadonlySignal, type Signal, signal } from '@preact/signals-core';
import { shareBudget } from '../loading/budget.ts';
import type { LayerSight } from '../loading/choose-chunks.ts';
import type { FrameView } from '../loading/frame-view.ts';
import { IdBlobs } from '../loading/id-blobs.ts';
import { type LayerServices, LayerState } from '../loading/layer-state.ts';
import type { Playhead } from '../loading/schedule.ts';
import { listSelections } from '../loading/selections.ts';
import { haveSameItems, steady } from '../loading/steady.ts';
import { boxAround } from '../projection/box.ts';
import type { View } from '../projection/view.ts';
import { frameAt } from '../room/clock.ts';
import { PROVISIONAL_TIME } from '../room/document.ts';
import type { Layer } from '../room/records.ts';
import type { Style } from '../style/style.ts';
import { type ComposedLayer, composeLayer } from './compose-layer.ts';
import type { SceneInput } from './scene.ts';
import { plotOf, sharesSpace } from './shared-plots.ts';
import { THEMES } from './theme.ts';

const NO_STYLE: Style = {};
/** The part of a budget for a layer that is still being imported. It is loaded anew as it grows, and may outgrow any budget. */
const IMPORT_SHARE = 1 / 8;

function sightOf(layer: ComposedLayer | undefined, view: View): LayerSight | undefined {
  if (!layer) return undefined;
  const { transform, style } = layer.about;
  return { view, transform, cut: style.cut ? boxAround([style.cut.min, style.cut.max]) : undefined };
}

interface Entry {
  record: Signal<Layer>;
  state: LayerState;
  /** Undefined until its first data has arrived. */
  composed: ReadonlySignal<ComposedLayer | undefined>;
}

/** The states of a document's layers, on one clock and one memory budget. */
export class LayerSet {
  readonly idBlobs: IdBlobs;
  readonly #entries = signal<ReadonlyMap<string, Entry>>(new Map());
  readonly #clock = { now: signal(0), position: signal(0) };
  readonly #theme = signal(THEMES.light);
  readonly #services: LayerServices;
  readonly #budget: number;
  /** The layers that have something to show, oldest first. */
  readonly composed = steady(
    () => [...this.#entries.value.values()].flatMap(({ composed }) => composed.value ?? []),
    haveSameItems,
  );

  constructor(services: LayerServices, budget: number) {
    this.#services = services;
    this.#budget = budget;
    this.idBlobs = new IdBlobs((hash) => services.readBlob(hash, services.signal));
  }

  /** Oldest first. */
  get entries(): ReadonlyMap<string, Entry> {
    return this.#entries.peek();
  }

  get states(): LayerState[] {
    return [...this.entries.values()].map(({ state }) => state);
  }

  get frameCount(): number {
    return Math.max(1, ...this.states.map(({ source }) => source?.dataset.frameCount ?? 1));
  }

  /** Takes on a document's layers, and drops those that it no longer has. */
  follow({ document, live, draft, theme }: Omit<SceneInput, 'now'>): void {
    const selections = listSelections(document, draft);
    const parts = Object.values(document.styles).flatMap((style) => style.parts ?? []);
    this.idBlobs.keep([...Object.values(document.selections), ...parts].flatMap(({ ids }) => ids ?? []));
    this.#theme.value = THEMES[theme];
    const records = Object.entries(document.layers).sort(
      ([a, first], [b, second]) => first.createdAt - second.createdAt || (a < b ? -1 : 1),
    );
    const earlier = this.entries;
    const entries = new Map<string, Entry>();
    for (const [id, record] of records) {
      const wishes = {
        data: live?.get(id) ?? record.manifest,
        // An id may be a word such as `constructor`, which every object seems to have.
        style: Object.hasOwn(document.styles, id) ? document.styles[id] : NO_STYLE,
        selections: selections.filter(({ layer }) => layer === id),
        dimmed: THEMES[theme].dimmed,
      };
      const entry =
        earlier.get(id) ??
        this.#createEntry(id, record, new LayerState(wishes, this.#services, this.idBlobs));
      entry.state.wish(wishes);
      entry.record.value = record;
      entries.set(id, entry);
    }
    this.#entries.value = entries;
    for (const [id, { state }] of earlier) if (!entries.has(id)) state.stop();
  }

  playhead({ document, now }: SceneInput): Playhead {
    const { playback } = document.settings;
    const length = this.frameCount;
    const position = frameAt(playback, length, now);
    const ended = !playback.loop && (playback.rate > 0 ? position >= length - 1 : position <= 0);
    return { position, rate: ended || length < 2 ? 0 : playback.rate, loop: playback.loop, length };
  }

  advance(input: SceneInput, ticking: boolean, view?: View): void {
    const { states } = this;
    const sources = states.flatMap(({ source }) => source ?? []);
    for (const state of states) state.plot.value = state.source && plotOf(state.source, sources);
    const playhead = this.playhead(input);
    const allowances = shareBudget(
      input.sampleOnly ? 0 : this.#budget,
      states.map(({ need }) => need),
    );
    this.#clock.now.value = input.now;
    for (const [place, { record, state, composed }] of [...this.entries.values()].entries()) {
      const share = record.peek().createdAt === PROVISIONAL_TIME ? IMPORT_SHARE : 1;
      const allowance = {
        ...allowances[place],
        drawn: Math.min(allowances[place].drawn, share * this.#budget),
      };
      state.advance(playhead, allowance, ticking, () => view && sightOf(composed.peek(), view));
    }
    this.#clock.position.value = playhead.position;
  }

  #createEntry(id: string, layer: Layer, state: LayerState): Entry {
    const record = signal(layer);
    // A layer that has shown something always does, and is composed only from then on.
    const view = state.shown as ReadonlySignal<FrameView>;
    const host = computed(() => {
      const { description } = view.value.plan.recipe.source.dataset;
      for (const [other, { composed }] of this.#entries.value) {
        if (other === id) break;
        const about = composed.value?.about;
        if (about && sharesSpace(description, about.dataset.description)) return about;
      }
      return undefined;
    });
    const whole = composeLayer(id, state, { record, view, host, ...this.#clock, theme: this.#theme });
    return { record, state, composed: computed(() => state.shown.value && whole.value) };
  }
}
