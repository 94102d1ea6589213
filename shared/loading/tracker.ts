import type { ChunkedFrame } from '../data/dataset.ts';
import type { BallId } from '../data/frame.ts';
import { idColumn } from '../data/id-finder.ts';
import type { FoundBall } from '../query/describe.ts';
import { type BallFinder, createBallFinder } from '../query/find-balls.ts';
import type { FramePlan } from './plan.ts';

/** A ball that nobody has asked after for this many frames is let go. */
const FRAMES_REMEMBERED = 60;

/**
 * Knows where the balls are that notes and measurements hang on. It looks them up in each frame before that
 * shows, so they never blink or lag during playback.
 */
export class Tracker {
  /** When each id was last asked after, on the count of frames shown. */
  readonly #asked = new Map<BallId, number>();
  readonly #places = new WeakMap<ChunkedFrame, Map<BallId, FoundBall | 'absent'>>();
  #search: { ids: BallId[]; find: BallFinder } | undefined;
  #lastFrame: ChunkedFrame | undefined;
  #framesShown = 0;

  /** Undefined until `fill` has run for this frame. */
  place(frame: ChunkedFrame, id: BallId): FoundBall | 'absent' | undefined {
    if (!this.#asked.has(id)) this.#search = undefined;
    this.#asked.set(id, this.#framesShown);
    return this.#places.get(frame)?.get(id);
  }

  remember(frame: ChunkedFrame, id: BallId, place: FoundBall | 'absent'): void {
    this.#places.set(frame, (this.#places.get(frame) ?? new Map()).set(id, place));
  }

  noteShown(frame: ChunkedFrame): void {
    if (frame === this.#lastFrame) return;
    this.#lastFrame = frame;
    this.#framesShown++;
    for (const [id, askedAt] of this.#asked) {
      if (this.#framesShown - askedAt <= FRAMES_REMEMBERED) continue;
      this.#asked.delete(id);
      this.#search = undefined;
    }
  }

  lacks(frame: ChunkedFrame): boolean {
    const places = this.#places.get(frame);
    return [...this.#asked.keys()].some((id) => !places?.has(id));
  }

  async fill({ frame, recipe }: FramePlan): Promise<void> {
    if (!this.lacks(frame)) return;
    this.#search ??= {
      ids: [...this.#asked.keys()],
      find: createBallFinder(idColumn([...this.#asked.keys()])),
    };
    const { ids, find } = this.#search;
    const found = await find(recipe.source, frame);
    for (const [row, id] of ids.entries()) this.remember(frame, id, found[row] ?? 'absent');
  }
}
