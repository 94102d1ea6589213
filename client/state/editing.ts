import { batch, computed, effect, type ReadonlySignal, signal } from '@preact/signals';
import { isPassing } from '#shared/async/retry';
import type { Change } from '#shared/room/document';
import {
  afterReversal,
  changesIn,
  type Direction,
  type HistoryStep,
  NO_HISTORY,
  type Reversal,
  reversalOf,
  withAction,
  withoutStep,
} from '#shared/room/history';
import { listsSeenBy } from '#shared/room/merge-lists';
import { inverseOf, type Operation } from '#shared/room/revert';
import type { Style } from '#shared/style/style';
import type { RoomClient } from '#shared/sync/client';
import { type NamedBlob, OwnBlobs } from '#shared/sync/own-blobs';
import type { AudienceChoice, Recipients } from './audience.ts';
import { watchImports } from './imported-layers.ts';
import { dismiss, say } from './messages.ts';
import type { Mirror } from './mirror.ts';
import { concernsRoom, makeWayFor, overridesPicture, restylings } from './private-changes.ts';

export interface ChangeOptions {
  /** By default, whom the page's switch says. */
  audience?: Recipients;
  undoable?: boolean;
  /** The private changes that go, in the same step of undo. */
  replacing?(change: Change): boolean;
  /** Called if the room refuses the change, after the user has been told why. */
  onRefused?(): void;
}

/** This viewer's changes, for everyone or for themselves, with one undo history over both. */
export interface Editing {
  /** Shows at once, as one step of undo. */
  change(changes: Change[], options?: ChangeOptions): void;
  /** Shows changes while a drag lasts; null ends the preview. */
  preview(changes: Change[] | null): void;
  /** What this viewer's own drag shows. */
  previewed: ReadonlySignal<readonly Change[] | null>;
  /** Oldest first. */
  privateChanges: ReadonlySignal<readonly Change[]>;
  dropPrivate(matches: (change: Change) => boolean, options?: { undoable?: boolean }): void;
  /** Gives a blob's hash. The blob stays in the page until a change for everyone names it. */
  keepBlob(blob: NamedBlob): string;
  /** Waits out an outage. */
  readBlob(hash: string, signal?: AbortSignal): Promise<Uint8Array>;
  canUndo: ReadonlySignal<boolean>;
  canRedo: ReadonlySignal<boolean>;
  undo(): Promise<void>;
  redo(): Promise<void>;
  /** Tells of the last change, with a button that undoes it for as long as that is possible. */
  offerUndo(text: string): void;
  /** Makes this viewer's import a step of undo. `was` is the manifest that it replaced, if any. */
  adoptLayer(id: string, options?: { was?: string }): void;
}

type EditOutcome = 'stored' | 'overtaken' | 'refused';

const NO_OPERATION = { changes: [], held: [] };
const DONE = { undo: 'undone', redo: 'redone' };

export function createEditing(
  client: RoomClient,
  mirror: Mirror,
  choice: AudienceChoice,
  defaultsOf: (layer: string) => Style,
): Editing {
  const privateChanges = signal<readonly Change[]>([]);
  const previewed = signal<readonly Change[] | null>(null);
  const history = signal(NO_HISTORY);
  const blobs = new OwnBlobs();
  const whenImported = watchImports(client);

  /** Resolves to how much came of the operation. `undone` is the step that it takes back, if any. */
  function send(operation: Operation, step: HistoryStep, undone?: HistoryStep): Promise<EditOutcome> {
    const before = client.document;
    // An edit that has not left yet is dropped. Sent with its undo, it would overwrite what others did meanwhile.
    const isDropped = undone?.operation && client.withdraw(undone.operation);
    const stored = isDropped
      ? Promise.resolve(undefined)
      : client.submit(operation, blobs.neededBy(operation.changes, before));
    step.operation = operation;
    step.inverse = inverseOf({ before, after: client.document });
    return stored.then(
      (effect) => {
        // Someone else's edit may have come first, and undo must bring back their value.
        if (effect) step.inverse = inverseOf(effect);
        return effect && effect.before === effect.after ? 'overtaken' : 'stored';
      },
      () => {
        history.value = withoutStep(history.peek(), step);
        return 'refused';
      },
    );
  }

  /** Does one action, and gives the step that takes it back. */
  function act(
    operation: Operation | null,
    next: readonly Change[],
    undone?: HistoryStep,
  ): { step: HistoryStep; outcome: Promise<EditOutcome> } {
    const before = privateChanges.peek();
    const step: HistoryStep = {
      inverse: NO_OPERATION,
      added: next.filter((change) => !before.includes(change)),
      removed: before.filter((change) => !next.includes(change)),
      at: Date.now(),
    };
    const outcome = operation ? send(operation, step, undone) : Promise.resolve<EditOutcome>('stored');
    if (step.added.length + step.removed.length > 0) privateChanges.value = next;
    return { step, outcome };
  }

  function operationFor(changes: Change[]): Operation {
    const seen = listsSeenBy(changes, client.document, defaultsOf);
    return seen.length > 0 ? { changes, seen } : { changes };
  }

  function change(changes: Change[], options: ChangeOptions = {}): void {
    const { audience, undoable = true, replacing, onRefused } = options;
    const others = privateChanges.peek().filter((change) => !replacing?.(change));
    const kept = makeWayFor(others, changes);
    const left = changes.filter((change) => concernsRoom(change, client.document));
    const shared = left.length > 0 && choice.audienceFor(left, audience) === 'everyone';
    batch(() => {
      const { step, outcome } = shared ? act(operationFor(left), kept) : act(null, [...kept, ...left]);
      if (undoable) history.value = withAction(history.peek(), step);
      if (changes.length > 0) preview(null);
      void outcome.then((result) => result === 'refused' && onRefused?.());
    });
  }

  function planReversal(step: HistoryStep): Reversal | null {
    const circumstances = {
      document: mirror.shared.value,
      privateChanges: privateChanges.value,
      viewer: client.self.id,
      now: Date.now(),
    };
    // A presenter's picture is the room's, so nothing private comes back over it.
    const removed = step.removed.filter((change) => !(choice.presenting.value && overridesPicture(change)));
    return reversalOf({ ...step, removed }, circumstances);
  }

  async function reverse(direction: Direction): Promise<void> {
    const last = history.peek()[direction].at(-1);
    if (!last) return;
    const plan = planReversal(last);
    const outcome = batch(() => {
      const done = plan && act(plan.operation, plan.privateChanges, last);
      history.value = afterReversal(history.peek(), direction, done?.step);
      return done?.outcome;
    });
    if (!plan || (await outcome) === 'overtaken')
      say(`Your last change can no longer be ${DONE[direction]}, because of what has happened since.`);
    else if (plan.partial) say(`Only a part could be ${DONE[direction]}. The rest has been changed since.`);
  }

  function preview(changes: Change[] | null): void {
    previewed.value = changes;
    client.setPresence({ preview: changes && choice.audienceFor(changes) === 'everyone' ? changes : null });
  }

  // Whoever works for everyone sees everyone's work, also over the look of a view that they have opened.
  let seen = client.document;
  client.on('document', (document) => {
    const [before, own] = [seen, privateChanges.peek()];
    seen = document;
    if (own.length === 0 || choice.audience.peek() === 'me') return;
    const kept = makeWayFor(own, restylings({ before, after: document }));
    if (own.some((change) => !kept.includes(change))) privateChanges.value = kept;
  });

  return {
    privateChanges,
    previewed,
    preview,
    change,
    dropPrivate(matches, { undoable = true } = {}) {
      // Rejoining the room's playback is no more an edit than scrubbing is.
      const isEdit = privateChanges.peek().some((change) => matches(change) && change.type !== 'settings');
      change([], { replacing: matches, undoable: undoable && isEdit });
    },
    canUndo: computed(() => history.value.undo.length > 0),
    canRedo: computed(() => history.value.redo.length > 0),
    undo: () => reverse('undo'),
    redo: () => reverse('redo'),
    offerUndo(text) {
      const step = history.peek().undo.at(-1);
      const stands = computed(() => step && history.value.undo.at(-1) === step && !!planReversal(step));
      if (!stands.peek()) return;
      const message = say(text, 'info', { label: 'Undo', run: () => reverse('undo') });
      const stop = effect(() => {
        if (stands.value) return;
        dismiss(message);
        stop();
      });
    },
    adoptLayer(id, { was } = {}) {
      whenImported(id, was, (inverse) => {
        history.value = withAction(history.peek(), { inverse, added: [], removed: [], at: Date.now() });
      });
    },
    keepBlob(blob) {
      blobs.release([...privateChanges.peek(), ...changesIn(history.peek())], client.document);
      return blobs.keep(blob);
    },
    async readBlob(hash, signal) {
      for (;;) {
        try {
          return blobs.read(hash) ?? (await client.readBlob(hash, signal));
        } catch (error) {
          if (signal?.aborted || client.status !== 'offline' || !isPassing(error as Error)) throw error;
        }
      }
    },
  };
}
