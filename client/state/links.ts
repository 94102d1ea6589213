import { effect, type ReadonlySignal, signal } from '@preact/signals';
import { retry } from '#shared/async/retry';
import type { LinkName, RoomSecrets } from '#shared/protocol/rooms';
import { readRoomInfo, replaceLink } from '#shared/sync/api';
import type { RoomClient } from '#shared/sync/client';
import { showKey } from './browser/access.ts';
import { formatAddress, type Opening } from './browser/address.ts';

export interface Links {
  /** Kept up as links are replaced. */
  secrets: ReadonlySignal<RoomSecrets>;
  /** The server's address as other people reach it. */
  base(): string;
  linkTo(opening?: Opening, name?: LinkName, embed?: boolean): string;
  replace(name: LinkName, options: { weaker: boolean }): Promise<void>;
}

export function isLoopback(address: string): boolean {
  return /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(address).hostname);
}

/** The room's links by role. People copy and project the address bar, so it is kept to the view link. */
export function createLinks(client: RoomClient, embedded: boolean): Links {
  const { link } = client;
  const secrets = signal(client.secrets);
  const publicBase = signal<string | null>(null);
  const base = (): string => publicBase.value ?? link.base;

  client.on('secrets', (fresh) => {
    secrets.value = fresh;
  });
  if (!embedded) effect(() => showKey(secrets.value.view));
  if (isLoopback(link.base)) {
    retry(() => readRoomInfo(link)).then(
      (info) => {
        publicBase.value = info.publicBase;
      },
      // A refusal here also closes the connection, which is where the viewer hears of it.
      () => {},
    );
  }
  return {
    secrets,
    base,
    linkTo(opening, name = 'view', embed = false) {
      const secret = secrets.value[name] ?? secrets.value.view;
      if (name === 'pictures')
        return `${base()}api/rooms/${link.room}/picture.png?size=1280x720&token=${secret}`;
      return formatAddress({ base: base(), room: link.room, secret }, opening, embed);
    },
    async replace(name, options) {
      secrets.value = (await replaceLink(link, name, options)).secrets;
      const { owner } = secrets.value;
      if (name !== 'owner' || !owner) return;
      showKey(owner);
      location.reload();
    },
  };
}
