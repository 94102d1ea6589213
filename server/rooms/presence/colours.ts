import { VIEWER_COLOURS } from '#shared/protocol/colours';
import type { Member } from './member.ts';

const PALETTE = Object.values(VIEWER_COLOURS);

/**
 * New colours for those who have the same one of the palette as somebody else, while any is free. Whoever has had
 * it longest keeps it. Every node comes to the same answer.
 */
export function resolveColours(members: Iterable<Member>): Map<Member, string> {
  const free = new Set(PALETTE);
  const clashing = [...members]
    .filter(({ profile }) => PALETTE.includes(profile.colour))
    .sort((a, b) => a.colouredAt - b.colouredAt || a.id.localeCompare(b.id))
    .filter(({ profile }) => !free.delete(profile.colour));
  const offers = [...free];
  return new Map(clashing.slice(0, offers.length).map((member, index) => [member, offers[index]]));
}
