import { dequal } from 'dequal/lite';
import { applyChanges } from '../room/apply.ts';
import type { Change, RoomDocument } from '../room/document.ts';
import { newQueries } from '../style/style-queries.ts';

/** The queries that changes bring to styles and selections, for each layer whose data they leave as it is. */
export function editedQueries(
  before: RoomDocument,
  changes: readonly Change[],
): [layer: string, queries: string[]][] {
  const { layers, styles, selections } = applyChanges(before, changes);
  const selecting = Object.entries(selections).filter(
    ([id, { query }]) => query !== before.selections[id]?.query,
  );
  return Object.keys(layers).flatMap((id) => {
    const hasSameData =
      layers[id].manifest === before.layers[id]?.manifest &&
      dequal(styles[id]?.elements, before.styles[id]?.elements);
    if (!hasSameData) return [];
    const queries = [
      ...newQueries(styles[id] ?? {}, before.styles[id]),
      ...selecting.flatMap(([, { layer, query }]) => (layer === id && query) || []),
    ];
    return queries.length > 0 ? [[id, queries]] : [];
  });
}
