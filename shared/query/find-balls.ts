import { allInOrder, inTurn } from '../async/time-slices.ts';
import type { ChunkedFrame } from '../data/dataset.ts';
import { numbersOf } from '../data/fields.ts';
import type { BallId, Column } from '../data/frame.ts';
import { createIdFinder, idColumn } from '../data/id-finder.ts';
import { Recent } from '../data/recent.ts';
import type { Box, Vector } from '../projection/camera.ts';
import { type DataSource, frameOf } from './data-source.ts';
import { type BallFacts, describeBall, type FoundBall, readablePosition } from './describe.ts';

/** For each id, its ball in a frame, or undefined if the frame lacks it. */
export type BallFinder = (
  source: DataSource,
  frame: ChunkedFrame,
  likelyPlaces?: readonly Vector[],
) => Promise<(FoundBall | undefined)[]>;

const REMEMBERED_CHUNKS = 2048;

/** A place that was read from float32 coordinates is the shortest decimal that stands for them. */
function holds({ min, max }: Box, place: Vector): boolean {
  return place.every(
    (value, axis) =>
      Math.max(value, Math.fround(value)) >= min[axis] && Math.min(value, Math.fround(value)) <= max[axis],
  );
}

/** Follows a few balls from frame to frame. Chunks whose ids do not change are searched once. */
export function createBallFinder(ids: Column): BallFinder {
  const find = createIdFinder(ids);
  const numbers = numbersOf(ids);
  const matches = new Recent<string, [ball: number, row: number][]>(REMEMBERED_CHUNKS);

  async function match(chunkIds: Column): Promise<[ball: number, row: number][]> {
    const pairs: [number, number][] = [];
    const rows = await inTurn(() => find(chunkIds));
    for (let ball = 0; ball < rows.length; ball++) if (rows[ball] >= 0) pairs.push([ball, rows[ball]]);
    return pairs;
  }

  return async ({ load, live }, frame, likelyPlaces = []) => {
    const likely = frame.chunks.map(({ bounds }) =>
      Number(likelyPlaces.some((place) => bounds && holds(bounds, place))),
    );
    const chunks = [...likely.keys()].sort((a, b) => likely[b] - likely[a]);
    const found = new Array<FoundBall | undefined>(ids.values.length).fill(undefined);
    let missing = found.length;
    await allInOrder(chunks.length, async (at) => {
      const chunk = chunks[at];
      const [least, most] = frame.chunks[chunk].ids ?? [];
      if (missing === 0 && !live) return;
      if (least !== undefined && most !== undefined && !numbers.some((id) => id >= least && id <= most))
        return;
      const piece = frame.ids(chunk);
      const pairs = matches.get(piece.key) ?? (await match(await load(piece)));
      matches.set(piece.key, pairs);
      if (pairs.length === 0) return;
      const positions = await load(frame.positions(chunk));
      missing -= pairs.length;
      for (const [ball, row] of pairs)
        found[row] = { index: frame.chunks[chunk].first + ball, position: readablePosition(positions, ball) };
    });
    return found;
  };
}

/** A layer that is shorter than the room's clock stays at its last frame. */
export async function describeInFrame(
  source: DataSource,
  frameIndex: number,
  id: BallId,
): Promise<BallFacts | null> {
  const frame = await frameOf(source, Math.min(frameIndex, source.dataset.frameCount - 1));
  const [found] = await createBallFinder(idColumn([id]))(source, frame);
  return found ? describeBall(source, frame, found.index) : null;
}
