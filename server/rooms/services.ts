import type { Logger } from 'pino';
import type { Blobs } from '../blobs/blobs.ts';
import type { Bus } from '../bus/bus.ts';
import type { Store } from '../store/store.ts';
import type { Backlog } from './backlog.ts';
import type { Limits } from './limits.ts';

/** Plain numbers, which cost nothing until metrics are asked for. */
export const NO_COUNTS = {
  connections: 0,
  eventStreams: 0,
  edits: 0,
  rejections: 0,
  storageFailures: 0,
  droppedSockets: 0,
  bytesSent: 0,
};

export type Counters = typeof NO_COUNTS;

/** Where a server keeps things. */
export interface Backends {
  store: Store;
  bus: Bus;
  blobs: Blobs;
}

/** What rooms are built on. */
export interface Services extends Backends {
  limits: Limits;
  log: Logger;
  counters: Counters;
  backlog: Backlog;
}
