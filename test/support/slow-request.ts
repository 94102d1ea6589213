import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { parseLink } from '#shared/protocol/link';

/** A POST to a room whose body is still to come, once the server has its headers. */
export async function startRequest(link: string, path: string) {
  const { base, room, secret } = parseLink(link);
  const headers = { authorization: `Bearer ${secret}`, expect: '100-continue' };
  const request = httpRequest(`${base}api/rooms/${room}/${path}`, { method: 'POST', headers });
  const failure = new Promise((resolve) => request.on('error', resolve));
  await once(request, 'continue');
  return { request, failure };
}
