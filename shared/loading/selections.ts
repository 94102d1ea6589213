import { LRUCache } from 'lru-cache';
import { decodeColumns } from '../data/codec.ts';
import { corrupt } from '../data/container.ts';
import type { ReadBlob } from '../data/dataset.ts';
import type { Column } from '../data/frame.ts';
import { type BallSet, ballsWithIds } from '../query/ball-set.ts';
import type { RoomDocument } from '../room/document.ts';
import type { Selection } from '../room/records.ts';
import { fromHex, HUE_BITS, mixColours } from '../style/colour.ts';
import type { Painter } from '../style/painters.ts';
import { describeError } from './describe-error.ts';

/** In 256ths. A little of the ball's own colour stays, so that structure still shows within a selection. */
const HIGHLIGHT_WEIGHT = 224;
/** Selections that are kept after they have gone, for undo. */
const MOST_REMEMBERED = 3;

/** A selection that shows while its ids are gathered and stored. */
export interface DraftSelection {
  found: readonly (readonly [layer: string, balls: BallSet])[];
  /** As `#rrggbb`. */
  colour: string;
  /** The document's selections that give way to it. */
  replaces: readonly string[];
}

export interface ShownSelection extends Pick<Selection, 'layer' | 'effect'> {
  balls: BallSet;
  colour: number;
  /** Whether its ids have to be read before any of it can show. */
  isStored: boolean;
}

/** A layer's selections, ready to paint. */
export interface Marks {
  selections: ShownSelection[];
  painters: Painter[];
  /** Why a selection is left out. */
  error?: string;
}

export function selectionKey({ balls, effect, colour }: ShownSelection): string {
  return `${effect}:${balls.name}:${colour}`;
}

/** The balls of a room's selections, by the hashes of their ids. */
export class SelectionShelf {
  readonly #readBlob: ReadBlob;
  readonly #recent = new LRUCache<string, BallSet>({ max: MOST_REMEMBERED });
  #current = new Map<string, BallSet>();

  constructor(readBlob: ReadBlob) {
    this.#readBlob = readBlob;
  }

  get(hash: string): BallSet {
    return this.#current.get(hash) ?? this.#recent.get(hash) ?? ballsWithIds(() => this.#read(hash), hash);
  }

  remember(hash: string, balls: BallSet): void {
    this.#recent.set(hash, balls);
  }

  /** Takes on a document's selections, and gives them as they show under the draft. */
  follow(document: RoomDocument, draft?: DraftSelection | null): ShownSelection[] {
    const records = Object.entries(document.selections).map(
      ([id, record]) => [id, { ...record, ids: record.ids ?? '' }] as const,
    );
    const earlier = this.#current;
    this.#current = new Map(records.map(([, { ids }]) => [ids, this.get(ids)]));
    for (const [hash, balls] of earlier) if (!this.#current.has(hash)) this.remember(hash, balls);
    const stored = records
      .filter(([id]) => !draft?.replaces.includes(id))
      .map(([, { layer, effect, ids, author }]): ShownSelection => {
        const balls = this.get(ids);
        return { layer, effect, balls, colour: fromHex(author.colour), isStored: balls.name === ids };
      });
    if (!draft) return stored;
    const look = { effect: 'highlight', colour: fromHex(draft.colour), isStored: false } as const;
    return [...stored, ...draft.found.map(([layer, balls]) => ({ ...look, layer, balls }))];
  }

  async #read(hash: string): Promise<Column> {
    const [column] = decodeColumns(await this.#readBlob(hash));
    if (!column) throw corrupt('a selection holds no ids');
    return column;
  }
}

/** Gives each ball of a chunk the place from 1 of the last list that has it, or 0. */
function lastHolders(lists: Column[], count: number): Uint32Array {
  const holders = new Uint32Array(count);
  for (const [place, { values }] of lists.entries())
    for (let at = 0; at < values.length; at++) holders[Number(values[at])] = place + 1;
  return holders;
}

function createPainter(effect: Selection['effect'], selections: ShownSelection[]): Painter {
  const tints = Uint32Array.from(selections, ({ colour }) => colour);
  const paint: Painter['paint'] = (lists, colours) => {
    const holders = lastHolders(lists, colours.length);
    for (let ball = 0; ball < colours.length; ball++) {
      if (holders[ball] > 0 === (effect === 'isolate')) continue;
      if (effect !== 'highlight') colours[ball] &= HUE_BITS;
      else colours[ball] = mixColours(colours[ball], tints[holders[ball] - 1], HIGHLIGHT_WEIGHT);
    }
  };
  return { key: selections.map(selectionKey).join(), fields: selections.map(({ balls }) => balls), paint };
}

export async function loadMarks(wanted: readonly ShownSelection[]): Promise<Marks> {
  const results = await Promise.allSettled(wanted.map(({ isStored, balls }) => isStored && balls.ids()));
  const selections = wanted.filter((_, place) => results[place].status === 'fulfilled');
  const failure = results.find((result) => result.status === 'rejected');
  return {
    selections,
    painters: (['highlight', 'isolate', 'hide'] as const).flatMap((effect) => {
      const own = selections.filter((selection) => selection.effect === effect);
      return own.length > 0 ? createPainter(effect, own) : [];
    }),
    error: failure && `A selection is not shown. ${describeError(failure.reason)}`,
  };
}
