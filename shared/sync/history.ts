import type { RoomDocument } from '../room/document.ts';
import { effectiveChanges, type Operation } from '../room/revert.ts';

const MOST_STEPS = 200;
/** Half of the time for which the server keeps the blobs of a deleted layer. */
const REACH = 12 * 3_600_000;

export interface Step {
  inverse: Operation;
  at: number;
}

/** One direction of a person's own undo history. */
export class History {
  #steps: Step[] = [];

  get hasSteps(): boolean {
    return this.#steps.length > 0;
  }

  push(step: Step): void {
    if (step.inverse.changes.length === 0) return;
    if (this.#steps.push(step) > MOST_STEPS) this.#steps.shift();
  }

  /** Takes the newest step that would still change something, and drops those that others have overtaken. */
  take(document: RoomDocument, viewer: string, now: number): Operation | undefined {
    for (let step = this.#steps.pop(); step; step = this.#steps.pop()) {
      if (now - step.at < REACH && effectiveChanges(document, step.inverse, viewer).length > 0)
        return step.inverse;
    }
    return undefined;
  }

  forget(step: Step): void {
    this.#steps = this.#steps.filter((kept) => kept !== step);
  }

  clear(): void {
    this.#steps = [];
  }
}
