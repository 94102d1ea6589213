import type { BallSet, FoundBalls } from '../query/ball-set.ts';
import type { RoomDocument } from '../room/document.ts';
import type { Selection } from '../room/records.ts';
import { fromHex } from '../style/colour.ts';

/** A selection that shows while its ids are gathered and stored. */
export interface DraftSelection {
  /** A query stands for its matches while they are still being found. */
  found: readonly (readonly [layer: string, balls: FoundBalls | string])[];
  /** As `#rrggbb`. */
  colour: string;
  /** The document's selections that give way to it. */
  replaces: readonly string[];
}

export interface ShownSelection extends Omit<Selection, 'author'> {
  colour: number;
  /** Of a draft, which has no blob yet. */
  balls?: BallSet;
}

export function selectionKey({ effect, colour, ids, query, balls }: ShownSelection): string {
  return JSON.stringify([effect, colour, ids, query, balls?.name]);
}

/** A document's selections, as they show under the draft. */
export function listSelections(document: RoomDocument, draft?: DraftSelection | null): ShownSelection[] {
  const stored = Object.entries(document.selections)
    .filter(([id]) => !draft?.replaces.includes(id))
    .map(([, { author, ...selection }]) => ({ ...selection, colour: fromHex(author.colour) }));
  if (!draft) return stored;
  const look = { effect: 'highlight', colour: fromHex(draft.colour) } as const;
  const drafted = draft.found.map(([layer, balls]) =>
    typeof balls === 'string'
      ? { ...look, layer, query: balls, count: Infinity }
      : { ...look, layer, balls, count: balls.count },
  );
  return [...stored, ...drafted];
}
