import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { enterRoom } from '../state/browser/access.ts';
import { readAddress } from '../state/browser/address.ts';
import '../state/browser/theme.ts';
import './app.css';
import type { Contents } from './hud/fill-room.ts';
import { lazy } from './lazy.tsx';
import { RoomPage } from './room-page.tsx';

const Home = lazy(async () => (await import('./home/home.tsx')).Home);

export function App(): VNode {
  const [{ address, contents }, setPlace] = useState(() => ({
    address: readAddress(location.href),
    contents: undefined as Contents | undefined,
  }));
  useEffect(() => {
    // Going back, or pasting a link that differs only in its fragment, loads no page by itself.
    addEventListener('popstate', () => location.reload());
  }, []);

  /** Without loading a page, which would lose the dropped files. */
  function enterNewRoom(link: string, contents: Contents): void {
    history.pushState(null, '', link);
    setPlace({ address: readAddress(link), contents });
  }

  if (address.room === null) return <Home address={address} onEnter={enterNewRoom} />;
  return <RoomPage address={address} enter={enterRoom} contents={contents} />;
}
