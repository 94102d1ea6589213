import { batch, computed, signal } from '@preact/signals';
import type { Change } from '#shared/room/document';
import { randomId } from '#shared/room/ids';
import type { SavedView } from '#shared/room/records';
import type { Workspace } from '../../state/workspace.ts';
import { uncover } from '../common/look-at.ts';
import { perWorkspace } from '../common/per-workspace.ts';
import { entriesOf } from '../common/records.ts';
import { playerOf } from '../time/player.ts';
import { captureLook, changesToLook, isLookChange } from './look.ts';

/** Long enough to take in the picture and to read the caption at 200 words a minute. */
function dwellOf({ caption }: SavedView): number {
  return 4000 + 50 * caption.length;
}

/** Tells the room which caption to show. */
function announce(workspace: Workspace, view: string | null): void {
  const { presenter } = workspace.client.document.settings;
  if (!presenter || !workspace.presenting.value) return;
  const fields = {
    presenter: { viewer: presenter.viewer, calledAt: presenter.calledAt, ...(view && { view }) },
  };
  workspace.change([{ type: 'settings', fields }], { audience: 'everyone', undoable: false });
}

export const viewingOf = perWorkspace((workspace) => {
  const records = computed(() => workspace.document.value.views);
  const views = computed(() =>
    entriesOf(records.value).sort((a, b) => a.order - b.order || (a.id < b.id ? -1 : 1)),
  );
  const opened = signal<string | null>(null);
  const touring = signal(false);
  const place = computed(() => views.value.findIndex(({ id }) => id === opened.value));
  let timer = 0;

  const share = (changes: Change[]): void => workspace.change(changes, { audience: 'everyone' });
  const amend = (id: string, fields: Partial<SavedView>): void =>
    share([{ type: 'patch', collection: 'views', id, fields }]);

  function stopTour(): void {
    clearTimeout(timer);
    touring.value = false;
  }

  function show(id: string): void {
    const view = records.value[id];
    batch(() => {
      workspace.flyTo(view.camera);
      workspace.dropPrivate(isLookChange);
      const changes = changesToLook(workspace, view);
      if (changes.length > 0)
        workspace.change(changes, { audience: workspace.presenting.value ? 'everyone' : 'me' });
      playerOf(workspace).visit(view.frame);
      announce(workspace, id);
      opened.value = id;
      uncover(workspace);
    });
  }

  function tourFrom(index: number): void {
    stopTour();
    const view = views.value.at(index);
    if (!view) return;
    show(view.id);
    if (index === views.value.length - 1) return;
    touring.value = true;
    timer = window.setTimeout(() => tourFrom(place.value + 1), dwellOf(view));
  }

  function add(id: string): void {
    const look = captureLook(workspace);
    let number = views.value.length + 1;
    while (views.value.some(({ name }) => name === `View ${number}`)) number++;
    const order = (views.value.at(-1)?.order ?? 0) + 1;
    share([
      {
        type: 'put',
        collection: 'views',
        id,
        value: { name: `View ${number}`, caption: '', order, ...look },
      },
    ]);
  }

  function retake(id: string): void {
    amend(id, captureLook(workspace));
    workspace.say('The view now holds what you see.');
  }

  function open(id: string): void {
    stopTour();
    if (Object.hasOwn(records.value, id)) show(id);
    else workspace.say('That view has been deleted, so this is the room as it is now.', 'error');
  }

  return {
    /** In the order of the tour. */
    views,
    /** The view whose caption is on show. */
    opened,
    place,
    touring,
    open,
    amend,
    stopTour,
    startTour: (): void => tourFrom(place.value < views.value.length - 1 ? Math.max(0, place.value) : 0),
    openAt(index: number): void {
      const view = views.value[index];
      if (view) open(view.id);
    },
    close(): void {
      stopTour();
      opened.value = null;
      announce(workspace, null);
    },
    /** Gives the new view's id. */
    save(): string {
      const id = randomId();
      add(id);
      return id;
    },
    retake,
    /** Numbers them all afresh, which also parts views that two people saved with the same order. */
    move(from: number, to: number): void {
      const moved = views.value.toSpliced(from, 1).toSpliced(to, 0, views.value[from]);
      share(
        moved.flatMap(({ id, order }, at): Change[] =>
          order === at + 1 ? [] : [{ type: 'patch', collection: 'views', id, fields: { order: at + 1 } }],
        ),
      );
    },
    remove: (id: string): void => share([{ type: 'remove', collection: 'views', id }]),
  };
});

/** Opens a saved view: for everyone if this viewer is presenting, else for them alone. */
export function openView(workspace: Workspace, id: string): void {
  viewingOf(workspace).open(id);
}
