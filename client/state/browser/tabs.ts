import type { RoomClient } from '#shared/sync/client';

type TabNews = 'taken' | 'left' | 'joined';

export interface Tab {
  /** The user has turned to this tab. */
  take(): void;
  leave(): void;
}

/**
 * A browser's tabs are one viewer, who has one camera and follows one leader. So only the tab that was
 * last in use tells the room of those. `name` is the same for tabs that are one viewer in one room.
 */
export function joinTabs(client: RoomClient, name: string, isVisible: () => boolean): Tab {
  const channel = new BroadcastChannel(`ballroom:${name}`);
  const tell = (news: TabNews): void => channel.postMessage([news, client.self.colour]);
  let inUse = false;

  function setInUse(next: boolean): void {
    inUse = next;
    client.setSpeaking(next);
  }

  function take(): void {
    if (inUse) return;
    setInUse(true);
    tell('taken');
  }

  channel.onmessage = ({ data: [news, colour] }: MessageEvent<[TabNews, string]>): void => {
    if (news === 'taken') {
      setInUse(false);
      // The server may have given this tab another colour before that one joined.
      client.setPresence({ colour });
    } else if (news === 'left' && isVisible()) take();
    // The other tab's hello has replaced the viewer's profile.
    else if (news === 'joined' && inUse) setInUse(true);
  };
  let wasOffline = false;
  const stop = client.on('status', (status) => {
    if (wasOffline && status !== 'offline') tell('joined');
    wasOffline = status === 'offline';
  });
  setInUse(false);
  if (isVisible()) take();
  else tell('joined');

  return {
    take,
    leave() {
      if (inUse) tell('left');
      stop();
      channel.close();
    },
  };
}

/** Joins the browser's other tabs for as long as this page is open. */
export function joinBrowserTabs(client: RoomClient): void {
  const tab = joinTabs(client, client.self.id, () => !document.hidden);
  for (const type of ['focus', 'pointerdown', 'wheel', 'keydown'])
    addEventListener(type, tab.take, { capture: true, passive: true });
  document.addEventListener('visibilitychange', () => document.hidden || tab.take());
  addEventListener('pagehide', ({ persisted }) => persisted || tab.leave());
}
