import * as v from 'valibot';
import { BallroomError, parseInput } from '#shared/protocol/errors';
import type { EditMessage } from '#shared/protocol/messages';
import { releasedBlobs } from '#shared/room/blob-references';
import type { RoomDocument } from '#shared/room/document';
import type { Operation } from '#shared/room/revert';
import { changesSchema } from '#shared/room/schemas';
import type { Entry, Generations } from '../store/room-log.ts';
import { decide, type Editor } from './decide.ts';
import type { RoomState } from './state.ts';

export interface Sender extends Editor {
  client: string;
  /** Of the link that they came in by. */
  generation: number;
}

/** An edit that waits for its turn. */
export interface Proposal {
  /** Null for the server's own. */
  sender: Sender | null;
  n: number;
  /** Throws a rejection. */
  operation(document: RoomDocument): Operation;
  /** Called once: with the reason why it is not stored, or with nothing. A client learns of its rejection otherwise. */
  settle(failure?: Error): void;
}

export interface Applied {
  entry: Entry;
  before: RoomDocument;
  after: RoomDocument;
}

export interface Batch {
  state: RoomState;
  applied: Applied[];
  failures: Map<Proposal, Error>;
}

const operationSchema = v.object({ changes: changesSchema, held: v.optional(changesSchema) });

export function parseOperation(input: Pick<EditMessage, 'changes' | 'held'>): Operation {
  return parseInput(operationSchema, input, 'edit');
}

/** Gives each proposal its place in the log. `numbers` holds each client's last `n`, and is kept up. */
export function orderProposals(
  start: RoomState,
  proposals: readonly Proposal[],
  room: { numbers: Map<string, number>; generations: Generations; documentBytes: number; now: number },
): Batch {
  const batch: Batch = { state: start, applied: [], failures: new Map() };
  for (const proposal of proposals) {
    const { sender, n } = proposal;
    if (sender) {
      const last = room.numbers.get(sender.client) ?? 0;
      if (n <= last || sender.generation !== room.generations[sender.role]) continue;
      if (n > last + 1) {
        batch.failures.set(
          proposal,
          new BallroomError('out-of-order', `Expected edit ${last + 1}, and got ${n}.`),
        );
        continue;
      }
      room.numbers.set(sender.client, n);
    }
    const { state } = batch;
    const place = { seq: state.seq + 1, client: sender?.client ?? null, n, at: room.now };
    let entry: Entry;
    try {
      const step = decide(state, proposal.operation(state.document), sender, room.documentBytes);
      if (!sender && step.changes.length === 0) continue;
      const released = releasedBlobs(state.document, step.state.document);
      entry = { ...place, changes: step.changes, rejection: null, released };
      batch.state = step.state;
    } catch (error) {
      if (!sender || !(error instanceof BallroomError)) {
        if (sender) throw error;
        batch.failures.set(proposal, error as Error);
        continue;
      }
      entry = { ...place, changes: [], rejection: error.toJSON(), released: [] };
      batch.state = { ...state, seq: place.seq };
    }
    batch.applied.push({ entry, before: state.document, after: batch.state.document });
  }
  return batch;
}
