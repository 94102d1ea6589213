import type { RoomDocument } from '../room/document.ts';
import type { ImportNotice, Notice } from './notices.ts';

/** The running imports whose layers are not in the document yet. */
export function arrivingLayers(notices: readonly Notice[], { layers }: RoomDocument): ImportNotice[] {
  return notices.flatMap((notice) =>
    notice.kind !== 'import' || notice.error || notice.layer in layers ? [] : notice,
  );
}
