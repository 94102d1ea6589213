import type { Change } from './document.ts';
import type { Collection } from './records.ts';

/** What a comment link may write. */
const COMMENTS: readonly Collection[] = ['notes', 'replies', 'measurements'];

export function isComment(change: Change): boolean {
  return change.type !== 'settings' && COMMENTS.includes(change.collection);
}
