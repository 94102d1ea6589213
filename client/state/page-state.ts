import { computed, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import { applyChanges } from '#shared/room/apply';
import { holdSame, reuseEqual } from '#shared/room/differences';
import type { RoomDocument } from '#shared/room/document';
import type { Author } from '#shared/room/records';
import type { Style } from '#shared/style/style';
import type { ConnectionStatus, RoomClient } from '#shared/sync/client';
import { type AudienceChoice, createAudienceChoice } from './audience.ts';
import { createEditing, type Editing } from './editing.ts';
import { createFollowing, type Following } from './following.ts';
import { say } from './messages.ts';
import { type Mirror, mirrorClient } from './mirror.ts';
import { overridesPicture } from './private-changes.ts';

/** One person's stay in a room: all of the page's state that needs no screen, over any `RoomClient`. */
export interface PageState extends Mirror, AudienceChoice, Editing {
  client: RoomClient;
  following: Following;
  /** The room's document under this viewer's private changes. */
  document: ReadonlySignal<RoomDocument>;
  author: ReadonlySignal<Author>;
  /** Live layers held at an earlier frame: the sequence number by layer. */
  frozen: Signal<ReadonlyMap<string, number>>;
  /** Whether private changes make this viewer's picture another than the room's. */
  differs: ReadonlySignal<boolean>;
  /** Counts the work as "Saving" while it lasts, if it leads to a change for everyone. */
  preparing<Result>(work: Promise<Result>): Promise<Result>;
  /** Whether closing the page now would lose a change. */
  hasUnsaved(): boolean;
  /** A passing message to the user. */
  say(...message: Parameters<typeof say>): void;
}

/** `defaultsOf` gives the lists that a layer has while its style has none. */
export function createPageState(
  client: RoomClient,
  defaultsOf: (layer: string) => Style = () => ({}),
): PageState {
  const mirror = mirrorClient(client);
  const choice = createAudienceChoice(mirror);
  const editing = createEditing(client, mirror, choice, defaultsOf);
  const frozen = signal<ReadonlyMap<string, number>>(new Map());
  const preparations = signal(0);
  let author: Author | undefined;

  return {
    ...mirror,
    ...choice,
    ...editing,
    client,
    frozen,
    say,
    following: createFollowing({ client, mirror, editing, choice, frozen }),
    document: computed(() => {
      const own = [...editing.privateChanges.value, ...(editing.previewed.value ?? [])];
      return applyChanges(mirror.shared.value, [...mirror.provisional.value, ...own]);
    }),
    author: computed(() => {
      const { id, name, colour } = mirror.self.value;
      author = reuseEqual(author, { viewer: id, name, colour });
      return author;
    }),
    differs: computed(() => {
      const room = mirror.shared.value;
      const own = applyChanges(room, editing.privateChanges.value.filter(overridesPicture));
      const isFrozen = frozen.value.size > 0 && choice.audience.value === 'me';
      return isFrozen || !holdSame(room, own);
    }),
    status: computed(
      (): ConnectionStatus =>
        mirror.status.value === 'saved' && preparations.value > 0 ? 'saving' : mirror.status.value,
    ),
    preparing(work) {
      if (choice.audience.peek() === 'me') return work;
      preparations.value = preparations.peek() + 1;
      return work.finally(() => preparations.value--);
    },
    hasUnsaved: () => client.hasPendingEdits || preparations.peek() > 0,
  };
}
