import { leavesBallsOut } from '#shared/room/capture';
import { changedFields } from '#shared/room/differences';
import type { Change } from '#shared/room/document';
import { randomId } from '#shared/room/ids';
import type { SavedView, Selection } from '#shared/room/records';
import type { Style } from '#shared/style/style';
import type { PageState } from '../../state/page-state.ts';
import { visitedView } from '../../state/private-changes.ts';
import { styleChange } from '../../state/restyle.ts';

/** Whether a change alters what a view holds of the balls, their style or which of them show, or marks a visit. */
export function isLookChange(change: Change): boolean {
  if (change.type === 'settings') return false;
  if (change.collection === 'selections') return change.type !== 'put' || leavesBallsOut(change.value);
  return change.collection === 'styles' || visitedView(change) !== undefined;
}

function reselect({ shared, author }: PageState, saved: readonly Selection[]): Change[] {
  const { layers, selections } = shared.value;
  const current = Object.entries(selections).filter(([, selection]) => leavesBallsOut(selection));
  const isSame = (a: Selection, b: Selection): boolean =>
    a.layer === b.layer && a.ids === b.ids && a.query === b.query && a.effect === b.effect;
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
          value: { ...wanted, author: author.value },
        }),
      ),
  ];
}

/** Just for me, the whole style is held. Else only the fields that differ are, so that others' changes show. */
function restyle({ shared, audience }: PageState, id: string, value: Style): Change[] {
  if (audience.value === 'me') return [{ type: 'put', collection: 'styles', id, value }];
  return Object.entries(changedFields(shared.value.styles[id] ?? {}, value)).map(([field, wanted]) =>
    styleChange(id, { [field]: wanted }),
  );
}

/** The changes that give the room's balls a view's look. Layers that came after the view keep their style. */
export function changesToLook(state: PageState, { styles, selections }: SavedView): Change[] {
  const restyled = Object.entries(styles)
    .filter(([id]) => id in state.shared.value.layers)
    .flatMap(([id, style]) => restyle(state, id, style));
  return [...restyled, ...(selections ? reselect(state, Object.values(selections)) : [])];
}
