import { Upload } from 'lucide-preact';
import type { VNode } from 'preact';
import { useCallback, useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { BallroomError } from '#shared/protocol/errors';
import type { ServerLink } from '#shared/protocol/link';
import type { RoomListing } from '#shared/protocol/rooms';
import { createRoom, linksOf, listRooms } from '#shared/sync/api';
import { showKey } from '../../state/browser/access.ts';
import type { Address } from '../../state/browser/address.ts';
import { recall, remember } from '../../state/browser/storage.ts';
import { messageOf, say, sayError } from '../../state/messages.ts';
import { Button } from '../../widgets/button.tsx';
import { chooseFiles, FileDrop, FORMATS } from '../file-drop.tsx';
import type { Contents } from '../hud/fill-room.ts';
import logo from '../logo.svg';
import { Notice, Waiting } from '../notice.tsx';
import { Toasts } from '../toasts.tsx';
import { Demos } from './demos.tsx';
import './home.css';
import { RoomList } from './room-list.tsx';

interface HomeProps {
  address: Address;
  onEnter(link: string, contents: Contents): void;
}

function Locked({ error, onRetry }: { error: unknown; onRetry(): void }): VNode {
  if (error instanceof BallroomError && ['unauthorised', 'forbidden'].includes(error.code)) {
    return (
      <Notice
        title="You need a link to come in"
        text="To join a room, ask someone in it for its link. If you run this server, open the link that it printed when it started."
      />
    );
  }
  return (
    <Notice title="The rooms cannot be listed" text={messageOf(error)}>
      <Button label="Try again" kind="primary" onClick={onRetry} />
    </Notice>
  );
}

/** Moves the server's key out of the address bar once it is known to work. */
async function openServer(server: ServerLink): Promise<RoomListing[]> {
  if (!server.secret) throw new BallroomError('unauthorised', 'There is no key.');
  const rooms = await listRooms(server, { sizes: true });
  remember(`server:${server.base}`, server.secret);
  showKey(null);
  return rooms;
}

export function Home({ address: { base, secret }, onEnter }: HomeProps): VNode {
  const server = useMemo(() => ({ base, secret: secret ?? recall(`server:${base}`) ?? '' }), [base, secret]);
  const [listing, setListing] = useState<{ rooms: RoomListing[] } | { error: unknown }>();
  const load = useCallback(
    () =>
      openServer(server).then(
        (rooms) => setListing({ rooms }),
        (error) => setListing({ error }),
      ),
    [server],
  );
  useEffect(() => {
    void load();
    const failure = recall('failure', 'sessionStorage');
    if (failure) say(failure, 'error');
    remember('failure', null, 'sessionStorage');
  }, [load]);

  // A double click is one wish.
  const creating = useRef(false);
  function create(name: string, contents: Contents): void {
    if (creating.current) return;
    creating.current = true;
    createRoom(server, { name: name.slice(0, 256) }).then(
      (room) => onEnter(linksOf(base, room).owner, contents),
      (error) => {
        creating.current = false;
        sayError(error);
      },
    );
  }
  const openFiles = (files: File[]): void => create(files[0].name, { files });

  if (!listing) return <Waiting text="Opening…" />;
  if ('error' in listing) return <Locked error={listing.error} onRetry={load} />;
  return (
    <main class="home">
      <header class="row">
        <img src={logo} alt="" width="34" height="34" />
        <h1>Ballroom</h1>
        <p class="muted">Look at atoms, particles, scans and scatter data together.</p>
      </header>
      <section class="drop-zone stack" aria-label="New room">
        <Upload size={26} aria-hidden="true" />
        <h2>Drop a file to open it in a new room</h2>
        <p class="muted">{FORMATS}, gzipped or not.</p>
        <Button label="Choose a file" kind="primary" onClick={() => chooseFiles(openFiles)} />
      </section>
      {listing.rooms.length > 0 && <RoomList base={base} rooms={listing.rooms} onDeleted={load} />}
      <Demos onChoose={(demo, title) => create(title, { demo })} />
      <Toasts />
      <FileDrop text="Drop to open in a new room" onFiles={openFiles} />
    </main>
  );
}
