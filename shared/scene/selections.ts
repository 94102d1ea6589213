import { decodeColumns } from '../balls/codec.ts';
import { joinColumns } from '../balls/columns.ts';
import { corrupt } from '../balls/container.ts';
import type { ReadBlob } from '../balls/dataset.ts';
import type { Column } from '../balls/frame.ts';
import type { Selection } from '../room/records.ts';
import { fromHex, HUE_BITS, mixColours } from '../style/colour.ts';
import { IDS } from '../style/fields.ts';
import type { Painter } from '../style/painters.ts';
import { describeError } from './describe-error.ts';
import { createIdFinder } from './id-finder.ts';
import { createMemo } from './memo.ts';
import type { LoadPiece } from './piece-cache.ts';
import { inTurn } from './turns.ts';

/** In 256ths. A little of the ball's own colour stays, so that structure still shows within a selection. */
const HIGHLIGHT_WEIGHT = 224;

export interface LoadedSelection {
  key: string;
  ids: Column;
  colour: number;
  effect: Selection['effect'];
}

/** A layer's selections, ready to paint. */
export interface Marks {
  selections: LoadedSelection[];
  painters: Painter[];
  /** Why a selection is left out. */
  error?: string;
}

export function selectionKey({ ids, effect, author }: Selection): string {
  return `${effect}:${ids}:${author.colour}`;
}

function createPainter(effect: Selection['effect'], selections: LoadedSelection[]): Painter {
  // The finder gives the first row that matches, and later selections paint over earlier ones.
  const newestFirst = selections.toReversed();
  const ids =
    selections.length > 1 ? joinColumns(newestFirst.map((selection) => selection.ids)) : selections[0].ids;
  const find = createIdFinder(ids);
  const key = selections.map((selection) => selection.key).join();
  if (effect !== 'highlight') {
    const paint: Painter['paint'] = ([chunkIds], colours) => {
      const rows = find(chunkIds);
      const hidesFound = effect === 'hide';
      for (let ball = 0; ball < rows.length; ball++)
        if (rows[ball] >= 0 === hidesFound) colours[ball] &= HUE_BITS;
    };
    return { key, fields: [IDS], paint };
  }
  const tints = new Uint32Array(ids.values.length);
  let filled = 0;
  for (const selection of newestFirst) {
    tints.fill(selection.colour, filled, filled + selection.ids.values.length);
    filled += selection.ids.values.length;
  }
  const paint: Painter['paint'] = ([chunkIds], colours) => {
    const rows = find(chunkIds);
    for (let ball = 0; ball < rows.length; ball++)
      if (rows[ball] >= 0) colours[ball] = mixColours(colours[ball], tints[rows[ball]], HIGHLIGHT_WEIGHT);
  };
  return { key, fields: [IDS], paint };
}

/** Loads one layer's selections. An effect whose selections are unchanged keeps its painter. */
export function createMarker(
  readBlob: ReadBlob,
  load: LoadPiece,
): (selections: readonly Selection[]) => Promise<Marks> {
  const effects = (['highlight', 'isolate', 'hide'] as const).map((effect) => ({
    effect,
    memo: createMemo<Painter[]>(),
  }));

  async function loadSelection(selection: Selection): Promise<LoadedSelection> {
    const ids = await load({
      key: `selection:${selection.ids}`,
      async load(signal) {
        const [column] = decodeColumns(await readBlob(selection.ids, signal));
        if (!column) throw corrupt('a selection holds no ids');
        return column;
      },
    });
    return {
      key: selectionKey(selection),
      ids,
      colour: fromHex(selection.author.colour),
      effect: selection.effect,
    };
  }

  return async (wanted) => {
    const results = await Promise.allSettled(wanted.map(loadSelection));
    const selections = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
    const failure = results.find((result) => result.status === 'rejected');
    const painters: Painter[] = [];
    for (const { effect, memo } of effects) {
      const own = selections.filter((selection) => selection.effect === effect);
      const create = (): Painter[] => (own.length > 0 ? [createPainter(effect, own)] : []);
      painters.push(
        ...(await inTurn(() =>
          memo(
            own.map(({ key }) => key),
            create,
          ),
        )),
      );
    }
    return {
      selections,
      painters,
      error: failure && `A selection is not shown. ${describeError(failure.reason)}`,
    };
  };
}
