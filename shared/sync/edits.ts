import { backoff } from '../async/backoff.ts';
import { defer } from '../async/deferred.ts';
import { BallroomError, parseInput } from '../protocol/errors.ts';
import { type EditMessage, MESSAGE_BYTES } from '../protocol/messages.ts';
import type { Change } from '../room/document.ts';
import { inverseOf, type Operation } from '../room/revert.ts';
import { changesSchema } from '../room/schemas.ts';
import { History, type Step } from './history.ts';
import { Replica } from './replica.ts';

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
  const { changes, held } = JSON.parse(text);
  return { changes: parseInput(changesSchema, changes, 'edit'), held };
}

/** Takes this client's edits to the server, in order and until each is answered, and keeps their undo. */
export class Edits {
  readonly replica = new Replica();
  readonly undos = new History();
  readonly redos = new History();
  readonly #send: (message: EditMessage) => void;
  #open = false;
  #failures = 0;
  #retry: ReturnType<typeof setTimeout> | undefined;

  constructor(send: (message: EditMessage) => void) {
    this.#send = send;
  }

  get status(): 'saved' | 'saving' | 'unsaved' {
    if (this.replica.pendingCount === 0) return 'saved';
    return this.#failures > 0 ? 'unsaved' : 'saving';
  }

  edit(changes: Change[], undoable: boolean): Promise<void> {
    const stored = this.#submit({ changes }, undoable ? this.undos : undefined);
    if (undoable) this.redos.clear();
    return stored;
  }

  adoptLayer(id: string): void {
    const key = { collection: 'layers', id } as const;
    const held: Change[] = [{ type: 'put', ...key, value: this.replica.document.layers[id] }];
    this.undos.push({ inverse: { changes: [{ type: 'remove', ...key }], held }, at: Date.now() });
    this.redos.clear();
  }

  revert(direction: 'undo' | 'redo', viewer: string): Promise<void> {
    const [from, to] = direction === 'undo' ? [this.undos, this.redos] : [this.redos, this.undos];
    const operation = from.take(this.replica.document, viewer, Date.now());
    return operation ? this.#submit(operation, to) : Promise.resolve();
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
    this.#retry = undefined;
  }

  /** The server could not store an edit for now. Says whether that is news. */
  sendAgainLater(): boolean {
    if (this.#retry !== undefined) return false;
    this.#open = false;
    this.#retry = setTimeout(() => {
      this.#retry = undefined;
      this.replica.rewind();
      this.resume();
    }, backoff(this.#failures));
    return this.#failures++ === 0;
  }

  #submit(operation: Operation, history: History | undefined): Promise<void> {
    const outcome = defer();
    const before = this.replica.document;
    const step: Step = { inverse: { changes: [] }, at: Date.now() };
    this.replica.add({
      operation: checked(operation),
      stored: (effect) => {
        // Someone else's edit may have come first, and undo must bring back their value.
        if (history && effect) step.inverse = inverseOf(effect.before, effect.after);
        outcome.resolve();
      },
      refused: (error) => {
        history?.forget(step);
        outcome.reject(error);
      },
    });
    if (history) step.inverse = inverseOf(before, this.replica.document);
    history?.push(step);
    this.#flush();
    return outcome.promise;
  }

  #flush(): void {
    if (this.#open) for (const message of this.replica.takeUnsent()) this.#send(message);
  }
}
