import { dequal } from 'dequal/lite';
import type { Change, RoomDocument } from './document.ts';
import { effectiveChanges, type Operation } from './revert.ts';

const MOST_STEPS = 200;
/** Half of the time for which the server keeps the blobs of a deleted layer. */
const REACH = 12 * 3_600_000;

export type Direction = 'undo' | 'redo';

/** One action of one person, as what it takes to reverse it. */
export interface HistoryStep {
  /** The edit of the room that this person sent. */
  operation?: Operation;
  /** Takes back its edit of the room. It has no changes if the step was private. */
  inverse: Operation;
  /** What it did to the person's private changes. */
  added: readonly Change[];
  removed: readonly Change[];
  at: number;
}

/** A person's own steps, shared and private alike, oldest first. */
export type History = Readonly<Record<Direction, readonly HistoryStep[]>>;

export const NO_HISTORY: History = { undo: [], redo: [] };

function isEmpty({ inverse, added, removed }: HistoryStep): boolean {
  return added.length + removed.length + inverse.changes.length === 0;
}

/** A new action ends the way forward. One that changed nothing is no step. */
export function withAction(history: History, step: HistoryStep): History {
  return isEmpty(step) ? history : { undo: [...history.undo, step].slice(-MOST_STEPS), redo: [] };
}

/** The history once its last step has been taken back, by the step `reversal` if that was still possible. */
export function afterReversal(history: History, direction: Direction, reversal?: HistoryStep): History {
  const other = direction === 'undo' ? 'redo' : 'undo';
  return {
    ...history,
    [direction]: history[direction].slice(0, -1),
    [other]: reversal ? [...history[other], reversal] : history[other],
  };
}

export function withoutStep({ undo, redo }: History, step: HistoryStep): History {
  return { undo: undo.filter((kept) => kept !== step), redo: redo.filter((kept) => kept !== step) };
}

/** Every change that undo or redo could make. */
export function changesIn({ undo, redo }: History): Change[] {
  return [...undo, ...redo].flatMap(({ inverse, removed }) => [...inverse.changes, ...removed]);
}

export interface Reversal {
  /** Null for a step that was private. */
  operation: Operation | null;
  privateChanges: readonly Change[];
  /** Whether some of the step stays, because it has been changed since. */
  partial: boolean;
}

export interface Circumstances {
  document: RoomDocument;
  privateChanges: readonly Change[];
  viewer: string;
  now: number;
}

/** How to take a step back, or null when nothing of it is left to take. */
export function reversalOf(step: HistoryStep, circumstances: Circumstances): Reversal | null {
  const { document, privateChanges, viewer, now } = circumstances;
  if (now - step.at > REACH) return null;
  const kept = privateChanges.filter((change) => !step.added.includes(change));
  const restored = [...kept, ...step.removed];
  const operation = step.inverse;
  if (operation.changes.length === 0) {
    const standing = privateChanges.length - kept.length;
    if (isEmpty(step) || (standing === 0 && step.added.length > 0)) return null;
    return { operation: null, privateChanges: restored, partial: standing < step.added.length };
  }
  const effective = effectiveChanges(document, operation, viewer);
  if (effective.length === 0) return null;
  return { operation, privateChanges: restored, partial: !dequal(effective, operation.changes) };
}
