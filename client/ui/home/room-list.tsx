import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import prettyBytes from 'pretty-bytes';
import type { RoomListing } from '#shared/protocol/rooms';
import { linksOf } from '#shared/sync/api';
import { theme } from '../../state/browser/theme.ts';
import { Button } from '../../widgets/button.tsx';
import { DeleteRoomButton } from '../delete-room-button.tsx';

interface RoomListProps {
  base: string;
  rooms: RoomListing[];
  onDeleted(): Promise<void>;
}

/** The server draws every thumbnail, so more rooms than this wait until they are asked for. */
const FIRST_SHOWN = 12;

function RoomCard({ base, room, onDeleted }: Omit<RoomListProps, 'rooms'> & { room: RoomListing }): VNode {
  const { id, secrets, seq, updatedAt, bytes } = room;
  const name = room.name || 'Untitled room';
  const picture = new URLSearchParams({
    size: '480x300',
    annotations: '0',
    draft: '1',
    theme: theme.value,
    token: secrets.pictures,
    seq: String(seq),
  });
  const date = new Date(updatedAt);
  const isToday = date.toDateString() === new Date().toDateString();
  const changed = date.toLocaleString(undefined, isToday ? { timeStyle: 'short' } : { dateStyle: 'medium' });

  return (
    <li>
      <a class="tile card" href={linksOf(base, room).owner}>
        <span class="tile-picture">
          <img
            src={`api/rooms/${id}/picture.png?${picture}`}
            alt=""
            loading="lazy"
            onError={(event) => event.currentTarget.remove()}
          />
        </span>
        <span class="tile-name clip" title={name}>
          {name}
        </span>
        <span class="tile-text muted small clip">
          {bytes ? `${changed} · ${prettyBytes(bytes)}` : changed}
        </span>
      </a>
      <DeleteRoomButton
        label={`Delete ${name}`}
        iconOnly
        class="tile-delete"
        roomName={name}
        link={{ base, room: id, secret: secrets.owner }}
        onDeleted={onDeleted}
      />
    </li>
  );
}

export function RoomList({ rooms, ...rest }: RoomListProps): VNode {
  const [query, setQuery] = useState('');
  const [limit, setLimit] = useState(FIRST_SHOWN);
  const matching = rooms.filter(({ name }) => name.toLowerCase().includes(query.trim().toLowerCase()));
  return (
    <section class="stack">
      <div class="row">
        <h2 class="grow">Rooms</h2>
        {rooms.length > FIRST_SHOWN && (
          <input
            type="search"
            class="input"
            aria-label="Find a room"
            placeholder="Find a room"
            onInput={(event) => setQuery(event.currentTarget.value)}
          />
        )}
      </div>
      {matching.length === 0 && <p class="muted">No room has that in its name.</p>}
      <ul class="tiles">
        {matching.slice(0, limit).map((room) => (
          <RoomCard key={room.id} room={room} {...rest} />
        ))}
      </ul>
      {matching.length > limit && (
        <Button label="Show more" kind="outline" onClick={() => setLimit(2 * limit)} />
      )}
    </section>
  );
}
