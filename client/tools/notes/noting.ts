import { computed, signal } from '@preact/signals';
import type { Vector } from '#shared/projection/camera';
import { createNote } from '#shared/room/capture';
import type { Change } from '#shared/room/document';
import { hasLastingIds } from '#shared/room/geometry';
import { randomId } from '#shared/room/ids';
import type { BallRef, Note, Reply } from '#shared/room/records';
import type { Workspace } from '../../state/workspace.ts';
import { hasFrames, layerOf, track } from '../common/balls.ts';
import { uncover } from '../common/look-at.ts';
import { perWorkspace } from '../common/per-workspace.ts';
import { type Entry, newestFirst } from '../common/records.ts';
import { sightOf } from '../common/sight.ts';
import type { Target } from '../common/targets.ts';
import { restoreUnsent, unsentOf } from '../common/unsent.ts';
import { playerOf } from '../time/player.ts';

export interface Draft {
  place: Vector;
  ball: BallRef | null;
  /** Whether the note is to follow that ball, or stay at the place. */
  follows: boolean;
}

/** Where a note is now. One whose ball has vanished goes back to where it was pinned. */
export function notePlace(
  workspace: Workspace,
  { ball, place }: Pick<Note, 'ball' | 'place'>,
): { world: Vector; lost: boolean } {
  const found = ball && track(workspace, ball);
  return { world: found && found !== 'absent' ? found.world : place, lost: found === 'absent' };
}

export const notingOf = perWorkspace((workspace) => {
  const draft = signal<Draft | null>(null);
  const opened = signal<string | null>(null);
  const noteRecords = computed(() => workspace.document.value.notes);
  const replyRecords = computed(() => workspace.document.value.replies);
  const replies = computed(() => {
    const byNote = new Map<string, Entry<Reply>[]>();
    for (const reply of newestFirst(replyRecords.value).reverse()) {
      const thread = byNote.get(reply.note) ?? [];
      thread.push(reply);
      byNote.set(reply.note, thread);
    }
    return byNote;
  });

  // A private note would be lost with the page, so notes are always the room's.
  const share = (changes: Change[], onRefused?: () => void): void =>
    workspace.change(changes, { audience: 'everyone', onRefused });
  const repliesTo = (note: string): Entry<Reply>[] => replies.value.get(note) ?? [];

  /** Puts refused text back in a new note's field. */
  function giveBack(text: string, where: Draft): void {
    restoreUnsent(workspace, 'note', text);
    draft.value = where;
    workspace.say('Your text was not saved. It is back in the field, to post as a new note.');
  }

  /** What to do if text for a note is refused: it goes back to its field, unless that has gone with the note. */
  function returning(text: string, id: string, field: 'reply' | 'revision'): () => void {
    const { place, ball } = noteRecords.value[id];
    return () => {
      if (!noteRecords.value[id]) return giveBack(text, { place, ball, follows: ball !== null });
      restoreUnsent(workspace, `${field} ${id}`, text);
      opened.value = id;
    };
  }

  return {
    draft,
    /** The note whose thread is on show. */
    opened,
    showResolved: signal(false),
    notes: computed(() => newestFirst(noteRecords.value)),
    repliesTo,
    start({ place, details }: Target): void {
      const ball = details?.ball ?? null;
      draft.value = { place, ball, follows: ball !== null && canFollow(workspace, ball) };
      opened.value = null;
    },
    /** Discards the new note, with its text. */
    cancel(): void {
      draft.value = null;
      unsentOf(workspace)('note').value = '';
    },
    post(posted: Draft, text: string): void {
      const { place, ball, follows } = posted;
      const value = createNote(sightOf(workspace), workspace.author.value, {
        text,
        place,
        ball: follows ? ball : null,
      });
      share([{ type: 'put', collection: 'notes', id: randomId(), value }], () => giveBack(text, posted));
      draft.value = null;
      workspace.tool.value = null;
    },
    /** Flies to what the author saw. */
    open({ id, camera, frame }: Entry<Note>): void {
      opened.value = id;
      draft.value = null;
      workspace.flyTo(camera);
      playerOf(workspace).visit(frame);
      uncover(workspace);
    },
    amend: (id: string, fields: Partial<Note>): void =>
      share([{ type: 'patch', collection: 'notes', id, fields }]),
    revise(id: string, text: string): void {
      share([{ type: 'patch', collection: 'notes', id, fields: { text } }], returning(text, id, 'revision'));
    },
    reply(note: string, text: string): void {
      const value = { author: workspace.author.value, createdAt: workspace.client.now(), note, text };
      share([{ type: 'put', collection: 'replies', id: randomId(), value }], returning(text, note, 'reply'));
    },
    removeReply(id: string): void {
      share([{ type: 'remove', collection: 'replies', id }]);
      workspace.offerUndo('The reply was deleted.');
    },
    remove(id: string): void {
      share([{ type: 'remove', collection: 'notes', id }]);
      workspace.offerUndo('The note was deleted for everyone.');
    },
  };
});

/** Without lasting ids, a row is the same point only for as long as the layer stands still. */
function canFollow(workspace: Workspace, { layer }: BallRef): boolean {
  const shown = layerOf(workspace, layer);
  return !shown || hasLastingIds(shown.dataset.description) || !hasFrames(workspace, shown);
}
