import { formatServerLink } from '#shared/protocol/link';
import type { RoomListing } from '#shared/protocol/rooms';
import { linksOf } from '#shared/sync/api';
import type { Owner } from '../../imports/owner.ts';
import { print, printJson, say } from '../output/terminal.ts';

const PURPOSES: Record<string, string> = {
  owner: 'Yours',
  edit: 'To edit',
  view: 'To view',
  comment: 'To comment',
  home: 'All rooms',
};

/** Prints a room's links, or without a room the server's own. */
export async function announce(
  { link, publicBase }: Pick<Owner, 'link' | 'publicBase'>,
  room: RoomListing | undefined,
  { json, lan }: { json?: boolean; lan?: boolean },
): Promise<void> {
  const url = publicBase ?? link.base;
  const links = room ? linksOf(url, room) : { home: formatServerLink({ ...link, base: url }) };
  if (json) printJson({ url, links });
  else for (const [role, text] of Object.entries(links)) print(`${PURPOSES[role].padEnd(10)} ${text}`);
  if (lan && !publicBase)
    say('This machine has no network address that phones could reach. Give one with --public-url.');
  if (lan && publicBase && 'view' in links) {
    const { renderANSI } = await import('uqr');
    console.error(renderANSI(links.view, { border: 2 }));
    say('Phones on this network can scan this code to view the room.');
  }
}
