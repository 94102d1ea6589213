import { inOrder, inTurn } from '../../async/time-slices.ts';
import { createLattice, type Lattice } from '../../chemistry/lattice.ts';
import { readColumn, readIds, readPlaces } from '../../chemistry/periodic/frame-reading.ts';
import { frameKey } from '../../chemistry/residues.ts';
import type { ChunkedFrame } from '../../data/dataset.ts';
import { numbersOf } from '../../data/fields.ts';
import { createIdFinder } from '../../data/id-finder.ts';
import { type DataSource, frameOf } from '../../query/data-source.ts';
import type { QueryScope } from '../../query/evaluate.ts';
import { IMAGE_FLAGS } from '../../style/periodicity.ts';

export async function unwrapByFlags(
  scope: QueryScope,
  places: Float64Array,
  lattice: Lattice,
): Promise<void> {
  const columns = await Promise.all(IMAGE_FLAGS.map((name) => readColumn(scope, name)));
  const [a, b, c] = columns.map((column) => (column ? numbersOf(column) : []));
  await inTurn(() => {
    for (let ball = 0; ball < scope.frame.count; ball++)
      lattice.move(places, 3 * ball, a[ball] || 0, b[ball] || 0, c[ball] || 0);
  });
}

/** For the moments that a jump back in time starts from. */
const REMEMBERED_BYTES = 64 * 2 ** 20;
/** Frames load a little out of order, so this many of the latest are kept whatever their number. */
const RECENT_FRAMES = 8;

/**
 * Follows the first frame's balls through every later frame, taking each step to be under half the cell. It goes by
 * fractions of the cell, so it agrees with image flags in a cell that changes its size.
 */
export class Continuity {
  readonly #source: DataSource;
  /** By frame: the unwrapped fractions of the first frame's balls. */
  readonly #known = new Map<number, Float32Array>();
  #recent: number[] = [];
  #match: { key: string; firsts: Int32Array } | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(source: DataSource) {
    this.#source = source;
  }

  /** A ball that the first frame lacks stays where the file has it. */
  unwrap(frame: ChunkedFrame, frameIndex: number, places: Float64Array): Promise<void> {
    // One at a time, so that each frame goes on from the last.
    const done = this.#turn.then(async () => {
      await this.#advance(await this.#before(frameIndex), frame, frameIndex, places);
    });
    this.#turn = done.catch(() => {});
    return done;
  }

  async #before(frameIndex: number): Promise<Float32Array | undefined> {
    const start = Math.max(-1, ...[...this.#known.keys()].filter((index) => index <= frameIndex));
    let fractions = this.#known.get(start);
    const frames = inOrder(Math.max(0, frameIndex - start - 1), async (step) => {
      const frame = await frameOf(this.#source, start + 1 + step);
      return { frame, index: start + 1 + step, places: await readPlaces({ source: this.#source, frame }) };
    });
    for await (const { frame, index, places } of frames)
      fractions = await this.#advance(fractions, frame, index, places);
    return fractions;
  }

  async #advance(
    earlier: Float32Array | undefined,
    frame: ChunkedFrame,
    frameIndex: number,
    places: Float64Array,
  ): Promise<Float32Array> {
    const firsts = await this.#firstsOf(frame);
    const lattice = createLattice(frame.cell);
    const fractions = earlier?.slice() ?? new Float32Array(places.length);
    const [own, turns] = [new Float64Array(3), new Float64Array(3)];
    await inTurn(() => {
      for (let ball = 0; lattice && ball < firsts.length; ball++) {
        if (firsts[ball] < 0) continue;
        for (let axis = 0; axis < 3; axis++) turns[axis] = places[3 * ball + axis];
        lattice.fractions(turns, own);
        for (let axis = 0, at = 3 * firsts[ball]; axis < 3; axis++, at++) {
          turns[axis] = earlier ? Math.round(earlier[at] - own[axis]) : 0;
          fractions[at] = own[axis] + turns[axis];
        }
        lattice.move(places, 3 * ball, turns[0], turns[1], turns[2]);
      }
    });
    this.#remember(frameIndex, fractions);
    return fractions;
  }

  #remember(frameIndex: number, fractions: Float32Array): void {
    const spacing = Math.ceil((this.#source.dataset.frameCount * fractions.byteLength) / REMEMBERED_BYTES);
    this.#known.set(frameIndex, fractions);
    this.#recent = [frameIndex, ...this.#recent.filter((index) => index !== frameIndex)];
    for (const old of this.#recent.splice(RECENT_FRAMES))
      if (old % Math.max(RECENT_FRAMES, spacing)) this.#known.delete(old);
  }

  /** For each of a frame's balls, its index in the first frame, or -1. */
  async #firstsOf(frame: ChunkedFrame): Promise<Int32Array> {
    const source = this.#source;
    const key = frameKey(frame, (chunk) => [frame.ids(chunk)]);
    if (this.#match?.key !== key) {
      const [first, own] = await Promise.all(
        [source.first, frame].map((each) => readIds({ source, frame: each })),
      );
      this.#match = { key, firsts: await inTurn(() => createIdFinder(first)(own)) };
    }
    return this.#match.firsts;
  }
}
