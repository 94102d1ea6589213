import type { Settings } from './records.ts';

type Presenter = Settings['presenter'];

/** Whom a viewer follows once the room's presenter has changed from `before` to `after`. */
export function followingAfterCall(
  { id, following }: { id: string; following: string | null },
  before: Presenter,
  after: Presenter,
): string | null {
  if (!after) return following === before?.viewer ? null : following;
  if (after.viewer === before?.viewer && after.calledAt === before.calledAt) return following;
  return after.viewer === id ? null : after.viewer;
}
