import type { VNode } from 'preact';
import type { Viewer } from '#shared/sync/client';
import type { OpenRoom } from '../../state/open-room.ts';
import { Avatar } from '../../widgets/avatar.tsx';
import { openDialog } from '../dialogs/open-dialog.ts';

/** With this viewer's own, five. */
const MOST_OTHERS = 4;

/** The presenter and the leader come first, and the rest keep their places. */
export function byProminence({ others, following }: OpenRoom): Viewer[] {
  const first = [following.presenter.value?.id, following.leader.value?.id];
  return others.value.toSorted((a, b) => Number(first.includes(b.id)) - Number(first.includes(a.id)));
}

export function toggleFollowing({ following, client }: OpenRoom, { id }: Viewer): void {
  if (client.self.following === id) following.stop();
  else following.follow(id);
}

export function People({ room }: { room: OpenRoom }): VNode {
  const self = room.self.value;
  const shown = byProminence(room).slice(0, MOST_OTHERS);
  const unshown = room.client.viewerCount - 1 - shown.length;
  return (
    <div class="people bar card">
      {shown.map((viewer) => (
        <button
          key={viewer.id}
          type="button"
          class="button icon-only"
          aria-label={`Follow ${viewer.name}`}
          aria-pressed={self.following === viewer.id}
          title={`Follow ${viewer.name}`}
          style={{ '--viewer': viewer.colour }}
          onClick={() => toggleFollowing(room, viewer)}
        >
          <Avatar name={viewer.name} colour={viewer.colour} />
        </button>
      ))}
      {unshown > 0 && (
        <button
          type="button"
          class="button more numeric"
          aria-label={`+${unshown}: all ${room.client.viewerCount} people`}
          onClick={() => openDialog('people')}
        >
          +{unshown}
        </button>
      )}
      <button
        type="button"
        class="button icon-only own"
        aria-label={`You, ${self.name}: change your name`}
        title={`You, ${self.name}`}
        onClick={() => openDialog('people')}
      >
        <Avatar name={self.name} colour={self.colour} />
      </button>
    </div>
  );
}
