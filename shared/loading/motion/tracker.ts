import { isPeriodic } from '../../chemistry/cell.ts';
import type { ChunkedFrame } from '../../data/dataset.ts';
import type { BallId } from '../../data/frame.ts';
import type { Vector } from '../../projection/camera.ts';
import { mapAxes } from '../../projection/vector.ts';
import type { FoundBall } from '../../query/describe.ts';
import type { BallFinder } from '../../query/find-balls.ts';
import type { FramePlan } from '../plan.ts';

export interface TrackedBall extends FoundBall {
  /** For measuring in a periodic cell: its molecule, and where it lies beside the other tracked balls were that whole. */
  whole?: { molecule: number; position: Vector };
}

/** A ball that nobody has asked after for this many frames is let go. */
const FRAMES_REMEMBERED = 60;

/**
 * Knows where the balls are that notes and measurements hang on. It looks them up in each frame before that
 * shows, so they never blink or lag during playback.
 */
export class Tracker {
  /** Where to look first. */
  readonly hints = new Map<BallId, Vector>();
  /** When each id was last asked after, on the count of frames shown. */
  readonly #asked = new Map<BallId, number>();
  readonly #places = new WeakMap<ChunkedFrame, Map<BallId, TrackedBall | 'absent'>>();
  /** Molecules are looked for only once something is measured. */
  #measures = false;
  #search: { ids: BallId[]; find: BallFinder } | undefined;
  #lastFrame: ChunkedFrame | undefined;
  #framesShown = 0;

  /** Undefined until `fill` has run for this frame. */
  place(frame: ChunkedFrame, id: BallId, measured: boolean): TrackedBall | 'absent' | undefined {
    this.#measures ||= measured;
    if (!this.#asked.has(id)) this.#search = undefined;
    this.#asked.set(id, this.#framesShown);
    return this.#isKnown(frame, id, measured) ? this.#places.get(frame)?.get(id) : undefined;
  }

  #isKnown(frame: ChunkedFrame, id: BallId, measured: boolean): boolean {
    const place = this.#places.get(frame)?.get(id);
    return typeof place === 'object'
      ? !(measured && isPeriodic(frame.cell) && !place.whole)
      : place === 'absent';
  }

  remember(frame: ChunkedFrame, id: BallId, place: TrackedBall | 'absent'): void {
    const places = this.#places.get(frame) ?? new Map();
    if (!places.has(id)) this.#places.set(frame, places.set(id, place));
  }

  noteShown(frame: ChunkedFrame): void {
    if (frame === this.#lastFrame) return;
    this.#lastFrame = frame;
    this.#framesShown++;
    for (const [id, askedAt] of this.#asked) {
      if (this.#framesShown - askedAt <= FRAMES_REMEMBERED) continue;
      this.#asked.delete(id);
      this.hints.delete(id);
      this.#search = undefined;
    }
  }

  lacks(frame: ChunkedFrame): boolean {
    return [...this.#asked.keys()].some((id) => !this.#isKnown(frame, id, this.#measures));
  }

  async fill({ frame, recipe }: FramePlan): Promise<void> {
    if (!this.lacks(frame)) return;
    const [{ createBallFinder }, { idColumn }] = await Promise.all([
      import('../../query/find-balls.ts'),
      import('../../data/id-finder.ts'),
    ]);
    this.#search ??= {
      ids: [...this.#asked.keys()],
      find: createBallFinder(idColumn([...this.#asked.keys()])),
    };
    const { ids, find } = this.#search;
    const found: (TrackedBall | undefined)[] = await find(
      recipe.source,
      frame,
      ids.flatMap((id) => (this.hints.has(id) ? [this.hints.get(id) as Vector] : [])),
    );
    if (this.#measures && isPeriodic(frame.cell)) {
      const present = found.filter((ball) => ball !== undefined);
      const { placeWhole } = await import('../../chemistry/periodic/whole.ts');
      const groups = await placeWhole(
        { source: recipe.source, frame },
        present.map(({ index }) => [index]),
      );
      for (const [at, { molecules, places }] of groups.entries())
        present[at].whole = { molecule: molecules[0], position: mapAxes((axis) => places[axis]) };
      // Whole places hold only beside those that were found with them.
      this.#places.delete(frame);
    }
    for (const [row, id] of ids.entries()) this.remember(frame, id, found[row] ?? 'absent');
  }
}
