import { batch, computed, effect, signal, untracked } from '@preact/signals';
import { captureLook, createView } from '#shared/room/capture';
import type { Change } from '#shared/room/document';
import { randomId } from '#shared/room/ids';
import type { SavedView } from '#shared/room/records';
import { dwellOf, tourOf } from '#shared/room/tour';
import { overridesPicture, visitedView, visitTo } from '../../state/private-changes.ts';
import { uncover } from '../common/look-at.ts';
import { perWorkspace } from '../common/per-workspace.ts';
import { sightOf } from '../common/sight.ts';
import { playerOf } from '../time/player.ts';
import { changesToLook, isLookChange } from './look.ts';

export const viewingOf = perWorkspace((workspace) => {
  const { following, presenting } = workspace;
  const records = computed(() => workspace.document.value.views);
  const views = computed(() => tourOf(records.value));
  const visited = computed(() => workspace.privateChanges.value.map(visitedView).findLast(Boolean));
  const presented = computed(() => workspace.shared.value.settings.presenter?.view);
  const current = computed(() => visited.value ?? presented.value);
  /** The view whose caption this viewer has closed. */
  const closed = signal<string | undefined>(undefined);
  const opened = computed(() => (current.value === closed.value ? undefined : current.value));
  const place = computed(() => views.value.findIndex(({ id }) => id === (current.value ?? closed.value)));
  const touring = signal(false);
  let timer: ReturnType<typeof setTimeout> | undefined;

  const share = (changes: Change[]): void => workspace.change(changes, { audience: 'everyone' });
  const amend = (id: string, fields: Partial<SavedView>): void =>
    share([{ type: 'patch', collection: 'views', id, fields }]);

  function stopTour(): void {
    clearTimeout(timer);
    touring.value = false;
  }

  effect(() => {
    void following.returns.value;
    if (presenting.peek()) return;
    closed.value = undefined;
    stopTour();
  });
  effect(() => {
    // The presenter's restyling reaches whoever works for everyone, so the view that they had opened is gone.
    if (presented.value && workspace.audience.peek() === 'everyone' && visited.peek())
      untracked(() => workspace.dropPrivate(isLookChange, { undoable: false }));
  });

  /** All of a view but its camera. */
  function takeLook(id: string): void {
    const view = records.value[id];
    const changes = changesToLook(workspace, view);
    if (presenting.value) share(changes);
    else workspace.change([...changes, visitTo(id)], { audience: 'me', replacing: isLookChange });
    playerOf(workspace).visit(view.frame);
    following.announce(id);
    closed.value = undefined;
  }

  function show(id: string): void {
    batch(() => {
      workspace.flyTo(records.value[id].camera);
      takeLook(id);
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
    timer = setTimeout(() => tourFrom(place.value + 1), dwellOf(view));
  }

  /** For everyone if this viewer is presenting, else for them alone. */
  function open(id: string): void {
    stopTour();
    if (Object.hasOwn(records.value, id)) show(id);
    else workspace.say('That view has been deleted, so this is the room as it is now.', 'error');
  }

  /** The room gets the view that this viewer has open. Other private changes are not shared unasked. */
  function present(): void {
    const [view, caption, differed] = [visited.value, opened.value, workspace.differs.value];
    const own = workspace.privateChanges.value.filter(
      (change) => overridesPicture(change) && !visitedView(change),
    );
    following.present();
    if (view && Object.hasOwn(records.value, view)) takeLook(view);
    following.announce(caption ?? null);
    if (!differed || view) return;
    workspace.say('Your own changes were set aside, so that you see what the room sees.', 'info', {
      label: 'Show them to everyone',
      run: () => share(own),
    });
  }

  return {
    /** In the order of the tour. */
    views,
    /** The view whose caption is on show: the one that this viewer has opened, or else the presenter's. */
    opened,
    /** Whether that is this viewer's own choice. */
    steering: computed(() => presenting.value || visited.value !== undefined),
    /** Where in the tour this viewer is, also once the caption is closed. */
    place,
    touring,
    open,
    present,
    amend,
    stopTour,
    startTour: (): void => tourFrom(place.value < views.value.length - 1 ? Math.max(0, place.value) : 0),
    openAt(index: number): void {
      const view = views.value[index];
      if (view) open(view.id);
    },
    close(): void {
      stopTour();
      closed.value = current.value;
      following.announce(null);
    },
    /** Gives the new view's id. */
    save(): string {
      const id = randomId();
      share([{ type: 'put', collection: 'views', id, value: createView(sightOf(workspace)) }]);
      return id;
    },
    retake(id: string): void {
      amend(id, captureLook(sightOf(workspace)));
      workspace.say('The view now holds what you see.');
    },
    /** Numbers them all afresh, which also parts views that two people saved with the same order. */
    move(from: number, to: number): void {
      const moved = views.value.toSpliced(from, 1).toSpliced(to, 0, views.value[from]);
      share(
        moved.flatMap(({ id, order }, at): Change[] =>
          order === at + 1 ? [] : [{ type: 'patch', collection: 'views', id, fields: { order: at + 1 } }],
        ),
      );
    },
    remove(id: string): void {
      const { name } = records.value[id];
      share([{ type: 'remove', collection: 'views', id }]);
      workspace.offerUndo(`${name} was deleted for everyone.`);
    },
  };
});
