import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import { LINK_NAMES, type LinkName, type RoomSecrets } from '#shared/protocol/rooms';
import { isAtLeast, ROLES, type Role } from '#shared/room/document';
import type { Generations } from '../store/room-log.ts';

/** The first letter of what it opens, then 128 bits. */
function derive(key: string, kind: string, subject: string): string {
  return (
    kind[0] + createHmac('sha256', key).update(`${kind}/${subject}`).digest().toString('base64url', 0, 16)
  );
}

export function serverSecret(key: string): string {
  return derive(key, 'server', '');
}

export function roomSecrets(key: string, room: string, generations: Generations): Required<RoomSecrets> {
  const secret = (role: Role): string => derive(key, role, `${room}/${generations[role]}`);
  // Every viewer is told the pictures' token, so it must not outlive the view link.
  const pictures = derive(key, 'pictures', `${room}/${generations.view}/${generations.pictures}`);
  return {
    owner: secret('owner'),
    edit: secret('edit'),
    comment: secret('comment'),
    view: secret('view'),
    pictures,
  };
}

export function isSameSecret(given: string, expected: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}

export function linkOpenedBy(secret: string, secrets: Required<RoomSecrets>): LinkName | undefined {
  return LINK_NAMES.find((name) => name[0] === secret[0] && isSameSecret(secret, secrets[name]));
}

export function secretsKnownTo(role: Role, secrets: Required<RoomSecrets>): RoomSecrets {
  const known = ROLES.filter((name) => isAtLeast(role, name)).map((name) => [name, secrets[name]]);
  return { ...Object.fromEntries(known), pictures: secrets.pictures };
}

/** The public id of the holder of a private token. It differs from room to room. */
export function viewerId(room: string, identity: string): string {
  return createHash('sha256').update(`${room}/${identity}`).digest('hex').slice(0, 20);
}
