import { effect, type ReadonlySignal, signal } from '@preact/signals';
import { retry } from '#shared/async/retry';
import type { LinkName, RoomInfo } from '#shared/protocol/rooms';
import { readRoomInfo, replaceLink } from '#shared/sync/api';
import type { RoomClient } from '#shared/sync/client';
import { showKey } from './access.ts';
import { formatAddress, type Opening } from './address.ts';

export interface Links {
  /** Null until the server has answered. */
  info: ReadonlySignal<RoomInfo | null>;
  /** The server's address as other people reach it. */
  base(): string;
  linkTo(opening?: Opening, name?: LinkName, embed?: boolean): string;
  /** Another owner may have replaced a link since. */
  refresh(): Promise<void>;
  replace(name: LinkName): Promise<void>;
}

export function isLoopback(address: string): boolean {
  return /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(address).hostname);
}

/** The room's links by role. People copy and project the address bar, so it is kept to the view link. */
export function createLinks(client: RoomClient, embedded: boolean): Links {
  const { link } = client;
  const info = signal<RoomInfo | null>(null);
  const viewSecret = (): string | null =>
    info.value?.secrets.view ?? (client.self.role === 'view' ? link.secret : null);
  const base = (): string => (isLoopback(link.base) && info.value?.publicBase) || link.base;

  async function refresh(): Promise<void> {
    // A refusal here also closes the connection, which is where the viewer hears of it.
    info.value = await retry(() => readRoomInfo(link)).catch(() => info.peek());
  }

  if (!embedded) effect(() => showKey(viewSecret()));
  void refresh();
  return {
    info,
    base,
    refresh,
    linkTo(opening, name = 'view', embed = false) {
      const secret = info.value?.secrets[name] ?? viewSecret() ?? '';
      if (name === 'pictures')
        return `${base()}api/rooms/${link.room}/picture.png?size=1280x720&token=${secret}`;
      return formatAddress({ base: base(), room: link.room, secret }, opening, embed);
    },
    async replace(name) {
      info.value = await replaceLink(link, name);
      const { owner } = info.value.secrets;
      if (name !== 'owner' || !owner) return;
      showKey(owner);
      location.reload();
    },
  };
}
