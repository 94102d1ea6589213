import { dequal } from 'dequal/lite';
import { applyChanges } from '../room/apply.ts';
import type { Change, RoomDocument } from '../room/document.ts';
import { queriesOf } from '../style/style-queries.ts';

/** A layer's queries in the room and its views, less those of a view that gives the layer other elements. */
function queriesOn(document: RoomDocument, layer: string): string[] {
  return [document, ...Object.values(document.views)]
    .filter(({ styles }) => dequal(styles[layer]?.elements, document.styles[layer]?.elements))
    .flatMap(({ styles, selections = {} }) => [
      ...queriesOf(styles[layer] ?? {}),
      ...Object.values(selections).flatMap((one) => (one.layer === layer && one.query) || []),
    ]);
}

/** The queries that changes bring, for each layer whose data they leave as it is. */
export function editedQueries(
  before: RoomDocument,
  changes: readonly Change[],
): [layer: string, queries: string[]][] {
  const after = applyChanges(before, changes);
  return Object.keys(after.layers).flatMap((id) => {
    const hasSameData =
      after.layers[id].manifest === before.layers[id]?.manifest &&
      dequal(after.styles[id]?.elements, before.styles[id]?.elements);
    if (!hasSameData) return [];
    const known = new Set(queriesOn(before, id));
    const queries = [...new Set(queriesOn(after, id))].filter((query) => !known.has(query));
    return queries.length > 0 ? [[id, queries]] : [];
  });
}
