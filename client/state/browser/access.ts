import { BallroomError } from '#shared/protocol/errors';
import { type RoomLink, roleOfSecret } from '#shared/protocol/link';
import { isAtLeast, type Role } from '#shared/room/document';
import type { RoomClient } from '#shared/sync/client';
import { connect } from '#shared/sync/connect';
import { type Address, readAddress } from './address.ts';
import { identity, ownColour, ownName } from './identity.ts';
import { recall, remember } from './storage.ts';
import { joinBrowserTabs } from './tabs.ts';

const REFUSALS = ['unauthorised', 'link-replaced'];

/** Keeps the secret of a link that can write in this browser, so that the address bar need not hold it. */
function keepSecret({ room, secret }: RoomLink): void {
  if (roleOfSecret(secret) !== 'view') remember(`room:${room}`, secret);
}

export function forgetSecret(room: string): void {
  remember(`room:${room}`, null);
}

/** Whether the home page would list this server's rooms here. */
export function holdsServerKey(): boolean {
  return Boolean(recall(`server:${readAddress(location.href).base}`));
}

/** The strongest first. Another site can put an embed under the viewer's hand, so that gets no stored secret. */
function secretsFor({ room, secret, embed }: Address): string[] {
  const stored = embed || window.top !== window ? null : recall(`room:${room}`);
  const roleOf = (text: string | null): Role => roleOfSecret(text ?? '') ?? 'view';
  const ordered = isAtLeast(roleOf(secret), roleOf(stored)) ? [secret, stored] : [stored, secret];
  return [...new Set(ordered)].filter((text): text is string => Boolean(text));
}

/** Resolves once the room has let this viewer in. `onWaiting` is called when the server does not answer. */
export async function enterRoom(address: Address, onWaiting: () => void): Promise<RoomClient> {
  const room = address.room ?? '';
  const viewer = { identity: identity.peek(), name: ownName.peek(), colour: ownColour.peek() };
  let refusal: unknown = new BallroomError(
    'unauthorised',
    'This link lacks its key, the part after #. Ask for the whole link.',
  );
  for (const secret of secretsFor(address)) {
    const client = connect({ base: address.base, room, secret }, viewer);
    const stopWaiting = client.on(
      'status',
      (status) => ['offline', 'silent'].includes(status) && onWaiting(),
    );
    try {
      await client.ready;
      if (!address.embed) keepSecret(client.link);
      joinBrowserTabs(client);
      // Two tabs that open together in a new browser each make a token, and the last one stored stands.
      identity.subscribe((token) => token !== viewer.identity && location.reload());
      return client;
    } catch (error) {
      if (!(error instanceof BallroomError && REFUSALS.includes(error.code))) throw error;
      if (secret === recall(`room:${room}`)) forgetSecret(room);
      refusal = error;
    } finally {
      stopWaiting();
    }
  }
  throw refusal;
}

/** Shows the address with another key, or with none, and without the view that it opened on. */
export function showKey(secret: string | null): void {
  const options = new URLSearchParams(location.hash.slice(1));
  for (const name of ['key', 'view', 'camera', 'frame']) options.delete(name);
  const fragment = [secret && `key=${secret}`, options.toString()].filter(Boolean).join('&');
  history.replaceState(null, '', location.pathname + location.search + (fragment && `#${fragment}`));
}
