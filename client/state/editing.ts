import { batch, computed, effect, type ReadonlySignal, signal } from '@preact/signals';
import type { Change } from '#shared/room/document';
import type { RoomClient } from '#shared/sync/client';
import { dismiss, say } from './messages.ts';
import { makeWayFor } from './private-changes.ts';
import type { Audience, Workspace } from './workspace.ts';

export interface Editing
  extends Pick<
    Workspace,
    'change' | 'preview' | 'privateChanges' | 'dropPrivate' | 'writeBlob' | 'readBlob'
  > {
  /** What this viewer's own drag shows. */
  previewed: ReadonlySignal<readonly Change[] | null>;
  canUndo: ReadonlySignal<boolean>;
  canRedo: ReadonlySignal<boolean>;
  /**
   * Tells of the last change, with a button that undoes it for as long as it is the last and still `stands`.
   * Undo passes over a change that others have overtaken, and would take back the one before.
   */
  offerUndo(text: string, stands: () => boolean): void;
  /** Lets undo remove a layer that this viewer has imported. */
  adoptLayer(id: string): void;
  undo(): void;
  redo(): void;
}

/** One step of undo: what it did to the private changes, and whether it also edited the room. */
interface Step {
  shared: boolean;
  added: readonly Change[];
  removed: readonly Change[];
}

const MOST_STEPS = 100;
/** A blob is written before the change that names it, so the newest few stay even when nothing does. */
const UNNAMED_BLOBS = 4;

/** This viewer's changes, for everyone or for themselves, with one undo history over both. */
export function createEditing(client: RoomClient, audience: ReadonlySignal<Audience>): Editing {
  const privateChanges = signal<readonly Change[]>([]);
  const previewed = signal<readonly Change[] | null>(null);
  const undos = signal<readonly Step[]>([]);
  const redos = signal<readonly Step[]>([]);
  const blobs = new Map<string, Uint8Array>();
  let blobCount = 0;
  let unsaved = 0;
  addEventListener(
    'beforeunload',
    (event) => unsaved > 0 && ['offline', 'unsaved'].includes(client.status) && event.preventDefault(),
  );

  /** A refusal needs nothing here: the client also reports it as an `error` event. */
  function awaitSaving(edit: Promise<void>): void {
    unsaved++;
    void Promise.allSettled([edit]).then(() => unsaved--);
  }

  const isShared = (wanted = audience.peek()): boolean =>
    wanted === 'everyone' && client.self.role !== 'view';

  function commit(next: readonly Change[], shared: boolean, undoable: boolean): void {
    const before = privateChanges.peek();
    const added = next.filter((change) => !before.includes(change));
    const removed = before.filter((change) => !next.includes(change));
    const changed = added.length + removed.length > 0;
    if (changed) privateChanges.value = next;
    if (!undoable || !(changed || shared)) return;
    undos.value = [...undos.peek(), { shared, added, removed }].slice(-MOST_STEPS);
    redos.value = [];
  }

  function revert(direction: 'undo' | 'redo'): void {
    const [from, to] = direction === 'undo' ? [undos, redos] : [redos, undos];
    const step = from.peek().at(-1);
    if (!step) return;
    batch(() => {
      from.value = from.peek().slice(0, -1);
      to.value = [...to.peek(), { shared: step.shared, added: step.removed, removed: step.added }];
      const kept = privateChanges.peek().filter((change) => !step.added.includes(change));
      privateChanges.value = [...kept, ...step.removed];
      if (step.shared) awaitSaving(client[direction]());
    });
  }

  function preview(changes: Change[] | null): void {
    previewed.value = changes;
    client.setPresence({ preview: isShared() ? changes : null });
  }

  function keepBlob(bytes: Uint8Array): string {
    const named = JSON.stringify([privateChanges.peek(), undos.peek(), redos.peek()]);
    for (const name of [...blobs.keys()].slice(0, -UNNAMED_BLOBS))
      if (!named.includes(name)) blobs.delete(name);
    // Shaped like a hash, which a plain-http page could not compute.
    const name = String(++blobCount).padStart(32, '0');
    blobs.set(name, bytes);
    return name;
  }

  return {
    privateChanges,
    previewed,
    preview,
    canUndo: computed(() => undos.value.length > 0),
    canRedo: computed(() => redos.value.length > 0),
    offerUndo(text, stands) {
      const step = undos.peek().at(-1);
      const message = say(text, 'info', { label: 'Undo', run: () => revert('undo') });
      const stop = effect(() => {
        if (undos.value.at(-1) === step && stands()) return;
        dismiss(message);
        stop();
      });
    },
    adoptLayer(id) {
      // The import's answer and its edit come by different ways, and either may be first.
      const stop = client.on('document', adoptOnceThere);
      function adoptOnceThere(): void {
        if (!client.document.layers[id]) return;
        stop();
        client.adoptLayer(id);
        commit(privateChanges.peek(), true, true);
      }
      adoptOnceThere();
    },
    undo: () => revert('undo'),
    redo: () => revert('redo'),
    change(changes, { audience: wanted, undoable = true } = {}) {
      const shared = isShared(wanted);
      const kept = makeWayFor(privateChanges.peek(), changes);
      batch(() => {
        commit(shared ? kept : [...kept, ...changes], shared, undoable);
        if (shared) awaitSaving(client.edit(changes, { undoable }));
        preview(null);
      });
    },
    dropPrivate(matches = () => true, { undoable = true } = {}) {
      const before = privateChanges.peek();
      // Rejoining the room's playback is no more an edit than scrubbing is.
      const isEdit = before.some((change) => matches(change) && change.type !== 'settings');
      const kept = before.filter((change) => !matches(change));
      batch(() => commit(kept, false, undoable && isEdit));
    },
    writeBlob: async (bytes, wanted) => (isShared(wanted) ? client.writeBlob(bytes) : keepBlob(bytes)),
    readBlob: async (hash, signal) => blobs.get(hash) ?? client.readBlob(hash, signal),
  };
}
