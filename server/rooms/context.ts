import type { Jobs } from '../jobs/jobs.ts';
import type { Rooms } from './rooms.ts';
import type { Services } from './services.ts';

/** A running server, as its routes see it. */
export interface ServerContext extends Services {
  rooms: Rooms;
  jobs: Jobs;
  dataDirectory: string;
  /** An address that other people can reach, where there is one. */
  publicBase: string | null;
  /** Whether settings of the whole process are the server's to change. */
  ownsProcess: boolean;
  /** Aborts when the server starts to close. */
  closing: AbortSignal;
  /** Runs a task when the server closes, while edits and blobs can still be stored. */
  onClose(task: () => void | Promise<void>): void;
}
