import * as v from 'valibot';
import { BallroomError, type Problem, parseInput } from '#shared/protocol/errors';
import { EDIT_WINDOW, type EditMessage } from '#shared/protocol/messages';
import { releasedBlobs } from '#shared/room/blob-references';
import { type Change, isEditor, type Role, type RoomDocument } from '#shared/room/document';
import type { Operation } from '#shared/room/revert';
import { changesSchema } from '#shared/room/schemas';
import type { Entry, Generations, Receipt } from '../store/room-log.ts';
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
  /** Of one that the server makes on someone's behalf: whose rights it has. */
  editor?: Editor;
  n: number;
  /** Throws a rejection. */
  operation(document: RoomDocument): Operation;
  /** Called once: with the reason why it is not stored, or with nothing. A client learns of its rejection otherwise. */
  settle(failure?: Error): void;
}

/** What became of an edit. One that was rejected, or did nothing, has no changes and is not in the log. */
export interface Applied {
  client: string | null;
  n: number;
  changes: Change[];
  rejection?: Problem;
  before: RoomDocument;
  after: RoomDocument;
}

export interface Batch {
  state: RoomState;
  applied: Applied[];
  entries: Entry[];
  receipts: Map<string, Receipt>;
  failures: Map<Proposal, Error>;
  /** How many of the proposals, from the first, have had their turn. */
  taken: number;
}

/** The room as its locked row and its limits have it. */
export interface Conditions {
  receipts: ReadonlyMap<string, Receipt>;
  generations: Generations;
  documentBytes: number;
  /** Gives the reason why this role may add nothing to the log, if there is one. */
  quota(role: Role): BallroomError | undefined;
  now: number;
}

/** Milliseconds after which the rest of a batch waits, so that edits to a large document hold up no other room. */
const BATCH_TIME = 20;

const operationSchema = v.object({
  changes: changesSchema,
  held: v.optional(changesSchema),
  seen: v.optional(changesSchema),
});

export function parseOperation(input: Pick<EditMessage, 'changes' | 'held' | 'seen'>): Operation {
  return parseInput(operationSchema, input, 'edit');
}

/** Throws its rejection. In a full room, only removals and the end of a presentation go ahead. */
function decideWithin(
  room: Conditions,
  state: RoomState,
  { sender, editor = sender ?? undefined, operation }: Proposal,
): ReturnType<typeof decide> {
  const step = decide(state, operation(state.document), editor ?? null, room.documentBytes);
  const freesSomething =
    step.state.bytes < state.bytes ||
    (state.document.settings.presenter && !step.state.document.settings.presenter);
  const refusal = step.changes.length > 0 && !freesSomething && room.quota(editor?.role ?? 'owner');
  if (refusal) throw refusal;
  return step;
}

function noteReceipt(batch: Batch, client: string, { n, rejection }: Applied): void {
  // A client has heard of every edit before its window.
  const rejections = (batch.receipts.get(client)?.rejections ?? []).filter((old) => old.n > n - EDIT_WINDOW);
  if (rejection) rejections.push({ ...rejection, n, seq: batch.state.seq });
  batch.receipts.set(client, { n, rejections });
}

/** Throws a failure that uses up no number. */
function take(batch: Batch, proposal: Proposal, room: Conditions): void {
  const { sender, n } = proposal;
  if (sender) {
    const last = batch.receipts.get(sender.client)?.n ?? 0;
    if (n <= last || sender.generation !== room.generations[sender.role]) return;
    if (n > last + 1) throw new BallroomError('out-of-order', `Expected edit ${last + 1}, and got ${n}.`);
    // Even a receipt takes space, and a view or comment link can ask for any number of them.
    const refusal = !isEditor(sender.role) && room.quota(sender.role);
    if (refusal) throw refusal;
  }
  const before = batch.state.document;
  const applied: Applied = { client: sender?.client ?? null, n, changes: [], before, after: before };
  try {
    const { state, changes, differences } = decideWithin(room, batch.state, proposal);
    if (changes.length > 0) {
      const released = releasedBlobs(before, state.document, differences);
      batch.entries.push({ seq: state.seq, client: applied.client, n, at: room.now, changes, released });
      batch.state = state;
      Object.assign(applied, { changes, after: state.document });
    }
  } catch (error) {
    if (!sender || !(error instanceof BallroomError)) throw error;
    applied.rejection = error.toJSON();
  }
  if (sender) noteReceipt(batch, sender.client, applied);
  batch.applied.push(applied);
}

/** Decides proposals in turn, and gives each that changes the document its place in the log. */
export function orderProposals(state: RoomState, proposals: readonly Proposal[], room: Conditions): Batch {
  const receipts = new Map(room.receipts);
  const batch: Batch = { state, applied: [], entries: [], receipts, failures: new Map(), taken: 0 };
  const deadline = performance.now() + BATCH_TIME;
  do {
    const proposal = proposals[batch.taken++];
    try {
      take(batch, proposal, room);
    } catch (error) {
      batch.failures.set(proposal, error as Error);
    }
  } while (batch.taken < proposals.length && performance.now() < deadline);
  return batch;
}
