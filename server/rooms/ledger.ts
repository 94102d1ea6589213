import { setImmediate as nextTurn } from 'node:timers/promises';
import { dequal } from 'dequal/lite';
import { BallroomError } from '#shared/protocol/errors';
import type { Welcome } from '#shared/protocol/messages';
import { isEditor } from '#shared/room/document';
import { storageFailure } from '../storage-failure.ts';
import { type Entry, type Generations, logBytesOf, type RoomHead, type RoomLog } from '../store/room-log.ts';
import { type Applied, orderProposals, type Proposal } from './commit.ts';
import { quotaRefusal } from './quota.ts';
import type { Services } from './services.ts';
import { encodeState, type RoomState, replay } from './state.ts';

/** Keeps a statement under the databases' limits on parameters, and a turn short. */
const BATCH = 256;
/** A snapshot is taken once the log since the last is this long, and longer than the document. */
const SNAPSHOT_BYTES = 8192;

export type Progress = Pick<Welcome, 'n' | 'rejections'>;

/** Someone who waits for this node to be up to date. */
export interface Visit {
  /** A client that comes back, and needs to know what became of its edits. */
  returning?: { client: string; since: number };
  /** Called while the state is exactly the one that `progress` belongs to. */
  admit(progress: Progress): void;
  fail(error: BallroomError): void;
}

export interface LedgerListener {
  /** `own` is the part that this node wrote. */
  advanced(applied: Applied[], own: Applied[]): void;
  linksChanged(): void;
  /** The room is deleted, or its log is not the one that this node has followed. */
  lost(error: BallroomError): void;
}

/** The room once this node has caught up, and the edits that took it there. */
interface Update {
  state: RoomState;
  generations: Generations;
  applied: Applied[];
}

export function noRoom(): BallroomError {
  return new BallroomError('no-room', 'There is no such room. It may have been deleted.');
}

function logBytes(entries: readonly Entry[]): number {
  return logBytesOf(entries.map(({ changes }) => changes));
}

/** One room's log as this node follows it. Memory changes only after the database has. */
export class Ledger {
  state: RoomState;
  generations: Generations;
  readonly #room: string;
  readonly #services: Services;
  readonly #listener: LedgerListener;
  readonly #proposals: Proposal[] = [];
  /** The edits of view links, which wait for all others, since there can be any number of them. */
  readonly #answers: Proposal[] = [];
  readonly #visits: Visit[] = [];
  #sinceSnapshot: number;
  #working: Promise<void> | undefined;

  constructor(
    room: string,
    loaded: { state: RoomState; replayed: Entry[]; generations: Generations },
    services: Services,
    listener: LedgerListener,
  ) {
    this.state = loaded.state;
    this.generations = loaded.generations;
    this.#sinceSnapshot = logBytes(loaded.replayed);
    this.#room = room;
    this.#services = services;
    this.#listener = listener;
  }

  get isBusy(): boolean {
    return this.#working !== undefined;
  }

  propose(proposal: Proposal): void {
    this.#queueFor(proposal).push(proposal);
    this.#working ??= this.#work();
  }

  /** Edits as the server, and resolves once that is stored. */
  commit(operation: Proposal['operation'], editor?: Proposal['editor']): Promise<void> {
    return new Promise((resolve, reject) =>
      this.propose({
        sender: null,
        editor,
        n: 0,
        operation,
        settle: (failure) => (failure ? reject(failure) : resolve()),
      }),
    );
  }

  visit(visit: Visit): void {
    this.#visits.push(visit);
    this.#working ??= this.#work();
  }

  /** Resolves once this node has all that was committed before the call. */
  refresh(): Promise<void> {
    return new Promise((resolve, fail) => this.visit({ admit: () => resolve(), fail }));
  }

  /** Resolves when nothing waits any more. */
  async drain(): Promise<void> {
    await this.#working;
  }

  #queueFor({ sender }: Proposal): Proposal[] {
    return sender && !isEditor(sender.role) ? this.#answers : this.#proposals;
  }

  async #work(): Promise<void> {
    while (this.#proposals.length + this.#answers.length + this.#visits.length > 0) {
      // What arrives in the same turn of the event loop shares a transaction.
      await nextTurn();
      const proposals = this.#proposals.splice(0, BATCH);
      proposals.push(...this.#answers.splice(0, BATCH - proposals.length));
      if (proposals.length > 0) {
        await this.#commit(proposals).catch((cause) => {
          const error = this.#failure(cause);
          for (const proposal of proposals) proposal.settle(error);
        });
      }
      const visits = this.#visits.splice(0, BATCH);
      if (visits.length > 0) {
        await this.#admit(visits).catch((cause) => {
          const error = this.#failure(cause);
          for (const visit of visits) visit.fail(error);
        });
      }
    }
    this.#working = undefined;
  }

  async #commit(proposals: Proposal[]): Promise<void> {
    const { store, limits, counters } = this.#services;
    const clients = new Set(proposals.flatMap(({ sender }) => sender?.client ?? []));
    const { missed, batch, sinceSnapshot } = await store.transact(this.#room, async (log, head) => {
      const missed = await this.#catchUp(log, head);
      const receipts = await log.receipts([...clients]);
      const batch = orderProposals(missed.state, proposals, {
        receipts,
        generations: missed.generations,
        documentBytes: limits.documentBytes,
        quota: (role) => quotaRefusal(this.#services, this.#room, head?.logBytes ?? 0, role),
        now: Date.now(),
      });
      const { state, entries } = batch;
      if (entries.length > 0) await log.append(entries, state.document.settings.name);
      await log.saveReceipts(batch.receipts, receipts);
      const sinceSnapshot = this.#sinceSnapshot + logBytes(entries);
      if (sinceSnapshot < Math.max(SNAPSHOT_BYTES, state.bytes)) return { missed, batch, sinceSnapshot };
      await log.saveSnapshot({ seq: state.seq, state: encodeState(state) });
      return { missed, batch, sinceSnapshot: 0 };
    });
    this.#sinceSnapshot = sinceSnapshot;
    counters.edits += batch.entries.length;
    counters.rejections += batch.applied.filter(({ rejection }) => rejection).length;
    const applied = [...missed.applied, ...batch.applied];
    this.#adopt({ ...missed, state: batch.state, applied }, batch.entries.length > 0 ? batch.applied : []);
    for (const waiting of proposals.splice(batch.taken).reverse()) this.#queueFor(waiting).unshift(waiting);
    for (const proposal of proposals) proposal.settle(batch.failures.get(proposal));
  }

  async #admit(visits: Visit[]): Promise<void> {
    const { store } = this.#services;
    const returning = visits.flatMap((visit) => visit.returning ?? []);
    const progress = new Map<Visit['returning'], Progress>();
    const read = async (log: RoomLog, head: RoomHead | undefined): Promise<Update> => {
      const update = await this.#catchUp(log, head);
      const receipts = await log.receipts(returning.map(({ client }) => client));
      for (const visitor of returning) {
        const { n = 0, rejections = [] } = receipts.get(visitor.client) ?? {};
        const missed = rejections.flatMap(({ seq, ...rejection }) =>
          seq < visitor.since ? [] : [rejection],
        );
        progress.set(visitor, { n, rejections: missed });
      }
      return update;
    };
    // A returning client's last edit may be landing through another node. The lock keeps its number and the
    // document in step.
    const log = store.log(this.#room);
    this.#adopt(
      await (returning.length > 0 ? store.transact(this.#room, read) : read(log, await log.head())),
      [],
    );
    for (const visit of visits) visit.admit(progress.get(visit.returning) ?? { n: 0, rejections: [] });
  }

  async #catchUp(log: RoomLog, head: RoomHead | undefined): Promise<Update> {
    if (!head) throw noRoom();
    const update: Update = { state: this.state, generations: head.generations, applied: [] };
    for (const entry of head.seq > this.state.seq ? await log.entriesAfter(this.state.seq) : []) {
      const before = update.state.document;
      update.state = replay(update.state, entry);
      update.applied.push({ ...entry, before, after: update.state.document });
    }
    if (head.seq < this.state.seq || head.seq > update.state.seq) {
      throw new BallroomError('corrupt', "The room's log has changed under this server.");
    }
    return update;
  }

  #adopt({ state, generations, applied }: Update, own: Applied[]): void {
    const replaced = !dequal(generations, this.generations);
    this.state = state;
    this.generations = generations;
    // Holders of a replaced link go first, and so hear nothing that came after.
    if (replaced) this.#listener.linksChanged();
    if (applied.length > 0) this.#listener.advanced(applied, own);
  }

  #failure(cause: unknown): BallroomError {
    const error = storageFailure(cause);
    if (error.code !== 'no-room') {
      this.#services.counters.storageFailures++;
      this.#services.log.error({ room: this.#room, err: cause }, 'storage failed');
    }
    if (error.code === 'no-room' || error.code === 'corrupt') this.#listener.lost(error);
    return error;
  }
}
