import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { RoomClient } from '#shared/sync/client';
import { createRenderer } from '../render/create-renderer.ts';
import type { Address } from '../state/browser/address.ts';
import { type OpenRoom, openRoom } from '../state/open-room.ts';
import type { RoomFile } from '../state/workspace.ts';
import type { Contents } from './hud/fill-room.ts';
import type { HudProps } from './hud/hud.tsx';
import { lazy } from './lazy.tsx';
import { Notice, Waiting } from './notice.tsx';
import { Refusal } from './refusal.tsx';

interface RoomPageProps {
  address: Address;
  /** `onWaiting` is called when the server does not answer. */
  enter(address: Address, onWaiting: () => void): Promise<RoomClient>;
  file?: RoomFile;
  contents?: Contents;
}

const Hud = lazy(async () => (await import('./hud/hud.tsx')).Hud);

/** The first picture gets the network to itself, but not for longer than this. */
const HUD_DELAY_MILLISECONDS = 1500;

function RoomInterface(props: HudProps): VNode {
  const { room } = props;
  const [overdue, setOverdue] = useState(() => Object.keys(room.client.document.layers).length === 0);
  useEffect(() => {
    const timer = setTimeout(() => setOverdue(true), HUD_DELAY_MILLISECONDS);
    return () => clearTimeout(timer);
  }, []);
  if (room.closure.value) return <Refusal error={room.closure.value} />;
  return room.pictured.value || overdue ? <Hud {...props} /> : <Waiting text="Opening…" />;
}

export function RoomPage({ address, enter, file, contents }: RoomPageProps): VNode {
  const stage = useRef<HTMLDivElement>(null);
  const [state, setState] = useState<'connecting' | 'unanswered' | { room: OpenRoom } | { error: unknown }>(
    'connecting',
  );

  useLayoutEffect(() => {
    const element = stage.current;
    if (!element) return;
    const entering = enter(address, () => setState('unanswered'));
    Promise.all([entering, createRenderer(element, { prefer: address.renderer })])
      .then(([client, renderer]) => {
        const room = openRoom(client, renderer, element, address, file);
        // For the browser's console, and for scripts that drive the page.
        Object.assign(window, { ballroom: room });
        setState({ room });
      })
      .catch((error) => setState({ error }));
  }, [address, enter, file]);

  return (
    <main class="room">
      <div ref={stage} class="stage" role="img" aria-label="The room's balls, in 3D" />
      {state === 'connecting' ? (
        <Waiting text="Opening…" />
      ) : state === 'unanswered' ? (
        <Notice title="The server does not answer" text="Check that it is running. This page keeps trying." />
      ) : 'room' in state ? (
        <RoomInterface room={state.room} view={address.opening.view} contents={contents} />
      ) : (
        <Refusal error={state.error} />
      )}
    </main>
  );
}
