import { backoff } from '../async/backoff.ts';
import { isPassing } from '../async/retry.ts';
import { BallroomError, parseInput } from '../protocol/errors.ts';
import { type EditMessage, MESSAGE_BYTES } from '../protocol/messages.ts';
import type { Operation, Transition } from '../room/revert.ts';
import { changesSchema } from '../room/schemas.ts';
import { type PendingEdit, Replica } from './replica.ts';

/** Leaves room for the message around the changes. */
const OPERATION_BYTES = MESSAGE_BYTES - 100;

/** The operation as the server will read it, so that both apply the same thing. */
function checked(operation: Operation): Operation {
  const text = JSON.stringify(operation);
  if (new TextEncoder().encode(text).length > OPERATION_BYTES) {
    throw new BallroomError(
      'too-large',
      `An edit can take up to ${MESSAGE_BYTES / 2 ** 20} MiB. Split this one.`,
    );
  }
  const { changes, ...rest } = JSON.parse(text);
  return { changes: parseInput(changesSchema, changes, 'edit'), ...rest };
}

interface Carrier {
  send(message: EditMessage): void;
  postBlob(bytes: Uint8Array, signal: AbortSignal): Promise<unknown>;
  /** The document or the status may have changed, with `news` if the server has begun to fail. */
  changed(news?: BallroomError): void;
}

/** Takes this client's edits to the server, in order, each after its blobs, and until each is answered. */
export class Edits {
  readonly replica = new Replica();
  readonly #carrier: Carrier;
  readonly #submitted = new WeakMap<Operation, PendingEdit>();
  #open = false;
  #failures = 0;
  #retry: ReturnType<typeof setTimeout> | undefined;
  #upload: AbortController | undefined;

  constructor(carrier: Carrier) {
    this.#carrier = carrier;
  }

  get status(): 'saved' | 'saving' | 'unsaved' {
    if (this.replica.pendingCount === 0) return 'saved';
    return this.#failures > 0 ? 'unsaved' : 'saving';
  }

  get awaitsAnswer(): boolean {
    return this.#open && this.replica.sentCount > 0;
  }

  submit(operation: Operation, blobs: readonly Uint8Array[]): Promise<Transition | undefined> {
    return new Promise((stored, refused) => {
      const edit = { operation: checked(operation), blobs: [...blobs], stored, refused };
      this.#submitted.set(operation, edit);
      this.replica.add(edit);
      this.#flush();
    });
  }

  withdraw(operation: Operation): boolean {
    const edit = this.#submitted.get(operation);
    if (!edit || !this.replica.withdraw(edit)) return false;
    edit.stored();
    this.#flush();
    return true;
  }

  /** Call it on each welcome, and after each answer, which makes room for more. */
  resume(): void {
    if (this.replica.pendingCount === 0) this.#failures = 0;
    this.#open = this.#retry === undefined;
    this.#flush();
  }

  pause(): void {
    this.#open = false;
    clearTimeout(this.#retry);
    this.#upload?.abort();
    this.#retry = this.#upload = undefined;
  }

  /** The server could not store an edit or a blob for now. */
  sendAgainLater(error: BallroomError): void {
    if (this.#retry !== undefined) return;
    this.#open = false;
    this.#retry = setTimeout(() => {
      this.#retry = undefined;
      this.replica.rewind();
      this.resume();
    }, backoff(this.#failures));
    // The status says well enough that the server is out of reach.
    this.#carrier.changed(this.#failures++ === 0 && error.code !== 'unreachable' ? error : undefined);
  }

  #flush(): void {
    if (!this.#open) return;
    for (const message of this.replica.takeUnsent()) this.#carrier.send(message);
    const waiting = this.replica.waitingForBlobs;
    if (waiting && !this.#upload) void this.#sendBlobs(waiting);
  }

  async #sendBlobs(edit: PendingEdit): Promise<void> {
    this.#upload = new AbortController();
    const { signal } = this.#upload;
    const failure: BallroomError | undefined = await Promise.all(
      edit.blobs.map((bytes) => this.#carrier.postBlob(bytes, signal)),
    ).then(
      () => undefined,
      (error) => error,
    );
    if (signal.aborted) return;
    this.#upload = undefined;
    if (!failure) edit.blobs = [];
    else if (isPassing(failure) || ['storage-full', 'internal'].includes(failure.code))
      this.sendAgainLater(failure);
    else if (this.replica.withdraw(edit)) edit.refused(failure);
    this.#flush();
    this.#carrier.changed();
  }
}
