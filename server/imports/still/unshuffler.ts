import { countUp, pickRows } from '#shared/data/columns';
import type { Column, Frame, Positions } from '#shared/data/frame';
import { joinFrames } from '#shared/data/join-frames';
import { medianStep, summarisePositions } from '#shared/data/summary';
import { boxSize, joinBoxes } from '#shared/projection/box';
import type { Box, Vector } from '#shared/projection/camera';
import { length, mapAxes } from '#shared/projection/vector';
import { release } from './buffers.ts';
import { type Cells, createCells } from './cells.ts';
import { ScratchFile, type Slot } from './scratch-file.ts';
import type { SortedIntoCells } from './tasks.ts';
import type { ImportThreads } from './threads.ts';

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

/** Views of a run of balls. A text column keeps only the labels that it needs. */
function runOf({ x, y, z, rows, columns }: Frame, first: number, end: number): Frame {
  const part = (column: Column): Column =>
    column.kind === 'text'
      ? pickRows(column, countUp(end - first, first))
      : ({ ...column, values: column.values.subarray(first, end) } as Column);
  return {
    x: x.subarray(first, end),
    y: y.subarray(first, end),
    z: z.subarray(first, end),
    rows: rows?.subarray(first, end),
    columns: new Map([...columns].map(([name, column]) => [name, part(column)])),
  };
}

/**
 * Makes segments that lie side by side from batches that all cover the same space. Were each batch a segment, a
 * close-up would need chunks of every one.
 */
export class Unshuffler {
  readonly #file: ScratchFile<Frame>;
  readonly #tree: Cells;
  readonly #threads: Pick<ImportThreads, 'sortIntoCells'>;
  /** A batch is sorted while the next is read. */
  #sorting: Promise<SortedIntoCells> | undefined;
  readonly #cells: (Slot & { count: number })[][];

  /** `model` is one of the batches, and `segments` about how many the rest will fill. */
  constructor(
    model: Positions,
    segments: number,
    lengths: Vector,
    directory: string,
    threads: Pick<ImportThreads, 'sortIntoCells'>,
  ) {
    const count = Math.max(FEWEST_CELLS, Math.min(MOST_CELLS, Math.ceil(segments / CELL_FILL)));
    this.#threads = threads;
    this.#tree = createCells(model, count, lengths);
    this.#cells = Array.from({ length: count }, () => []);
    this.#file = new ScratchFile(directory);
  }

  /** The batch's arrays may be empty afterwards. */
  async add(batch: Frame): Promise<void> {
    const sorting = this.#threads.sortIntoCells({ frame: batch, cells: this.#tree });
    // A failure is thrown when its turn comes.
    sorting.catch(() => {});
    await this.#putSorted();
    this.#sorting = sorting;
  }

  /** All that was added, in frames of up to `most` balls. A cell is cut only if it has more than that. */
  async *take(most: number): AsyncGenerator<Frame> {
    await this.#putSorted();
    const countOf = (slots: readonly { count: number }[]): number =>
      slots.reduce((sum, { count }) => sum + count, 0);
    const groups: (Slot & { count: number })[][] = [[]];
    for (const cell of this.#cells) {
      for (const slots of countOf(cell) > most ? cell.map((slot) => [slot]) : [cell]) {
        if (countOf(groups[groups.length - 1]) + countOf(slots) > most) groups.push([]);
        groups[groups.length - 1].push(...slots);
      }
    }
    for (const slots of groups.filter(({ length }) => length > 0)) {
      const parts = slots.map((slot) => this.#file.get(slot));
      const joined = joinFrames(parts);
      if (parts.length > 1) parts.forEach(release);
      yield joined;
    }
  }

  close(): void {
    this.#file.close();
  }

  async #putSorted(): Promise<void> {
    if (!this.#sorting) return;
    const { frame, starts } = await this.#sorting;
    this.#sorting = undefined;
    for (const [cell, slots] of this.#cells.entries()) {
      const [first, end] = [starts[cell], starts[cell + 1]];
      if (end > first) slots.push({ ...this.#file.put(runOf(frame, first, end)), count: end - first });
    }
    release(frame);
  }
}
