import { ROLES, type Role } from '../room/document.ts';
import { BallroomError } from './errors.ts';

/** The server's own link, `BASE#key=SECRET`, which lists and creates rooms. */
export interface ServerLink {
  /** The server's address, ending in a slash. */
  base: string;
  secret: string;
}

/** The parts of a link: `BASE?room=ROOM#key=SECRET`. The secret sits in the fragment, which no server is sent. */
export interface RoomLink extends ServerLink {
  room: string;
}

const TOKEN = /^[\w-]{1,64}$/;

export function formatLink({ base, room, secret }: RoomLink): string {
  return `${base}?room=${room}#key=${secret}`;
}

export function formatServerLink({ base, secret }: ServerLink): string {
  return `${base}#key=${secret}`;
}

function parseAddress(text: string): URL {
  // The text may hold a secret, so no message repeats it.
  try {
    if (/^\s*https?:\/\//i.test(text)) return new URL(text);
  } catch {
    // `URL.canParse` takes Safari 17.
  }
  throw new BallroomError('invalid', 'A link starts with http:// or https://. Copy the whole link.');
}

export function parseServerLink(text: string): ServerLink {
  const url = parseAddress(text);
  const secret = new URLSearchParams(url.hash.slice(1)).get('key') ?? '';
  if (!TOKEN.test(secret)) {
    throw new BallroomError(
      'invalid',
      'The link lacks its #key= part. Copy the whole link, in quotes in a shell.',
    );
  }
  return { base: url.origin + url.pathname.replace(/(\/index\.html|\/)?$/, '/'), secret };
}

export function parseLink(text: string): RoomLink {
  const room = parseAddress(text).searchParams.get('room') ?? '';
  if (!TOKEN.test(room)) {
    throw new BallroomError('invalid', "The link names no room. Copy a room's link from its Share button.");
  }
  return { ...parseServerLink(text), room };
}

/** A secret starts with its role's first letter. Only the server can say whether it is a true one. */
export function roleOfSecret(secret: string): Role | undefined {
  return ROLES.find((role) => role[0] === secret[0]);
}
