import type { ReadBlob } from '../data/dataset.ts';
import { createPieceCache } from '../data/piece-cache.ts';
import { COLUMN_SHARE, MEMORY_BUDGETS } from '../loading/budget.ts';
import { createMemo } from '../loading/memo.ts';
import { rangeOf } from '../loading/source.ts';
import { composeView } from '../projection/view.ts';
import { describeBall } from '../query/describe.ts';
import { findMatches } from '../query/evaluate.ts';
import { exportBalls } from '../query/export-csv.ts';
import { describeInFrame } from '../query/find-balls.ts';
import { parseQuery } from '../query/parse.ts';
import { vocabularyOf } from '../query/vocabulary.ts';
import type { DrawScene } from '../raster/drawable.ts';
import { createDocument } from '../room/document.ts';
import { type ComposedLayer, worldPlace } from './compose-layer.ts';
import { composeScene, visibleLayers } from './compose-scene.ts';
import { fitLayers } from './fit.ts';
import { lassoBalls } from './lasso.ts';
import { LayerSet } from './layer-set.ts';
import { createRetries } from './retries.ts';
import type { Label, Scene, SceneInput, SceneLayer } from './scene.ts';
import { THEMES } from './theme.ts';

export interface SceneOptions {
  readBlob: ReadBlob;
  /** Bytes, the renderer's copy included. See `MEMORY_BUDGETS`. */
  memoryBudget?: number;
}

export function createScene({ readBlob, memoryBudget = MEMORY_BUDGETS.desktop }: SceneOptions): Scene {
  const lifetime = new AbortController();
  const { signal } = lifetime;
  const listeners = new Set<() => void>();
  const waiting: (() => void)[] = [];
  const cache = createPieceCache(memoryBudget * COLUMN_SHARE, signal);
  const set = new LayerSet({ readBlob, cache, signal, changed }, memoryBudget);
  const retries = createRetries(retry, signal);
  const memos = {
    drawable: createMemo<DrawScene>(),
    layers: createMemo<SceneLayer[]>(),
    labels: createMemo<Label[]>(),
    progress: createMemo<Scene['progress']>(),
    errors: createMemo<Map<string, string>>(),
  };
  let input: SceneInput = { document: createDocument(''), theme: 'light', now: Number.NaN };
  let ticking = false;
  let composed: ComposedLayer[] | undefined;

  function advance(): void {
    composed = undefined;
    set.advance(input, ticking);
    const settled = set.states.every((state) => state.settled);
    retries.report(set.states.some(({ error }) => error) ? 'failed' : settled ? 'fine' : 'loading');
    if (settled) for (const resolve of waiting.splice(0)) resolve();
  }

  function changed(): void {
    if (signal.aborted) return;
    advance();
    for (const listener of [...listeners]) listener();
  }

  function retry(): void {
    for (const state of set.states) state.retry();
    changed();
  }

  function layers(): ComposedLayer[] {
    composed ??= set.compose(input);
    return composed;
  }

  function layerNamed(id: string): ComposedLayer {
    const layer = layers().find(({ about }) => about.id === id);
    if (!layer) throw new Error(`The layer "${id}" is not loaded.`);
    return layer;
  }

  const scene: Scene = {
    update(next) {
      if (signal.aborted) return;
      ticking = !Number.isNaN(input.now) && (ticking || next.now !== input.now);
      if (next.document !== input.document || next.draft !== input.draft || next.live?.size || input.live)
        set.follow(next);
      input = next;
      advance();
    },
    get drawable() {
      const { up, shading } = input.document.settings;
      return memos.drawable([up, shading, input.theme, ...layers()], () =>
        composeScene(layers(), { up, shading }, THEMES[input.theme]),
      );
    },
    get layers() {
      return memos.layers(
        layers().map(({ about }) => about),
        () => layers().map(({ about }) => about),
      );
    },
    get labels() {
      const lists = visibleLayers(layers()).map(({ labels }) => labels);
      return memos.labels(lists, () => lists.flat());
    },
    get progress() {
      const parts = set.states.map(({ progress }) => progress);
      const [loaded, wanted, total] = (['loaded', 'wanted', 'total'] as const).map((name) =>
        parts.reduce((sum, part) => sum + part[name], 0),
      );
      return memos.progress([loaded, wanted, total], () => ({ loaded, wanted, total }));
    },
    get errors() {
      const errors = [...set.entries].flatMap(([id, { state }]): [string, string][] =>
        state.error ? [[id, state.error]] : [],
      );
      return memos.errors(errors.flat(), () => new Map(errors));
    },
    get frameCount() {
      return set.frameCount;
    },
    get shownFrame() {
      const longest = layers().find(({ about }) => about.dataset.frameCount === set.frameCount);
      return longest?.about.frameIndex ?? 0;
    },
    get animated() {
      const spins = [...set.entries.values()].some(
        ({ record, state }) => !state.style.hidden && record.spin?.rate.some(Boolean),
      );
      return spins || set.playhead(input).rate !== 0;
    },
    onChange(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    settled() {
      return set.states.every((state) => state.settled)
        ? Promise.resolve()
        : new Promise((resolve) => waiting.push(resolve));
    },
    retry,
    fit(viewport, from, only) {
      const spinning = (id: string): boolean => Boolean(set.entries.get(id)?.record.spin);
      const wanted = only ? [layerNamed(only)] : visibleLayers(layers());
      const fitted = wanted.map((layer) => ({ ...layer, spins: spinning(layer.about.id) }));
      return fitLayers(fitted, scene.drawable.up, viewport, from);
    },
    async describe({ layer, index }) {
      const shown = layerNamed(layer);
      const { view } = shown;
      const { id, position, fields } = await describeBall(view.plan.recipe.source, view.plan.frame, index);
      set.entries.get(layer)?.state.motion.tracker.remember(view.plan.frame, id, { index, position });
      return {
        ball: { layer, id },
        index,
        position,
        world: worldPlace(shown, { index, position }),
        fields,
      };
    },
    describeIn: async ({ layer, id }, frame) =>
      describeInFrame(layerNamed(layer).view.plan.recipe.source, frame, id),
    range: async (layer, field) => rangeOf(layerNamed(layer).view.plan.recipe.source, field),
    locate({ layer, id }) {
      const state = set.entries.get(layer)?.state;
      const place = state ? state.locate(id) : 'absent';
      if (!place || place === 'absent') return place;
      return { ...place, world: worldPlace(layerNamed(layer), place) };
    },
    lasso: async (layer, outline, camera, viewport) =>
      lassoBalls(layerNamed(layer), outline, composeView(camera, viewport, scene.drawable.up)),
    async search(layer, column, query, options) {
      const {
        recipe: { source },
        frame,
      } = layerNamed(layer).view.plan;
      const predicate = parseQuery(query, vocabularyOf(frame, source.dataset.description), column);
      return findMatches(predicate, { source, frame, ...options });
    },
    selected: ({ ids = '' }) => set.selections.get(ids),
    noteStored: (hash, balls) => set.selections.remember(hash, balls),
    exportCsv(layer, balls) {
      const { recipe, frame } = layerNamed(layer).view.plan;
      return exportBalls(recipe.source, frame, balls);
    },
    dispose() {
      lifetime.abort();
      set.follow({ document: createDocument('') });
      composed = undefined;
      listeners.clear();
      for (const resolve of waiting.splice(0)) resolve();
    },
  };
  return scene;
}
