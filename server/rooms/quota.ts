import prettyBytes from 'pretty-bytes';
import { BallroomError } from '#shared/protocol/errors';
import { isEditor, type Role } from '#shared/room/document';
import type { Services } from './services.ts';

/** The refusal for an edit to a room whose blobs and log fill its quota. Only editors go on when the log takes half. */
export function quotaRefusal(
  { blobs, limits }: Services,
  room: string,
  logBytes: number,
  role: Role,
): BallroomError | undefined {
  const logSpace = Math.min(
    limits.roomBytes - blobs.lastSize(room),
    isEditor(role) ? Infinity : limits.roomBytes / 2,
  );
  if (logBytes < logSpace) return undefined;
  const limit = prettyBytes(limits.roomBytes);
  return new BallroomError(
    'too-large',
    `A room can store up to ${limit}, with its log of edits. Use a new room for more.`,
  );
}
