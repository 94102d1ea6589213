import { inTurn } from '../async/time-slices.ts';
import type { Positions } from '../data/frame.ts';
import type { Vector } from '../projection/camera.ts';
import { fieldPiece } from '../query/data-source.ts';
import type { BallBatch } from '../raster/drawable.ts';
import type { Painter } from '../style/painters.ts';
import type { FramePlan } from './plan.ts';

/** An array with what it was made from: its data's keys, and the work done on them. */
interface Made<Values> {
  data: string;
  work: string;
  values: Values;
}

/** A chunk as it is drawn. */
export interface ChunkBuffers {
  batch: BallBatch;
  positions: Made<Float32Array>;
  colours: Made<Uint32Array>;
  radii?: Made<Float32Array>;
}

/** Subtracts in float64, so that coordinates in the millions keep their millimetres. */
function toOffsets({ x, y, z }: Positions, [originX, originY, originZ]: Vector): Float32Array {
  const offsets = new Float32Array(3 * x.length);
  for (let ball = 0; ball < x.length; ball++) {
    offsets[3 * ball] = x[ball] - originX;
    offsets[3 * ball + 1] = y[ball] - originY;
    offsets[3 * ball + 2] = z[ball] - originZ;
  }
  return offsets;
}

/**
 * Makes the arrays for a plan's chunks. Any that `earlier` chunks already hold are taken as they are, because
 * renderers keep their uploads for as long as they see the same array.
 */
export function createChunkBuilder(
  plan: FramePlan,
  earlier: readonly ChunkBuffers[],
): (chunk: number) => Promise<ChunkBuffers> {
  const { frame, origin, painters, sizes } = plan;
  const { source } = plan.recipe;

  function createShelf<Values>(
    work: string,
    made: (Made<Values> | undefined)[],
  ): (data: string, make: () => Promise<Values>) => Promise<Made<Values>> {
    const usable = new Map(made.flatMap((entry) => (entry?.work === work ? [[entry.data, entry]] : [])));
    return async (data, make) => usable.get(data) ?? { data, work, values: await make() };
  }

  function createPainting<Values>(
    steps: Painter<Values>[],
    Values: new (length: number) => Values,
    made: (Made<Values> | undefined)[],
  ): (chunk: number) => Promise<Made<Values>> {
    const take = createShelf(steps.map(({ key }) => key).join('|'), made);
    return (chunk) => {
      const { count } = frame.chunks[chunk];
      const pieces = steps.map(({ fields }) =>
        fields.map((field) => fieldPiece(source, frame, field, chunk)),
      );
      return take(`${count}:${pieces.flat().map(({ key }) => key)}`, async () => {
        const columns = await Promise.all(pieces.map((own) => Promise.all(own.map((piece) => piece.load()))));
        const values = new Values(count);
        for (const [place, step] of steps.entries()) await inTurn(() => step.paint(columns[place], values));
        return values;
      });
    };
  }

  const takePositions = createShelf(
    origin.join(),
    earlier.map(({ positions }) => positions),
  );
  const coloursOf = createPainting(
    painters,
    Uint32Array,
    earlier.map(({ colours }) => colours),
  );
  const radiiOf =
    typeof sizes === 'number'
      ? undefined
      : createPainting(
          sizes,
          Float32Array,
          earlier.map(({ radii }) => radii),
        );

  return async (chunk) => {
    const piece = frame.positions(chunk);
    const [positions, colours, radii] = await Promise.all([
      takePositions(piece.key, async () => {
        const stored = await source.load(piece);
        return inTurn(() => toOffsets(stored, origin));
      }),
      coloursOf(chunk),
      radiiOf?.(chunk),
    ]);
    const { first, level } = frame.chunks[chunk];
    const batch = {
      first,
      level,
      positions: positions.values,
      colours: colours.values,
      radii: radii?.values ?? Number(sizes),
    };
    return { batch, positions, colours, radii };
  };
}
