import { BallroomError } from '#shared/protocol/errors';
import { BEAT_INTERVAL, SILENCE } from '#shared/protocol/messages';

const HOUR = 3_600_000;

/** Sizes are in bytes and times in milliseconds. None is by address, since a whole class shares one. */
export const DEFAULT_LIMITS = {
  /** Sockets on one node. */
  connections: 20_000,
  /** What one socket may send a second, on average: a message costs 1, and 1 more for every 4 kB. */
  messageRate: 1000,
  /** A room's document, as JSON. Answers have half as much again. */
  documentBytes: 8 * 2 ** 20,
  /** One uploaded blob. */
  blobBytes: 128 * 2 ** 20,
  /** One room's blobs at rest, and its log. */
  roomBytes: 200e9,
  /** The recent frames of all the live layers that one node is pushed. */
  liveBytes: 2 ** 30,
  /** The temporary files that one room's HTML exports may hold together. One export alone may hold more. */
  exportBytes: 2 ** 30,
  /** What may wait to be sent to one socket before it is dropped. */
  backlogBytes: 32 * 2 ** 20,
  /** What may wait for all slow clients of a node together. */
  nodeBacklogBytes: 256 * 2 ** 20,
  beatInterval: BEAT_INTERVAL,
  /** How long a socket may leave a beat unanswered, or take to say hello. */
  silence: SILENCE,
  /** How long a presenter may be away, as on a reload, and go on presenting. */
  presenterGrace: 15_000,
  /** How long an export or a picture waits for a file that is being read. Proxies commonly allow a minute. */
  importWait: 45_000,
  /** How long an unused room stays in memory. */
  idleTime: 30_000,
  /** How long a blob is kept once nothing names it. Undo reaches back half as far. */
  blobGrace: 24 * HOUR,
  /** How long the log keeps an edit that a snapshot holds. */
  logRetention: 30 * 24 * HOUR,
  /** How often a node of a cluster polls each open room, and republishes its viewers. */
  relayInterval: 2000,
  /** When set, every camera is on show and is sent at this interval, whatever the room's size. */
  motionInterval: null as number | null,
};

export type Limits = typeof DEFAULT_LIMITS;

export function serverFull({ connections }: Limits): BallroomError {
  return new BallroomError('server-full', `The server is full, with ${connections} connections.`);
}
