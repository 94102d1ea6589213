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
import type { Editing } from './editing.ts';
import { say } from './messages.ts';
import type { Mirror } from './mirror.ts';
import { overridesPicture } from './private-changes.ts';
import type { Audience } from './workspace.ts';

export interface Following {
  /** The viewer whose camera this one shows. */
  leader: ReadonlySignal<Viewer | null>;
  /** Whom to offer the way back to: the presenter, or the last viewer followed. */
  wayBack: ReadonlySignal<Viewer | null>;
  /** Another viewer who has the floor. */
  presenter: ReadonlySignal<Viewer | null>;
  presenting: ReadonlySignal<boolean>;
  follow(viewer: string): void;
  /** Stops following, and offers the way back. */
  lookAway(): void;
  /** Stops following, or declines the way back. */
  stop(): void;
  present(): void;
  callBack(): void;
  endPresentation(): void;
}

interface Parts {
  client: RoomClient;
  mirror: Mirror;
  editing: Editing;
  audience: Signal<Audience>;
  frozen: Signal<ReadonlyMap<string, number>>;
}

export function createFollowing({ client, mirror, editing, audience, frozen }: Parts): Following {
  const left = signal<string | null>(null);
  const floor = computed(() => mirror.shared.value.settings.presenter);
  const calledAt = computed(() => floor.value?.calledAt);
  const viewer = (id?: string | null): Viewer | null =>
    mirror.others.value.find((other) => other.id === id) ?? null;
  const leader = computed(() =>
    mirror.self.value.following && mirror.others.value ? viewer(client.leader) : null,
  );
  const followed = computed(() => mirror.self.value.following);
  const presenter = computed(() => viewer(floor.value?.viewer));
  const presenting = computed(() => floor.value?.viewer === mirror.self.value.id);

  function seeWhatTheRoomSees(): void {
    editing.dropPrivate(overridesPicture, { undoable: false });
    if (frozen.peek().size > 0) frozen.value = new Map();
  }

  function setFloor(next: Settings['presenter']): void {
    editing.change([{ type: 'settings', fields: { presenter: next } }], {
      audience: 'everyone',
      undoable: false,
    });
  }

  effect(() => {
    // A call back also brings back those who still follow the camera but have restyled or scrubbed.
    void calledAt.value;
    if (followed.value) untracked(seeWhatTheRoomSees);
  });

  return {
    leader,
    presenter,
    presenting,
    wayBack: computed(() =>
      leader.value || presenting.value ? null : (presenter.value ?? viewer(left.value)),
    ),
    follow: (id) => client.setPresence({ following: id }),
    lookAway() {
      const { following } = client.self;
      if (!following) return;
      left.value = following === floor.peek()?.viewer ? null : following;
      client.setPresence({ following: null });
    },
    stop() {
      left.value = null;
      client.setPresence({ following: null });
    },
    present() {
      const restyled = editing.privateChanges.peek().some((change) => overridesPicture(change));
      batch(() => {
        audience.value = 'everyone';
        editing.dropPrivate(overridesPicture);
        seeWhatTheRoomSees();
        setFloor({ viewer: client.self.id, calledAt: client.now() });
      });
      if (restyled) say('Your own changes were set aside, so that you see what the room sees.');
    },
    callBack: () => setFloor({ ...floor.peek(), viewer: client.self.id, calledAt: client.now() }),
    endPresentation: () => setFloor(null),
  };
}
