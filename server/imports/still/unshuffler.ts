import { countUp } from '#shared/data/columns';
import type { Frame, Positions } from '#shared/data/frame';
import { joinFrames, pickBalls } from '#shared/data/join-frames';
import { medianStep, summarisePositions } from '#shared/data/summary';
import { boxSize, joinBoxes } from '#shared/projection/box';
import type { Box, Vector } from '#shared/projection/camera';
import { length, mapAxes } from '#shared/projection/vector';
import { createCells, sortIntoBuckets } from './cells.ts';
import { ScratchFile, type Slot } from './scratch-file.ts';

/** Each batch is written in so many pieces at most. Beyond that, a cell makes several segments that overlap. */
const MOST_CELLS = 640;
/** The number of balls to come is only an estimate. */
const FEWEST_CELLS = 64;
/** Leaves room for the error of a sample. */
const CELL_FILL = 0.85;
const PROBED_ROWS = 8192;

/** The box of a batch whose rows jump about all over it. A scanner's rows follow one another closely. */
export function shuffledBox({ x, y, z }: Positions, lengths: Vector): Box | undefined {
  const head = {
    x: x.subarray(0, PROBED_ROWS),
    y: y.subarray(0, PROBED_ROWS),
    z: z.subarray(0, PROBED_ROWS),
  };
  const { core } = summarisePositions(head);
  return medianStep(head, countUp(head.x.length), lengths) > sizeOf(core, lengths) / 30 ? core : undefined;
}

function sizeOf(box: Box, lengths: Vector): number {
  return length(mapAxes((axis) => boxSize(box)[axis] * lengths[axis]));
}

export function areAlike(first: Box, second: Box, lengths: Vector): boolean {
  const least = Math.min(sizeOf(first, lengths), sizeOf(second, lengths));
  return sizeOf(joinBoxes([first, second]), lengths) < 1.2 * least;
}

/**
 * Makes segments that lie side by side from batches that all cover the same space. Were each batch a segment, a
 * close-up would need chunks of every one.
 */
export class Unshuffler {
  readonly #file: ScratchFile<Frame>;
  readonly #cellsOf: (balls: Positions) => Uint16Array;
  readonly #cells: (Slot & { count: number })[][];

  /** `model` is one of the batches, and `segments` about how many the rest will fill. */
  constructor(model: Positions, segments: number, lengths: Vector, directory: string) {
    const count = Math.max(FEWEST_CELLS, Math.min(MOST_CELLS, Math.ceil(segments / CELL_FILL)));
    this.#cellsOf = createCells(model, count, lengths);
    this.#cells = Array.from({ length: count }, () => []);
    this.#file = new ScratchFile(directory);
  }

  add(batch: Frame): void {
    const { rows, starts } = sortIntoBuckets(this.#cellsOf(batch), this.#cells.length);
    for (const [cell, slots] of this.#cells.entries()) {
      const own = rows.subarray(starts[cell], starts[cell + 1]);
      if (own.length > 0) slots.push({ ...this.#file.put(pickBalls(batch, own)), count: own.length });
    }
  }

  /** All that was added, in frames of up to `most` balls. A cell is cut only if it has more than that. */
  *take(most: number): Generator<Frame> {
    const countOf = (slots: readonly { count: number }[]): number =>
      slots.reduce((sum, { count }) => sum + count, 0);
    const groups: (Slot & { count: number })[][] = [[]];
    for (const cell of this.#cells) {
      for (const slots of countOf(cell) > most ? cell.map((slot) => [slot]) : [cell]) {
        if (countOf(groups[groups.length - 1]) + countOf(slots) > most) groups.push([]);
        groups[groups.length - 1].push(...slots);
      }
    }
    for (const slots of groups)
      if (slots.length > 0) yield joinFrames(slots.map((slot) => this.#file.get(slot)));
  }

  close(): void {
    this.#file.close();
  }
}
