import { dequal } from 'dequal/lite';
import { errorFrom } from '../protocol/errors.ts';
import { type CommittedEdit, EDIT_WINDOW, type EditMessage, type Welcome } from '../protocol/messages.ts';
import { applyChanges } from '../room/apply.ts';
import { reuseEqual } from '../room/differences.ts';
import { createDocument, type RoomDocument } from '../room/document.ts';
import { effectiveChanges, type Operation, type Transition } from '../room/revert.ts';

const NO_DOCUMENT = createDocument('');

export interface PendingEdit {
  operation: Operation;
  /** What the server must have before the edit is sent. */
  blobs: Uint8Array[];
  wasSent?: boolean;
  /** Told what the edit really did, unless that happened while this client was away. */
  stored(effect?: Transition): void;
  refused(error: Error): void;
}

/** The confirmed document, and this client's edits that are not in it yet. */
export class Replica {
  /** The confirmed document with the pending edits on top. */
  document = NO_DOCUMENT;
  #confirmed = this.document;
  #viewer = '';
  #seq = 0;
  #pending: PendingEdit[] = [];
  /** The pending edits are numbered from the one after this. */
  #settled = 0;
  #sent = 0;

  get pendingCount(): number {
    return this.#pending.length;
  }

  get sentCount(): number {
    return this.#sent;
  }

  /** What the server needs to find rejections that this client missed. */
  get since(): number | null {
    return this.#settled + this.#sent > 0 || this.#pending.length > 0 ? this.#seq : null;
  }

  add(edit: PendingEdit): void {
    this.#pending.push(edit);
    this.document = this.#apply(this.document, edit);
  }

  /** The first edit that cannot be sent yet, nor any after it. */
  get waitingForBlobs(): PendingEdit | undefined {
    return this.#pending.find(({ blobs }) => blobs.length > 0);
  }

  /** The edits to send now. */
  takeUnsent(): EditMessage[] {
    const sendable = this.#pending.slice(this.#sent, EDIT_WINDOW);
    const waiting = sendable.findIndex(({ blobs }) => blobs.length > 0);
    return sendable.slice(0, waiting < 0 ? undefined : waiting).map((edit) => {
      edit.wasSent = true;
      return { type: 'edit', n: this.#settled + ++this.#sent, ...edit.operation };
    });
  }

  /** Makes every pending edit unsent again. */
  rewind(): void {
    this.#sent = 0;
  }

  welcome({ viewer, document, seq, n, rejections }: Welcome): void {
    const first = this.#settled + 1;
    // After a restore from backup the server's count can be the lower one, and the numbering goes on from there.
    const settled = this.#pending.splice(0, Math.max(0, n - this.#settled));
    this.#viewer = viewer;
    this.#confirmed = document;
    this.#seq = seq;
    this.#settled = n;
    this.#sent = 0;
    this.#replay();
    for (const [index, edit] of settled.entries()) {
      const rejection = rejections.find((missed) => missed.n === first + index);
      if (rejection) edit.refused(errorFrom(rejection));
      else edit.stored();
    }
  }

  commit(seq: number, edits: readonly CommittedEdit[]): void {
    let asShown = true;
    for (const { changes, n, rejection } of edits) {
      const before = this.#confirmed;
      const own = n === this.#settled + 1 ? this.#pending.shift() : undefined;
      this.#confirmed = applyChanges(before, changes);
      asShown &&= dequal(own?.operation.changes, changes) && !own?.operation.held;
      if (!own) continue;
      this.#settled++;
      this.#sent = Math.max(0, this.#sent - 1);
      if (rejection) own.refused(errorFrom(rejection));
      else own.stored({ before, after: this.#confirmed });
    }
    this.#seq = seq;
    if (!asShown) this.#replay();
  }

  /** Takes an edit out of the queue, unless the server may have it already. */
  withdraw(edit: PendingEdit): boolean {
    if (edit.wasSent || !this.#pending.includes(edit)) return false;
    this.#pending = this.#pending.filter((other) => other !== edit);
    this.#replay();
    return true;
  }

  /** Gives up on the pending edits. */
  abandon(error: Error): void {
    for (const edit of this.#pending.splice(0)) edit.refused(error);
    this.#replay();
  }

  #apply(document: RoomDocument, { operation }: PendingEdit): RoomDocument {
    return applyChanges(document, effectiveChanges(document, operation, this.#viewer));
  }

  #replay(): void {
    const replayed = this.#pending.reduce((document, edit) => this.#apply(document, edit), this.#confirmed);
    this.document = reuseEqual(this.document, replayed);
    if (this.#pending.length === 0) this.#confirmed = this.document;
  }
}
