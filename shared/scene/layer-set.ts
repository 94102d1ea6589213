import type { Description } from '../data/description.ts';
import { shareBudget } from '../loading/budget.ts';
import { type LayerServices, LayerState } from '../loading/layer-state.ts';
import type { Playhead } from '../loading/schedule.ts';
import { SelectionShelf } from '../loading/selections.ts';
import { frameAt } from '../room/clock.ts';
import type { Layer } from '../room/records.ts';
import type { Style } from '../style/style.ts';
import { type ComposedLayer, createLayerComposer } from './compose-layer.ts';
import type { SceneInput } from './scene.ts';
import { THEMES } from './theme.ts';

const NO_STYLE: Style = {};

/** Whether a table belongs in an earlier layer's space: as markers on a scan, or as more rows of one plot. */
function sharesSpace(table: Description, earlier: Description): boolean {
  return (
    table.kind === 'table' &&
    (earlier.kind !== 'table' || table.axes.every((name, axis) => name === earlier.axes[axis]))
  );
}

interface Entry {
  record: Layer;
  state: LayerState;
  compose: ReturnType<typeof createLayerComposer>;
}

/** The states of a document's layers, on one clock and one memory budget. */
export class LayerSet {
  /** Oldest first. */
  entries = new Map<string, Entry>();
  readonly selections: SelectionShelf;
  readonly #services: LayerServices;
  readonly #budget: number;

  constructor(services: LayerServices, budget: number) {
    this.#services = services;
    this.#budget = budget;
    this.selections = new SelectionShelf((hash) => services.readBlob(hash, services.signal));
  }

  get states(): LayerState[] {
    return [...this.entries.values()].map(({ state }) => state);
  }

  get frameCount(): number {
    return Math.max(1, ...this.states.map(({ source }) => source?.dataset.frameCount ?? 1));
  }

  /** Takes on a document's layers, and drops those that it no longer has. */
  follow({ document, live, draft }: Pick<SceneInput, 'document' | 'live' | 'draft'>): void {
    const selections = this.selections.follow(document, draft);
    const records = Object.entries(document.layers).sort(
      ([a, first], [b, second]) => first.createdAt - second.createdAt || (a < b ? -1 : 1),
    );
    const earlier = this.entries;
    this.entries = new Map();
    for (const [id, record] of records) {
      const wishes = {
        data: live?.get(id) ?? record.manifest,
        // An id may be a word such as `constructor`, which every object seems to have.
        style: Object.hasOwn(document.styles, id) ? document.styles[id] : NO_STYLE,
        selections: selections.filter(({ layer }) => layer === id),
      };
      const state = earlier.get(id)?.state ?? new LayerState(wishes, this.#services);
      state.wish(wishes);
      this.entries.set(id, {
        record,
        state,
        compose: earlier.get(id)?.compose ?? createLayerComposer(id, state),
      });
    }
    for (const [id, { state }] of earlier) if (!this.entries.has(id)) state.stop();
  }

  playhead({ document, now }: SceneInput): Playhead {
    const { playback } = document.settings;
    const length = this.frameCount;
    const position = frameAt(playback, length, now);
    const ended = !playback.loop && (playback.rate > 0 ? position >= length - 1 : position <= 0);
    return { position, rate: ended || length < 2 ? 0 : playback.rate, loop: playback.loop, length };
  }

  advance(input: SceneInput, ticking: boolean): void {
    const { states } = this;
    const playhead = this.playhead(input);
    const allowances = shareBudget(
      input.sampleOnly ? 0 : this.#budget,
      states.map(({ need }) => need),
    );
    for (const [place, state] of states.entries()) state.advance(playhead, allowances[place], ticking);
  }

  /** The layers that have something to show. */
  compose(input: SceneInput): ComposedLayer[] {
    const moment = { now: input.now, position: this.playhead(input).position, theme: THEMES[input.theme] };
    const composed: ComposedLayer[] = [];
    for (const { record, state, compose } of this.entries.values()) {
      if (!state.shown) continue;
      const { description } = state.shown.plan.recipe.source.dataset;
      const host = composed.find(({ about }) => sharesSpace(description, about.dataset.description));
      composed.push(compose(record, state.shown, moment, host));
    }
    return composed;
  }
}
