import { Download } from 'lucide-preact';
import type { VNode } from 'preact';
import { csvFile } from '#shared/query/csv';
import type { Workspace } from '../../state/workspace.ts';
import { Button } from '../../widgets/button.tsx';
import { Checkbox } from '../../widgets/fields.tsx';
import { Section } from '../../widgets/section.tsx';
import { ballCells } from '../common/balls.ts';
import { LongList } from '../common/long-list.tsx';
import type { ToolProps } from '../common/per-workspace.ts';
import { placeCells } from '../common/places.ts';
import { saveCsv } from '../common/save-file.ts';
import { reporting } from '../common/tasks.ts';
import { notingOf } from './noting.ts';
import { Byline } from './thread.tsx';

const HEADER = [
  'note',
  'kind',
  'author',
  'created',
  'text',
  'resolved',
  'frame',
  'layer',
  'id',
  'name',
  'x',
  'y',
  'z',
];

/** A row for each note, and after it one for each of its replies. */
async function saveNotes(workspace: Workspace): Promise<void> {
  const { notes, repliesTo } = notingOf(workspace);
  await workspace.scene.settled();
  const threads = notes.value.toReversed().map(async (note, index) => {
    const { cells, position = [null, null, null] } = note.ball
      ? await ballCells(workspace, note.ball, note.frame)
      : placeCells(workspace, note.place);
    const about = [note.resolved, note.frame, ...cells, ...position];
    return [note, ...repliesTo(note.id)].map(({ author, createdAt, text }, at) => [
      index + 1,
      at === 0 ? 'note' : 'reply',
      author.name,
      new Date(createdAt).toISOString(),
      text,
      ...about,
    ]);
  });
  saveCsv(workspace, 'notes', [csvFile([HEADER, ...(await Promise.all(threads)).flat()])]);
}

export function NoteList({ workspace }: ToolProps): VNode {
  const { notes, opened, showResolved, repliesTo, open } = notingOf(workspace);
  const resolvedCount = notes.value.filter(({ resolved }) => resolved).length;
  const listed = notes.value.filter(({ resolved }) => !resolved || showResolved.value);

  function row(index: number): VNode {
    const note = listed[index];
    const replies = repliesTo(note.id).length;
    const state = [
      replies > 0 && `${replies} ${replies === 1 ? 'reply' : 'replies'}`,
      note.resolved && 'Resolved',
    ];
    return (
      <li key={note.id} class="entry">
        <button
          type="button"
          class="entry-main"
          aria-current={note.id === opened.value}
          onClick={() => open(note)}
        >
          <Byline {...note} />
          <span class="prose excerpt">{note.text}</span>
          {state.some(Boolean) && <span class="muted small">{state.filter(Boolean).join(' · ')}</span>}
        </button>
      </li>
    );
  }

  const save = (): Promise<void> => reporting(workspace, 'The notes were not saved', saveNotes(workspace));
  const canComment = workspace.canComment.value;
  return (
    <Section
      title="Notes"
      actions={
        notes.value.length > 0 && <Button label="Save notes as CSV" icon={Download} iconOnly onClick={save} />
      }
    >
      {notes.value.length === 0 && (
        <p class="muted">
          No notes yet.{' '}
          {canComment
            ? 'Choose Note, then pick a ball or a place.'
            : 'Writing one takes a comment or edit link.'}
        </p>
      )}
      {resolvedCount > 0 && (
        <Checkbox
          label={`Show ${resolvedCount} resolved`}
          value={showResolved.value}
          onChange={(show) => {
            showResolved.value = show;
          }}
        />
      )}
      <LongList count={listed.length} row={row} />
    </Section>
  );
}
