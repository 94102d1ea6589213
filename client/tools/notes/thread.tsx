import { Check, Pencil, RotateCcw, Trash2, X } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Note } from '#shared/room/records';
import { Avatar } from '../../widgets/avatar.tsx';
import { Button } from '../../widgets/button.tsx';
import { Checkbox } from '../../widgets/fields.tsx';
import { AudienceBadge } from '../../widgets/section.tsx';
import { besides } from '../common/anchored.ts';
import { hasFrames, layerOf, nameOf } from '../common/balls.ts';
import { Composer } from '../common/composer.tsx';
import type { ToolProps } from '../common/per-workspace.ts';
import { onScreen, pictureOf, placed } from '../common/picture.ts';
import { unsentOf } from '../common/unsent.ts';
import { wordFor } from '../common/words.ts';
import { type Draft, notePlace, notingOf } from './noting.ts';

const WHEN = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
});

export function Byline({ author, createdAt }: Pick<Note, 'author' | 'createdAt'>): VNode {
  return (
    <span class="row grow byline">
      <Avatar {...author} />
      <strong class="clip">{author.name}</strong>
      <span class="muted small">{WHEN.format(createdAt)}</span>
    </span>
  );
}

type NoteCardProps = ToolProps & {
  label: string;
  at: Pick<Note, 'ball' | 'place'>;
  children: ComponentChildren;
};

/** Stands beside its pin. It stays when the pin leaves the picture, so that no typing is lost. */
function NoteCard({ workspace, label, at, children }: NoteCardProps): VNode {
  const view = pictureOf(workspace).view.value;
  const spot = onScreen(view, notePlace(workspace, at).world) ?? { x: view.centreX, y: view.centreY };
  const pin = { x: spot.x + 14, y: spot.y - 14 };
  return (
    <section
      class="card floating thread"
      aria-label={label}
      style={besides(pin, workspace.viewport.value, 26)}
    >
      {children}
    </section>
  );
}

function DraftPin({ workspace, at }: ToolProps & { at: Pick<Note, 'ball' | 'place'> }): VNode | null {
  const spot = onScreen(pictureOf(workspace).view.value, notePlace(workspace, at).world);
  return (
    spot && (
      <div class="mark pin" style={placed(spot)}>
        <Avatar {...workspace.author.value} />
      </div>
    )
  );
}

function NewNote({ workspace, value }: ToolProps & { value: Draft }): VNode {
  const { draft, post, cancel } = notingOf(workspace);
  const layer = value.ball && layerOf(workspace, value.ball.layer);
  const at = { place: value.place, ball: value.follows ? value.ball : null };
  return (
    <>
      <DraftPin workspace={workspace} at={at} />
      <NoteCard workspace={workspace} label="New note" at={at}>
        <div class="row floating-head">
          <strong class="grow clip">{at.ball ? nameOf(workspace, at.ball) : 'At this place'}</strong>
          <AudienceBadge audience="everyone" />
          <Button label="Cancel note" icon={X} iconOnly shortcut="Esc" onClick={cancel} />
        </div>
        <div class="floating-body">
          <Composer
            label="Write a note"
            action="Post"
            unsent={unsentOf(workspace)('note')}
            focused={value}
            onSend={(text) => post(value, text)}
            onCancel={cancel}
          >
            {layer && hasFrames(workspace, layer) && (
              <Checkbox
                label={`Follow the ${wordFor(workspace, 1, [layer.id])}`}
                value={value.follows}
                onChange={(follows) => {
                  draft.value = { ...value, follows };
                }}
              />
            )}
          </Composer>
        </div>
      </NoteCard>
    </>
  );
}

function Lost({ workspace, note }: ToolProps & { note: Note }): VNode | null {
  return notePlace(workspace, note).lost ? (
    <p class="small vanished">Its ball is not in this frame.</p>
  ) : null;
}

function Thread({ workspace, id, note }: ToolProps & { id: string; note: Note }): VNode {
  const { opened, repliesTo, amend, revise, reply, remove, removeReply } = notingOf(workspace);
  const [editing, setEditing] = useState(false);
  const revision = unsentOf(workspace)(`revision ${id}`);
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => body.current?.focus({ preventScroll: true }), []);
  const [canEdit, canComment] = [workspace.canEdit.value, workspace.canComment.value];
  const isMine = ({ author }: Pick<Note, 'author'>): boolean =>
    canComment && author.viewer === workspace.author.value.viewer;
  const close = (): void => {
    opened.value = null;
  };
  const resolve = (): void => {
    amend(id, { resolved: !note.resolved });
    if (!note.resolved) close();
  };
  const save = (text: string): void => {
    revise(id, text);
    setEditing(false);
  };
  const discard = (): void => {
    revision.value = '';
    setEditing(false);
  };
  return (
    <NoteCard workspace={workspace} label="Note" at={note}>
      <div class="row floating-head">
        <span class="grow clip muted">
          {note.resolved && 'Resolved · '}
          {note.ball ? nameOf(workspace, note.ball) : 'Note'}
        </span>
        {(canEdit || isMine(note)) && (
          <>
            <Button
              label={note.resolved ? 'Reopen' : 'Resolve'}
              icon={note.resolved ? RotateCcw : Check}
              iconOnly
              onClick={resolve}
            />
            {(canEdit || repliesTo(id).every(isMine)) && (
              <Button label="Delete note" icon={Trash2} iconOnly onClick={() => remove(id)} />
            )}
          </>
        )}
        <Button label="Close note" icon={X} iconOnly shortcut="Esc" onClick={close} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll a long thread */}
      <div ref={body} class="floating-body stack" tabIndex={0}>
        <Lost workspace={workspace} note={note} />
        <div class="message">
          <div class="row">
            <Byline {...note} />
            {isMine(note) && (
              <Button
                label="Edit note"
                icon={Pencil}
                iconOnly
                pressed={editing}
                onClick={() => {
                  if (editing) return discard();
                  revision.value ||= note.text;
                  setEditing(true);
                }}
              />
            )}
          </div>
          {editing ? (
            <Composer
              label="Note text"
              action="Save"
              unsent={revision}
              focused
              onSend={save}
              onCancel={discard}
            />
          ) : (
            <p class="prose">{note.text}</p>
          )}
        </div>
        {repliesTo(id).map((entry) => (
          <div key={entry.id} class="message">
            <div class="row">
              <Byline {...entry} />
              {isMine(entry) && (
                <Button label="Delete reply" icon={Trash2} iconOnly onClick={() => removeReply(entry.id)} />
              )}
            </div>
            <p class="prose">{entry.text}</p>
          </div>
        ))}
        {canComment && !editing && (
          <Composer
            label="Write a reply"
            action="Reply"
            unsent={unsentOf(workspace)(`reply ${id}`)}
            onSend={(text) => reply(id, text)}
            onCancel={close}
          />
        )}
      </div>
    </NoteCard>
  );
}

export function NoteCards({ workspace }: ToolProps): VNode | null {
  const { draft, opened } = notingOf(workspace);
  if (draft.value) return <NewNote workspace={workspace} value={draft.value} />;
  const id = opened.value;
  const note = id && workspace.document.value.notes[id];
  return note ? <Thread key={id} workspace={workspace} id={id} note={note} /> : null;
}

export function NoteBar({ workspace }: ToolProps): VNode {
  return (
    <div class="card tool-options">
      <p class="hint">Pick the {wordFor(workspace, 1)} or place for a note</p>
      <AudienceBadge audience="everyone" />
    </div>
  );
}
