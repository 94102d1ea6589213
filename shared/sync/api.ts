import { BallroomError, errorFrom, type Problem } from '../protocol/errors.ts';
import { formatLink, type RoomLink, type ServerLink } from '../protocol/link.ts';
import type { LinkName, RoomInfo, RoomListing } from '../protocol/rooms.ts';
import type { Role } from '../room/document.ts';

async function refusalOf(response: Response): Promise<BallroomError> {
  const body = (await response.json().catch(() => null)) as { error?: Problem } | null;
  if (body?.error?.code) return errorFrom(body.error);
  const code = response.status === 413 ? 'too-large' : response.status >= 500 ? 'unavailable' : 'not-found';
  return new BallroomError(code, `Something in front of the server answered with status ${response.status}.`);
}

export function unreachable(base: string, cause?: unknown): BallroomError {
  const message = `The server at ${base} cannot be reached. Check that it is running.`;
  return new BallroomError('unreachable', message, { cause });
}

/** Fetches a path under `api/` with a link's secret, and throws the server's coded errors. */
export async function request(
  { base, secret }: ServerLink,
  path: string,
  init: RequestInit = {},
): Promise<Response> {
  const headers = new Headers(init.headers);
  headers.set('authorization', `Bearer ${secret}`);
  const response = await fetch(`${base}api/${path}`, { ...init, headers }).catch((error) => {
    throw init.signal?.aborted ? error : unreachable(base, error);
  });
  if (!response.ok) throw await refusalOf(response);
  return response;
}

/** Fetches a path under the room's address; the empty path is the room itself. */
export function requestRoom(link: RoomLink, path: string, init?: RequestInit): Promise<Response> {
  return request(link, `rooms/${link.room}${path && `/${path}`}`, init);
}

export function postJson(body: unknown): RequestInit {
  return { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
}

export async function readJson<Body>(response: Promise<Response>): Promise<Body> {
  return (await (await response).json()) as Body;
}

/** The newest first. With a `source`, only the room that was made with it. */
export function listRooms(
  server: ServerLink,
  { sizes, source }: { sizes?: boolean; source?: string } = {},
): Promise<RoomListing[]> {
  const query = new URLSearchParams({ ...(sizes && { sizes: 'true' }), ...(source && { source }) });
  return readJson(request(server, `rooms?${query}`));
}

/** `source` is any text that stands for what the room is made from, to find it by later. */
export function createRoom(
  server: ServerLink,
  room: { name: string; source?: string },
): Promise<RoomListing> {
  return readJson(request(server, 'rooms', postJson(room)));
}

export function readRoomInfo(link: RoomLink): Promise<RoomInfo> {
  return readJson(requestRoom(link, ''));
}

/** Disconnects the link's holders. Takes the owner's link, and gives the new secrets. `weaker` replaces those too. */
export function replaceLink(link: RoomLink, name: LinkName, { weaker = false } = {}): Promise<RoomInfo> {
  return readJson(requestRoom(link, `links/${name}?weaker=${weaker}`, { method: 'POST' }));
}

export async function deleteRoom(link: RoomLink): Promise<void> {
  await requestRoom(link, '', { method: 'DELETE' });
}

export function linksOf(
  base: string,
  { id, secrets }: Pick<RoomListing, 'id' | 'secrets'>,
): Record<Role, string> {
  const link = (role: Role): string => formatLink({ base, room: id, secret: secrets[role] });
  return { owner: link('owner'), edit: link('edit'), view: link('view'), comment: link('comment') };
}
