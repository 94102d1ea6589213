import { dequal } from 'dequal/lite';
import type { Change } from '#shared/room/document';
import { randomId } from '#shared/room/ids';
import type { SavedView, Selection } from '#shared/room/records';
import type { Workspace } from '../../state/workspace.ts';
import { playerOf } from '../time/player.ts';

/** A highlight is someone's work in hand, and no part of a view. */
const leavesBallsOut = ({ effect }: Selection): boolean => effect !== 'highlight';

/** Whether a change alters what a view holds of the balls: their style, or which of them show. */
export function isLookChange(change: Change): boolean {
  if (change.type === 'settings') return false;
  if (change.collection === 'selections') return change.type !== 'put' || leavesBallsOut(change.value);
  return change.collection === 'styles';
}

/** What this viewer sees, private changes included. */
export function captureLook(
  workspace: Workspace,
): Pick<SavedView, 'camera' | 'frame' | 'styles' | 'selections'> {
  const { layers, styles, selections } = workspace.document.value;
  return {
    camera: workspace.camera.value,
    frame: playerOf(workspace).frameNow(),
    styles: Object.fromEntries(Object.keys(layers).map((id) => [id, styles[id] ?? {}])),
    selections: Object.fromEntries(Object.entries(selections).filter(([, entry]) => leavesBallsOut(entry))),
  };
}

function reselect(workspace: Workspace, saved: readonly Selection[]): Change[] {
  const { layers, selections } = workspace.document.value;
  const current = Object.entries(selections).filter(([, selection]) => leavesBallsOut(selection));
  const isSame = (a: Selection, b: Selection): boolean =>
    a.layer === b.layer && a.ids === b.ids && a.query === b.query && a.effect === b.effect;
  const author = workspace.author.value;
  return [
    ...current
      .filter(([, selection]) => !saved.some((wanted) => isSame(wanted, selection)))
      .map(([id]): Change => ({ type: 'remove', collection: 'selections', id })),
    ...saved
      .filter(
        (wanted) => wanted.layer in layers && !current.some(([, selection]) => isSame(wanted, selection)),
      )
      .map(
        (wanted): Change => ({
          type: 'put',
          collection: 'selections',
          id: randomId(),
          value: { ...wanted, author },
        }),
      ),
  ];
}

/** The changes that give the balls a view's look. Layers that came after the view keep their style. */
export function changesToLook(workspace: Workspace, view: SavedView): Change[] {
  const { layers, styles } = workspace.document.value;
  const restyled = Object.entries(view.styles)
    .filter(([id, style]) => id in layers && !dequal(styles[id] ?? {}, style))
    .map(([id, value]): Change => ({ type: 'put', collection: 'styles', id, value }));
  return [...restyled, ...(view.selections ? reselect(workspace, Object.values(view.selections)) : [])];
}
