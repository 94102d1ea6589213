import { computed, signal } from '@preact/signals';
import { defer } from '#shared/async/deferred';
import { encodeColumns } from '#shared/data/codec';
import type { Column } from '#shared/data/frame';
import { idColumn } from '#shared/data/id-finder';
import { type BallSet, ballsWithIds, type FoundBalls } from '#shared/query/ball-set';
import { toggleIds, uniteIds } from '#shared/query/id-sets';
import type { Change } from '#shared/room/document';
import { randomId } from '#shared/room/ids';
import type { BallRef, Selection } from '#shared/room/records';
import type { SceneLayer } from '#shared/scene/scene';
import type { Workspace } from '../../state/workspace.ts';
import { perWorkspace } from '../common/per-workspace.ts';
import { type Entry, entriesOf, removeRecords } from '../common/records.ts';
import { saveCsv } from '../common/save-csv.ts';
import { reporting } from '../common/tasks.ts';

type Combine = (before: Column, found: Column) => Column;

/** Milliseconds for which storing a selection waits on the picture that shows it. */
const HEAD_START = 100;

export function readIds({ scene }: Workspace, selection: Selection): Promise<Column> {
  return scene.selected(selection).ids();
}

export function ballCountOf(selections: readonly Selection[]): number {
  return selections.reduce((sum, { count }) => sum + count, 0);
}

/** One file for each selection, since layers have their own columns. */
export function saveSelections(workspace: Workspace, selections: readonly Selection[]): Promise<void> {
  async function save(selection: Selection): Promise<void> {
    const { layer } = selection;
    const pieces: Blob[] = [];
    for await (const bytes of workspace.scene.exportCsv(layer, workspace.scene.selected(selection)))
      pieces.push(new Blob([bytes]));
    const { layers } = workspace.document.value;
    saveCsv(
      workspace,
      Object.keys(layers).length > 1 ? `${layers[layer].name} selection` : 'selection',
      pieces,
    );
  }
  return reporting(workspace, 'The selection was not saved', Promise.all(selections.map(save)));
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

async function store(
  workspace: Workspace,
  layer: string,
  balls: BallSet,
  effect: Selection['effect'],
): Promise<Selection[]> {
  const column = await balls.ids();
  const count = column.values.length;
  if (count === 0) return [];
  const ids = workspace.keepBlob(encodeColumns([column]));
  workspace.scene.noteStored(ids, balls);
  return [{ author: workspace.author.value, layer, count, effect, ids }];
}

function nextPicture({ renderer }: Workspace): Promise<void> {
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
  const mine = (effect: Selection['effect']): Entry<Selection>[] =>
    all.value.filter(
      (entry) => entry.effect === effect && entry.author.viewer === workspace.author.value.viewer,
    );
  const current = computed(() => mine('highlight'));
  const pending = signal(0);
  let queue = Promise.resolve();

  const shownLayers = (): SceneLayer[] => workspace.scene.layers.filter(({ style }) => !style.hidden);

  /** Each step builds on the one before, so they take turns. */
  function inTurn(step: () => Promise<void>): Promise<void> {
    pending.value++;
    queue = queue.then(async () => {
      await reporting(workspace, 'The selection was not changed', workspace.preparing(step()));
      pending.value--;
    });
    return queue;
  }

  /** With `combine`, what is found joins the selection. Without, it takes its place. */
  async function select(
    found: readonly (readonly [layer: string, balls: BallSet])[],
    combine?: Combine,
  ): Promise<void> {
    const old = current.value.filter(({ layer }) => !combine || found.some(([id]) => id === layer));
    const fresh = found.map(([layer, balls]) => {
      const before = old.find((entry) => entry.layer === layer);
      if (!combine || !before) return store(workspace, layer, balls, 'highlight');
      const combined = async (): Promise<Column> =>
        combine(await readIds(workspace, before), await balls.ids());
      return store(workspace, layer, ballsWithIds(combined), 'highlight');
    });
    replace(workspace, old, (await Promise.all(fresh)).flat());
  }

  /** Resolves to how many balls were found, or null after a failure. */
  async function selectIn(
    layers: SceneLayer[],
    find: (layer: string) => Promise<FoundBalls>,
    adds: boolean,
  ): Promise<number | null> {
    let count: number | null = null;
    await inTurn(async () => {
      const found = await Promise.all(layers.map(async ({ id }) => [id, await find(id)] as const));
      const replaces = adds ? [] : current.value.map(({ id }) => id);
      workspace.draft.value = { found, replaces, colour: workspace.author.value.colour };
      try {
        await nextPicture(workspace);
        await select(found, adds ? uniteIds : undefined);
      } finally {
        workspace.draft.value = null;
      }
      count = found.reduce((sum, [, balls]) => sum + balls.count, 0);
    });
    return count;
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
    shownLayers,
    pick: (ball: BallRef, adds: boolean): Promise<void> =>
      inTurn(() =>
        select([[ball.layer, ballsWithIds(async () => idColumn([ball.id]))]], adds ? toggleIds : undefined),
      ),
    clear: (): Promise<void> => inTurn(() => select([])),
    lasso(outline: readonly number[], adds: boolean): Promise<number | null> {
      const [camera, viewport] = [workspace.camera.value, workspace.viewport.value];
      return selectIn(
        shownLayers(),
        (layer) => workspace.scene.lasso(layer, outline, camera, viewport),
        adds,
      );
    },
    search: (
      layers: SceneLayer[],
      column: string | null,
      query: string,
      adds: boolean,
    ): Promise<number | null> =>
      selectIn(layers, (layer) => workspace.scene.search(layer, column, query), adds),
    /** Isolates or hides the highlighted balls. That lasts while others are selected. */
    apply: (effect: 'isolate' | 'hide'): Promise<void> =>
      inTurn(async () => {
        // Isolations unite, so narrowing one down has to take its place.
        const old = [...current.value, ...(effect === 'isolate' ? mine(effect) : [])];
        const fresh = current.value.map(({ id, ...selection }) => ({ ...selection, effect }));
        replace(workspace, old, fresh);
      }),
  };
});
