import { computed, signal } from '@preact/signals-core';
import { backoff } from '../async/backoff.ts';
import { createEmitter } from '../async/emitter.ts';
import type { ReadBlob } from '../data/dataset.ts';
import { createPieceCache } from '../data/piece-cache.ts';
import { COLUMN_SHARE, MEMORY_BUDGETS } from '../loading/budget.ts';
import { drawsInPlace } from '../loading/plan.ts';
import { rangeOf } from '../loading/source.ts';
import { haveSameItems, steady } from '../loading/steady.ts';
import { composeView, type View } from '../projection/view.ts';
import { ballsWithIds } from '../query/ball-set.ts';
import { createDocument } from '../room/document.ts';
import type { ComposedLayer } from './compose-layer.ts';
import { composeScene, visibleLayers } from './compose-scene.ts';
import { fitLayers } from './fit.ts';
import { LayerSet } from './layer-set.ts';
import { placeBall } from './place-ball.ts';
import type { Scene, SceneInput } from './scene.ts';
import { THEMES } from './theme.ts';

export interface SceneOptions {
  readBlob: ReadBlob;
  /** Bytes, the renderer's copy included. See `MEMORY_BUDGETS`. */
  memoryBudget?: number;
}

/** The first picture of most data does without the query language, the lasso and a ball's details. */
const loadQueries = (): Promise<typeof import('./find-in-layer.ts')> => import('./find-in-layer.ts');

/** Each viewer looks for the ball of a note among all the ids of a layer with up to so many. */
const MOST_SEARCHED = 2_000_000;

export function createScene({ readBlob, memoryBudget = MEMORY_BUDGETS.desktop }: SceneOptions): Scene {
  const lifetime = new AbortController();
  const events = createEmitter<{ change: undefined }>();
  const waiting: (() => void)[] = [];
  const cache = createPieceCache(memoryBudget * COLUMN_SHARE, lifetime.signal);
  const set = new LayerSet({ readBlob, cache, signal: lifetime.signal, changed }, memoryBudget);
  let input: SceneInput = { document: createDocument(''), theme: 'light', now: Number.NaN };
  let ticking = false;
  let view: View | undefined;
  let prefetched = false;
  let retries = 0;
  let retryTimer: ReturnType<typeof setTimeout> | undefined;

  // All of these are read with `peek`, so that a page's own signals do not come to depend on them.
  const latest = signal({ input });
  const setting = steady(() => {
    const { document, theme } = latest.value.input;
    return { up: document.settings.up, shading: document.settings.shading, theme };
  });
  const drawable = computed(() =>
    composeScene(set.composed.value, setting.value, THEMES[setting.value.theme]),
  );
  const abouts = steady(() => set.composed.value.map(({ about }) => about), haveSameItems);
  const labels = steady(
    () => visibleLayers(set.composed.value).flatMap((layer) => layer.labels),
    haveSameItems,
  );
  const progress = steady(() => {
    void latest.value;
    const sum = (name: keyof Scene['progress']): number =>
      set.states.reduce((total, state) => total + state.progress[name], 0);
    return { loaded: sum('loaded'), wanted: sum('wanted'), total: sum('total') };
  });
  const errorList = steady(() => {
    void latest.value;
    return [...set.entries].flatMap(([id, { state }]) => (state.error ? [[id, state.error] as const] : []));
  });
  const errors = computed(() => new Map(errorList.value));

  function advance(): void {
    set.advance(input, ticking, view);
    latest.value = { input };
    const settled = set.states.every((state) => state.settled);
    if (set.states.some(({ error }) => error)) {
      retryTimer ??= setTimeout(() => {
        retryTimer = undefined;
        retry();
      }, backoff(++retries));
    } else if (settled) retries = 0;
    if (!settled) return;
    for (const resolve of waiting.splice(0)) resolve();
    if (prefetched || input.sampleOnly || set.entries.size === 0) return;
    // Fetched once all else is there, so that selecting works should the connection then be lost.
    prefetched = true;
    loadQueries().catch(() => {});
  }

  function changed(): void {
    if (lifetime.signal.aborted) return;
    advance();
    events.emit('change');
  }

  function retry(): void {
    for (const state of set.states) state.retry();
    changed();
  }

  function layers(): ComposedLayer[] {
    return set.composed.peek();
  }

  function layerNamed(id: string): ComposedLayer {
    const layer = layers().find(({ about }) => about.id === id);
    if (!layer) throw new Error(`The layer "${id}" is not loaded.`);
    return layer;
  }

  const scene: Scene = {
    update(next) {
      if (lifetime.signal.aborted) return;
      ticking = !Number.isNaN(input.now) && (ticking || next.now !== input.now);
      const differs = (['document', 'draft', 'theme'] as const).some((name) => next[name] !== input[name]);
      if (differs || next.live?.size || input.live) set.follow(next);
      input = next;
      advance();
    },
    lookFrom(camera, viewport, pixelRatio) {
      view = composeView(camera, viewport, scene.drawable.up, pixelRatio);
      if (
        !lifetime.signal.aborted &&
        layers().some(({ view: { chunks, plan } }) => chunks.length < plan.frame.chunks.length)
      )
        advance();
    },
    get drawable() {
      return drawable.peek();
    },
    get layers() {
      return abouts.peek();
    },
    get labels() {
      return labels.peek();
    },
    get progress() {
      return progress.peek();
    },
    get errors() {
      return errors.peek();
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
        ({ record, state }) => !state.style.peek().hidden && record.peek().spin?.rate.some(Boolean),
      );
      return spins || set.playhead(input).rate !== 0;
    },
    onChange: (listener) => events.on('change', listener),
    settled() {
      return set.states.every((state) => state.settled)
        ? Promise.resolve()
        : new Promise((resolve) => waiting.push(resolve));
    },
    retry,
    fit(viewport, from, only) {
      return fitLayers(
        only ? [layerNamed(only)] : visibleLayers(layers()),
        scene.drawable.up,
        viewport,
        from,
      );
    },
    async describe({ layer, index, copy }) {
      const shown = layerNamed(layer);
      const { view } = shown;
      const { describeBall } = await loadQueries();
      const { id, position, fields } = await describeBall(view.plan.recipe.source, view.plan.frame, index);
      set.entries.get(layer)?.state.motion.tracker.remember(view.plan.frame, id, { index, position });
      const place = placeBall(shown, { index, position }, copy);
      if (!place) throw new Error('That copy is no longer drawn.');
      const isLarge = view.plan.frame.count > MOST_SEARCHED && shown.about.dataset.frameCount === 1;
      return {
        ...place,
        ball: { layer, id, ...(copy && { copy }), ...(isLarge && { near: position }) },
        fields,
      };
    },
    describeIn: async ({ layer, id }, frame) =>
      (await loadQueries()).describeInFrame(layerNamed(layer).view.plan.recipe.source, frame, id),
    range: async (layer, field) => rangeOf(layerNamed(layer).view.plan.recipe.source, field),
    locate({ layer, id, copy, near }, measured = false) {
      const state = set.entries.get(layer)?.state;
      if (near) state?.motion.tracker.hints.set(id, near);
      const place = state ? state.locate(id, measured) : 'absent';
      if (!place || place === 'absent') return place;
      return placeBall(layerNamed(layer), place, copy) ?? 'absent';
    },
    async lasso(layer, outline, camera, viewport) {
      const [shown, seenFrom] = [layerNamed(layer), composeView(camera, viewport, scene.drawable.up)];
      return (await loadQueries()).lassoBalls(shown, outline, seenFrom);
    },
    search: async (layer, column, query, options) =>
      (await loadQueries()).searchLayer(layerNamed(layer).view.plan, column, query, options),
    scope: (layer) => layerNamed(layer).view.plan.scope,
    selected({ layer, ids, query = '' }) {
      if (ids) return set.idBlobs.get(ids);
      return ballsWithIds(async () => (await scene.search(layer, null, query, { selected: [] })).ids());
    },
    shown: async (layer) => (await loadQueries()).findShown(layerNamed(layer)),
    drawnWithin(layer, box) {
      const { plan } = layerNamed(layer).view;
      return drawsInPlace(plan) ? undefined : async () => (await loadQueries()).findDrawnWithin(plan, box);
    },
    noteStored: (hash, balls) => set.idBlobs.remember(hash, balls),
    async *exportCsv(layer, balls) {
      const { recipe, frame } = layerNamed(layer).view.plan;
      const { exportBalls } = await loadQueries();
      yield* exportBalls(recipe.source, frame, balls);
    },
    dispose() {
      lifetime.abort();
      clearTimeout(retryTimer);
      set.follow({ document: createDocument(''), theme: input.theme });
      latest.value = { input };
      // Derived values hold on to the arrays until they are worked out again.
      for (const derived of [drawable, abouts, labels]) derived.peek();
      events.clear();
      for (const resolve of waiting.splice(0)) resolve();
    },
  };
  return scene;
}
