import {
  batch,
  computed,
  effect,
  type ReadonlySignal,
  type Signal,
  signal,
  untracked,
} from '@preact/signals';
import type { Settings } from '#shared/room/records';
import type { RoomClient, Viewer } from '#shared/sync/client';
import type { AudienceChoice } from './audience.ts';
import type { Editing } from './editing.ts';
import type { Mirror } from './mirror.ts';
import { overridesPicture } from './private-changes.ts';

export interface Following {
  /** The viewer whose camera this one shows. */
  leader: ReadonlySignal<Viewer | null>;
  /** Whom to offer the way back to: the presenter, or the last viewer followed. */
  wayBack: ReadonlySignal<Viewer | null>;
  /** Null for the presenter themselves. */
  presenter: ReadonlySignal<Viewer | null>;
  /** Counts up each time that this viewer is brought back to the room's picture. */
  returns: ReadonlySignal<number>;
  /** Drops whatever makes this viewer's picture another than the room's. */
  seeRoom(): void;
  follow(viewer: string): void;
  /** Stops following, and offers the way back. */
  lookAway(): void;
  /** Stops following, or declines the way back. */
  stop(): void;
  present(): void;
  /** Tells the room which saved view the presenter shows, if any. */
  announce(view: string | null): void;
  callBack(): void;
  endPresentation(): void;
}

interface Parts {
  client: RoomClient;
  mirror: Mirror;
  editing: Editing;
  choice: AudienceChoice;
  frozen: Signal<ReadonlyMap<string, number>>;
}

export function createFollowing({ client, mirror, editing, choice, frozen }: Parts): Following {
  const left = signal<string | null>(null);
  const presentation = computed(() => mirror.shared.value.settings.presenter);
  const calledAt = computed(() => presentation.value?.calledAt);
  const viewer = (id?: string | null): Viewer | null =>
    mirror.others.value.find((other) => other.id === id) ?? null;
  const followed = computed(() => mirror.self.value.following);
  const leader = computed(() => (followed.value ? viewer(client.leader) : null));
  const presenter = computed(() => viewer(presentation.value?.viewer));
  const presentedView = computed(() => presentation.value?.view);
  const returns = signal(0);
  const { presenting } = choice;

  function seeRoom(undoable: boolean): void {
    editing.dropPrivate(overridesPicture, { undoable });
    if (frozen.peek().size > 0) frozen.value = new Map();
    returns.value++;
  }

  function setPresentation(next: Settings['presenter']): void {
    editing.change([{ type: 'settings', fields: { presenter: next } }], {
      audience: 'everyone',
      undoable: false,
    });
  }

  effect(() => {
    // A call back or a new view also brings back those who still follow the camera but have restyled or scrubbed.
    void [calledAt.value, presentedView.value];
    if (followed.value || presenting.value) untracked(() => seeRoom(false));
  });

  return {
    leader,
    presenter,
    returns,
    seeRoom: () => seeRoom(true),
    wayBack: computed(() =>
      leader.value || presenting.value ? null : (presenter.value ?? viewer(left.value)),
    ),
    follow: (id) => client.setPresence({ following: id }),
    lookAway() {
      const { following } = client.self;
      if (!following) return;
      left.value = following === presentation.peek()?.viewer ? null : following;
      client.setPresence({ following: null });
    },
    stop() {
      left.value = null;
      client.setPresence({ following: null });
    },
    present() {
      batch(() => {
        choice.chooseAudience('everyone');
        setPresentation({ viewer: client.self.id, calledAt: client.now() });
      });
    },
    announce(view) {
      const now = presentation.peek();
      if (now && presenting.peek() && (now.view ?? null) !== view)
        setPresentation({ viewer: now.viewer, calledAt: now.calledAt, ...(view && { view }) });
    },
    callBack: () =>
      setPresentation({ ...presentation.peek(), viewer: client.self.id, calledAt: client.now() }),
    endPresentation: () => setPresentation(null),
  };
}
