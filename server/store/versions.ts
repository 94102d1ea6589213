import { BallroomError } from '#shared/protocol/errors';
import { DOCUMENT_VERSION } from '#shared/room/migrations';

/** Reads a snapshot, a log entry or an exported room through its migrations. One from a newer version is refused. */
export function upgrade<Stored>(
  version: number,
  stored: Stored,
  migrate: (version: number, stored: Stored) => Stored,
): Stored {
  if (version > DOCUMENT_VERSION) {
    const message = `The room has format ${version}, and this Ballroom reads up to ${DOCUMENT_VERSION}. Upgrade Ballroom.`;
    throw new BallroomError('newer-data', message);
  }
  try {
    return migrate(version, stored);
  } catch (cause) {
    const message = `The room cannot be brought up from format ${version}, and has been left as it is.`;
    throw new BallroomError('corrupt', message, { cause });
  }
}
