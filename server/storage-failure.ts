import { BallroomError } from '#shared/protocol/errors';

/** From the file system, SQLite and Postgres. SQLite reports a quota as a failed write. */
const FULL_CODES = ['ENOSPC', 'EDQUOT', 'EFBIG', 'SQLITE_FULL', 'SQLITE_IOERR_WRITE', '53100'];

export function isDiskFull(cause: unknown): boolean {
  return FULL_CODES.includes((cause as { code?: string }).code ?? '');
}

/** What to tell a client when storage fails. The cause, which may name paths and hosts, is only for the log. */
export function storageFailure(cause: unknown): BallroomError {
  if (cause instanceof BallroomError) return cause;
  if (isDiskFull(cause)) {
    const message = "The server's disk is full. Nothing more can be saved until space is freed there.";
    return new BallroomError('storage-full', message, { cause });
  }
  return new BallroomError('unavailable', 'The server cannot reach its storage just now.', { cause });
}

export function failed(cause: unknown): never {
  throw storageFailure(cause);
}
