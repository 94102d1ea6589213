import { inTurn } from '../async/time-slices.ts';
import type { Positions } from '../data/frame.ts';
import type { Vector } from '../projection/camera.ts';
import { fieldPiece } from '../query/data-source.ts';
import type { BallBatch } from '../raster/drawable.ts';
import type { Painter } from '../style/painters.ts';
import type { FramePlan } from './plan.ts';

type Values = Float32Array | Uint32Array;

/** An array with what it was made from: the work done, and its data's keys. */
interface Made<Kind extends Values = Values> {
  work: string;
  data: string;
  values: Kind;
}

/** A chunk as it is drawn. */
export interface ChunkBuffers {
  /** Among the frame's chunks. */
  index: number;
  positions: Made<Float32Array>;
  /** For each of the plan's drawings. They share the positions. */
  batches: BallBatch[];
  /** For each of the plan's legends that counts its classes. */
  tallies: (Uint32Array | undefined)[];
  /** Every array above. */
  made: Made[];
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
  { frame, arranged, origin, drawings, legends, recipe: { source } }: FramePlan,
  earlier: readonly ChunkBuffers[],
): (chunk: number) => Promise<ChunkBuffers> {
  const reusable = new Map<string, Made[]>();
  for (const made of earlier.flatMap((chunk) => chunk.made))
    reusable.set(made.data, [...(reusable.get(made.data) ?? []), made]);

  async function take<Kind extends Values>(
    work: string,
    data: string,
    make: () => Promise<Kind>,
  ): Promise<Made<Kind>> {
    const known = reusable.get(data)?.find((made) => made.work === work) as Made<Kind> | undefined;
    return known ?? { work, data, values: await make() };
  }

  function createPainting<Kind extends Values>(
    steps: Painter<Kind>[],
    Kind: new (length: number) => Kind,
    length?: number,
  ): (chunk: number) => Promise<Made<Kind>> {
    const work = [Kind.name, ...steps.map(({ key }) => key)].join('|');
    /** By length. A small part of a large layer has nothing in most chunks, and they share these. */
    const blanks: Record<number, Kind> = {};
    return (chunk) => {
      const { count } = frame.chunks[chunk];
      const pieces = steps.map(({ fields }) =>
        fields.map((field) =>
          typeof field === 'function' ? field(chunk) : fieldPiece(source, frame, field, chunk),
        ),
      );
      return take(work, `${count}:${pieces.flat().map(({ key }) => key)}`, async () => {
        const columns = await Promise.all(pieces.map((own) => Promise.all(own.map((piece) => piece.load()))));
        if (steps.some((step, place) => step.clears?.(columns[place]))) {
          blanks[count] ??= new Kind(count);
          return blanks[count];
        }
        const values = new Kind(length ?? count);
        for (const [place, step] of steps.entries()) await inTurn(() => step.paint(columns[place], values));
        return values;
      });
    };
  }

  const colourings = drawings.map(({ colours }) => createPainting(colours, Uint32Array));
  const sizings = drawings.map(({ radii }) =>
    typeof radii === 'number' ? undefined : createPainting(radii, Float32Array),
  );
  const countings = legends.map(
    ({ tally }) => tally && createPainting([tally.painter], Uint32Array, tally.length),
  );

  return async (chunk) => {
    const piece = arranged.positions(chunk);
    const [positions, colours, radii, tallies] = await Promise.all([
      take(origin.join(), piece.key, async () => {
        const stored = await source.load(piece);
        return inTurn(() => toOffsets(stored, origin));
      }),
      Promise.all(colourings.map((paint) => paint(chunk))),
      Promise.all(sizings.map((paint) => paint?.(chunk))),
      Promise.all(countings.map((paint) => paint?.(chunk))),
    ]);
    const { first, level, stride } = frame.chunks[chunk];
    return {
      index: chunk,
      positions,
      batches: drawings.map((drawing, place) => ({
        first,
        level,
        stride,
        positions: positions.values,
        colours: colours[place].values,
        radii: radii[place]?.values ?? Number(drawing.radii),
      })),
      tallies: tallies.map((tally) => tally?.values),
      made: [positions, ...colours, ...radii, ...tallies].filter((made) => made !== undefined),
    };
  };
}
