import type { QueryScope } from '../query/evaluate.ts';
import { makesCopies, movesBalls, type Periodicity } from '../style/periodicity.ts';
import type { Arrangement, Copies } from './periodic/placement.ts';

/** Data that lies as its file has it, and is drawn once, does without the code behind these two. */
export async function arrange(
  scope: QueryScope,
  frameIndex: number,
  wanted: Periodicity,
): Promise<Arrangement> {
  if (!movesBalls(wanted) || scope.frame.count === 0) return scope.frame;
  return (await import('./periodic/arrange-frame.ts')).arrangeFrame(scope, frameIndex, wanted);
}

export async function planCopies(
  scope: QueryScope,
  arranged: Arrangement,
  wanted: Periodicity,
  bonded: boolean,
): Promise<Copies | undefined> {
  if (!makesCopies(wanted) || scope.frame.count === 0) return undefined;
  return (await import('./periodic/copies.ts')).listCopies(scope, arranged, wanted, bonded);
}
