import { useComputed } from '@preact/signals';
import type { VNode } from 'preact';
import { Avatar } from '../../widgets/avatar.tsx';
import { classes } from '../../widgets/button.tsx';
import { declutter } from '../common/declutter.ts';
import type { ToolProps } from '../common/per-workspace.ts';
import { onScreen, pictureOf, placed } from '../common/picture.ts';
import { notePlace, notingOf } from './noting.ts';

/** A touch target and a little air. */
const PIN_ROOM = { width: 48, height: 48, limit: 20 };
/** More pins than that gather from further around, or they would cover the data. */
const CROWD_ROOM = { width: 110, height: 110, limit: 30 };

/** Pins that would overlap become one, with a count. */
export function Pins({ workspace }: ToolProps): VNode | null {
  const { notes, opened, showResolved, open } = notingOf(workspace);
  const located = useComputed(() =>
    notes.value
      .filter(({ id, resolved }) => !resolved || showResolved.value || id === opened.value)
      .sort((a, b) => Number(b.id === opened.value) - Number(a.id === opened.value))
      .map((note) => ({ note, ...notePlace(workspace, note) })),
  );
  if (located.value.length === 0) return null;
  const view = pictureOf(workspace).view.value;
  const visible = located.value.flatMap(({ note, world, lost }) => {
    const spot = onScreen(view, world);
    return spot ? [{ note, lost, x: spot.x, y: spot.y }] : [];
  });
  // In a fixed order, since moving a button in the document takes the focus from it.
  const pins = declutter(visible, visible.length > PIN_ROOM.limit ? CROWD_ROOM : PIN_ROOM).sort(
    (a, b) => a.note.createdAt - b.note.createdAt,
  );
  return (
    <>
      {pins.map(({ note, lost, covered, ...spot }) => (
        <button
          key={note.id}
          type="button"
          class={classes('mark pin', (lost || note.resolved) && 'faded')}
          style={placed(spot)}
          title={note.text}
          aria-label={`Note by ${note.author.name}: ${note.text}${covered ? `, and ${covered} more nearby` : ''}`}
          aria-expanded={note.id === opened.value}
          onClick={() => {
            if (note.id === opened.value) opened.value = null;
            else open(note);
          }}
        >
          <Avatar {...note.author} />
          {covered > 0 && <span class="pin-count numeric" data-count={covered} />}
        </button>
      ))}
    </>
  );
}
