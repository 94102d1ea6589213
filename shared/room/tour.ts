import type { RoomDocument } from './document.ts';
import type { SavedView } from './records.ts';

/** The saved views, in the order in which the tour shows them. */
export function tourOf(views: RoomDocument['views']): (SavedView & { id: string })[] {
  return Object.entries(views)
    .map(([id, view]) => ({ ...view, id }))
    .sort((a, b) => a.order - b.order || (a.id < b.id ? -1 : 1));
}

/** Milliseconds: long enough to take in the picture and to read the caption at 200 words a minute. */
export function dwellOf({ caption }: SavedView): number {
  return 4000 + 50 * caption.length;
}
