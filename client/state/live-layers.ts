import type { ReadonlySignal } from '@preact/signals';
import { createEmitter } from '#shared/async/emitter';
import type { LiveFeed } from '#shared/live/feed';
import type { RoomClient } from '#shared/sync/client';
import { sayError } from './messages.ts';

export type LiveLayers = Pick<LiveFeed, 'datasets' | 'shown' | 'onChange'>;

/** The room's live feed. Its script is fetched only once the room has a live layer. */
export function followLiveLayers(
  client: RoomClient,
  frozen: ReadonlySignal<ReadonlyMap<string, number>>,
): LiveLayers {
  const events = createEmitter<{ change: undefined }>();
  const layers = {
    datasets: new Map() as LiveFeed['datasets'],
    shown: new Map() as LiveFeed['shown'],
    onChange: (listener: () => void): (() => void) => events.on('change', listener),
  };

  async function start(): Promise<void> {
    const feed = (await import('#shared/live/feed')).createLiveFeed(client);
    frozen.subscribe((held) => feed.setFrozen(held));
    feed.setHidden(document.hidden);
    document.addEventListener('visibilitychange', () => feed.setHidden(document.hidden));
    feed.onChange(() => {
      Object.assign(layers, { datasets: feed.datasets, shown: feed.shown });
      events.emit('change');
    });
  }

  function startIfLive(): void {
    if (!client.notices.some(({ kind }) => kind === 'live')) return;
    stopWaiting();
    start().catch(sayError);
  }

  const stopWaiting = client.on('notices', startIfLive);
  startIfLive();
  return layers;
}
