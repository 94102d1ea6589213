import { once } from '../async/once.ts';
import { allInOrder, inTurn } from '../async/time-slices.ts';
import { joinColumns, joinDistinct, pickValues } from '../data/columns.ts';
import type { ChunkedFrame } from '../data/dataset.ts';
import { IDS, type Subset } from '../data/fields.ts';
import type { Column } from '../data/frame.ts';
import type { IdFinder } from '../data/id-finder.ts';
import { type DataSource, loadField } from './data-source.ts';
import { markedBalls } from './masks.ts';

/** Some of a layer's balls. Their ids can be many times larger than all that is drawn, so they load on demand. */
export interface BallSet extends Subset {
  ids(): Promise<Column>;
}

export interface FoundBalls extends BallSet {
  count: number;
  /** Set where they are all the matches of this query in a still, and their ids are costly to get. */
  query?: string;
}

let setsMade = 0;

function matchedBalls(rows: Int32Array): Uint32Array {
  const marks = new Uint8Array(rows.length);
  for (let ball = 0; ball < rows.length; ball++) marks[ball] = ~rows[ball] >>> 31;
  return markedBalls(marks);
}

/** Equal names must mean equal ids. */
export function ballsWithIds(loadIds: () => Promise<Column>, name = `set-${++setsMade}`): BallSet {
  const ids = once(loadIds);
  let find: IdFinder | undefined;
  return {
    name,
    ids,
    async within(chunkIds) {
      const [ours, theirs, { createIdFinder }] = await Promise.all([
        ids(),
        chunkIds.load(),
        import('../data/id-finder.ts'),
      ]);
      return inTurn(() => {
        find ??= createIdFinder(ours);
        return matchedBalls(find(theirs));
      });
    },
  };
}

/** The balls that `mark` gives a 1, over every chunk that it does not skip. In this frame they can be shown without any ids. */
export async function findMarked(
  source: DataSource,
  frame: ChunkedFrame,
  mark: (chunk: number) => Promise<Uint8Array> | undefined,
): Promise<FoundBalls> {
  const members = await allInOrder(frame.chunks.length, async (chunk) =>
    markedBalls((await mark(chunk)) ?? new Uint8Array()),
  );
  const known = new Map(members.map((balls, chunk) => [frame.ids(chunk).key, balls]));
  const set = ballsWithIds(async () => {
    const parts = await allInOrder(members.length, async (chunk) => {
      if (members[chunk].length === 0) return [];
      const ids = await loadField(source, frame, IDS, chunk);
      // The labels are sorted out when the parts are joined.
      return [{ ...ids, values: await inTurn(() => pickValues(ids.values, members[chunk])) } as Column];
    });
    // The parts of a live layer may repeat an id.
    return inTurn(() => (source.live ? joinColumns : joinDistinct)(parts.flat()));
  });
  return {
    ...set,
    count: members.reduce((sum, balls) => sum + balls.length, 0),
    within: async (chunkIds) => known.get(chunkIds.key) ?? set.within(chunkIds),
  };
}
