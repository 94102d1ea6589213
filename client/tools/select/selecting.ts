import { computed, signal } from '@preact/signals';
import { defer } from '#shared/async/deferred';
import { encodeColumns } from '#shared/chunks/writing/encode-columns';
import type { Column } from '#shared/data/frame';
import { idColumn } from '#shared/data/id-finder';
import { type BallSet, ballsWithIds, type FoundBalls } from '#shared/query/ball-set';
import { toggleIds, uniteIds } from '#shared/query/id-sets';
import type { Change } from '#shared/room/document';
import { randomId } from '#shared/room/ids';
import type { BallRef, Selection } from '#shared/room/records';
import type { DraftSelection, SceneLayer } from '#shared/scene/scene';
import { nameBlob } from '#shared/sync/name-blob';
import type { Workspace } from '../../state/workspace.ts';
import { shownLayers } from '../common/balls.ts';
import { perWorkspace } from '../common/per-workspace.ts';
import { type Entry, entriesOf, removeRecords } from '../common/records.ts';
import { reporting } from '../common/tasks.ts';
import { lassoLayer, toggleByQuery, uniteByQuery } from './by-query.ts';
import { searchOnServer } from './large-layers.ts';
import { addParts, nameForQuery } from './parts.ts';

type Found = readonly (readonly [layer: string, balls: FoundBalls])[];

/** How balls join a selection: by query where that can be done, and else by their ids. */
interface Combine<Balls> {
  byQuery(before: Selection, found: Balls): Promise<FoundBalls | undefined>;
  byIds(before: Column, found: Column): Column;
}

/** Milliseconds for which other work on a selection waits on the picture that shows it. */
const HEAD_START = 100;

export async function readIds(workspace: Workspace, selection: Selection): Promise<Column> {
  const { layer, query } = selection;
  const found = query && (await searchOnServer(workspace, layer, query));
  return (found || workspace.scene.selected(selection)).ids();
}

export function ballCountOf(selections: readonly Selection[]): number {
  return selections.reduce((sum, { count }) => sum + count, 0);
}

/** Swaps selections for others. One that takes over its layer's id makes that a single step of undo. */
function replace(workspace: Workspace, old: readonly Entry<Selection>[], fresh: readonly Selection[]): void {
  const changes = fresh.map((value): Change => {
    const id = old.find(({ layer }) => layer === value.layer)?.id ?? randomId();
    return { type: 'put', collection: 'selections', id, value };
  });
  const leaving = old
    .map(({ id }) => id)
    .filter((id) => !changes.some((change) => 'id' in change && change.id === id));
  removeRecords(workspace, 'selections', leaving, changes);
}

export async function storeSelection(
  workspace: Workspace,
  layer: string,
  balls: BallSet | FoundBalls,
  effect: Selection['effect'],
): Promise<Selection[]> {
  if ('count' in balls && balls.query) {
    const { count, query } = balls;
    return count > 0 ? [{ author: workspace.author.value, layer, count, effect, query }] : [];
  }
  const column = await balls.ids();
  const count = column.values.length;
  if (count === 0) return [];
  const ids = workspace.keepBlob(nameBlob(encodeColumns([column])));
  workspace.scene.noteStored(ids, balls);
  return [{ author: workspace.author.value, layer, count, effect, ids }];
}

export function nextPicture({ renderer }: Workspace): Promise<void> {
  const { promise, resolve } = defer();
  const [timer, stop] = [setTimeout(resolve, HEAD_START), renderer.onPicture(() => resolve())];
  return promise.then(() => {
    clearTimeout(timer);
    stop();
  });
}

export const selectingOf = perWorkspace((workspace) => {
  const records = computed(() => workspace.document.value.selections);
  const all = computed(() => entriesOf(records.value));
  const current = computed(() =>
    all.value.filter(
      ({ effect, author }) => effect === 'highlight' && author.viewer === workspace.author.value.viewer,
    ),
  );
  const wantsSearch = signal(false);
  /** The search that made the selection, which a part then keeps in place of ids. */
  let origin: { query: string; ids: string } | undefined;
  const currentIds = (): string => String(current.value.map(({ ids }) => ids));
  const clearing = (): Change[] =>
    current.value.map(({ id }) => ({ type: 'remove', collection: 'selections', id }));
  const pending = signal(0);
  let queue = Promise.resolve();

  /** Each step builds on the one before, so they take turns. */
  function inTurn(step: () => Promise<void>): Promise<void> {
    if (pending.value > 0 && workspace.away.value)
      workspace.say('The last selection needs the server. This step follows when that is back.');
    pending.value++;
    queue = queue.then(async () => {
      await reporting(workspace, 'The selection was not changed', workspace.preparing(step()));
      pending.value--;
    });
    return queue;
  }

  /** With `combine`, what is found joins the selection. Without, it takes its place. */
  async function select<Balls extends BallSet>(
    found: readonly (readonly [layer: string, balls: Balls])[],
    combine?: Combine<Balls>,
  ): Promise<void> {
    const old = current.value.filter(({ layer }) => !combine || found.some(([id]) => id === layer));
    const fresh = found.map(async ([layer, balls]) => {
      const before = old.find((entry) => entry.layer === layer);
      if (!combine || !before) return storeSelection(workspace, layer, balls, 'highlight');
      const combined = async (): Promise<Column> =>
        combine.byIds(await readIds(workspace, before), await balls.ids());
      const joined = (await combine.byQuery(before, balls)) ?? ballsWithIds(combined);
      return storeSelection(workspace, layer, joined, 'highlight');
    });
    replace(workspace, old, (await Promise.all(fresh)).flat());
  }

  function showDraft(found: DraftSelection['found'], adds: boolean): void {
    const replaces = adds ? [] : current.value.map(({ id }) => id);
    workspace.draft.value = { found, replaces, colour: workspace.author.value.colour };
  }

  /** Shows what is found at once, and gathers its ids afterwards. */
  async function selectDraft(found: Found, adds: boolean): Promise<void> {
    // A query shows by itself, as soon as it is stored.
    const listed = found.filter(([, { query }]) => !query);
    showDraft(listed, adds);
    try {
      await nextPicture(workspace);
      const byQuery = (before: Selection, more: FoundBalls) => uniteByQuery(workspace, before, more);
      await select(found, adds ? { byQuery, byIds: uniteIds } : undefined);
    } finally {
      workspace.draft.value = null;
    }
  }

  return {
    all,
    /** This viewer's highlighted balls: a selection for each layer that has some. */
    current,
    busy: computed(() => pending.value > 0),
    /** Whether a drag draws a lasso, and leaves the camera alone. */
    lassoing: signal(false),
    /** Stands in for Shift where there is no keyboard. */
    adding: signal(false),
    /** The lasso being drawn, as x, y pairs. */
    outline: signal<readonly number[]>([]),
    pick: (ball: BallRef, adds: boolean): Promise<void> =>
      inTurn(() =>
        select(
          [[ball.layer, ballsWithIds(async () => idColumn([ball.id]))]],
          adds
            ? { byQuery: (before) => toggleByQuery(workspace, before, ball.id), byIds: toggleIds }
            : undefined,
        ),
      ),
    clear: (): Promise<void> => inTurn(() => select([])),
    lasso(outline: readonly number[], adds: boolean): Promise<void> {
      const [camera, viewport, layers] = [
        workspace.camera.value,
        workspace.viewport.value,
        shownLayers(workspace),
      ];
      const inLayer = async (layer: SceneLayer): Promise<Found[number]> => [
        layer.id,
        await lassoLayer(workspace, layer, outline, [camera, viewport]),
      ];
      return inTurn(async () => selectDraft(await Promise.all(layers.map(inLayer)), adds));
    },
    /** What is typed in the search box. It outlasts the panel. */
    query: signal(''),
    /** Set until the search box has taken the focus. */
    wantsSearch,
    openSearch(): void {
      workspace.panel.value = 'select';
      wantsSearch.value = true;
    },
    /** Shows a query's matches chunk by chunk. A step that is added before `search` ends takes over with no gap. */
    preview: (
      layers: readonly string[],
      query: string,
      adds: boolean,
      search: Promise<unknown>,
    ): Promise<void> =>
      inTurn(async () => {
        showDraft(
          layers.map((layer) => [layer, query]),
          adds,
        );
        await search.finally(() => {
          workspace.draft.value = null;
        });
      }),
    /** A selection is those very balls in every frame. Only parts and filters ask their query again. */
    selectFound: (found: Found, adds: boolean, query?: string): Promise<void> =>
      inTurn(async () => {
        await selectDraft(found, adds);
        origin = query && !adds ? { query, ids: currentIds() } : undefined;
      }),
    /** Isolates or hides the highlighted balls, within what shows already. That lasts while others are selected. */
    apply: (effect: 'isolate' | 'hide'): Promise<void> =>
      inTurn(async () =>
        replace(
          workspace,
          current.value,
          current.value.map(({ id, ...selection }) => ({ ...selection, effect })),
        ),
      ),
    /** The selection goes, or it would dim what the part is to be seen against. */
    makePart: (): Promise<void> =>
      inTurn(async () => {
        const searched = origin?.ids === currentIds() ? origin.query : undefined;
        const parts = current.value.map(({ layer, ids, query = searched }) => {
          return [layer, query ? { name: nameForQuery(query), query } : { name: 'Selection', ids }] as const;
        });
        addParts(workspace, parts, clearing());
      }),
    makePartOfQuery: (layers: readonly string[], query: string): Promise<void> =>
      inTurn(async () =>
        addParts(
          workspace,
          layers.map((layer) => [layer, { name: nameForQuery(query), query }]),
          clearing(),
        ),
      ),
  };
});

/** A count that follows the frames rests after each, and leaves most of the time to playback. */
export function restFromCounting(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, 250));
}
