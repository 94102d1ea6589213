import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { BallroomError } from '#shared/protocol/errors';

/** Gives the reason to refuse a request, if there is one. */
export type OriginCheck = (headers: IncomingHttpHeaders) => BallroomError | undefined;

function parse(address: string): URL | undefined {
  return URL.canParse(address) ? new URL(address) : undefined;
}

/** macOS changes the machine's name with the network, as from `mac.local` to `mac.example.edu`. */
function machineNames(): string[] {
  const name = hostname().toLowerCase();
  return [name, `${name.split('.')[0]}.local`];
}

/**
 * A Host must be an IP address or a name known to be ours, which stops DNS rebinding; its port is free, for
 * tunnels. An Origin must be that same host, or one of `allowed`, where `*` stands for any.
 */
export function createOriginCheck(allowed: readonly string[]): OriginCheck {
  const urls = allowed.flatMap((address) => {
    const url = parse(address);
    if (address === '*') return [];
    if (url?.protocol.startsWith('http')) return [url];
    throw new BallroomError('invalid', `"${address}" is not an address such as https://example.org.`);
  });
  const names = new Set(['localhost', ...machineNames(), ...urls.map((url) => url.hostname)]);
  const origins = new Set(urls.map((url) => url.origin));
  const isOurs = (name: string): boolean =>
    names.has(name) ||
    name.endsWith('.localhost') ||
    name.startsWith('[') ||
    isIP(name) !== 0 ||
    machineNames().includes(name);
  const refuse = (what: string, remedy: string): BallroomError =>
    new BallroomError(
      'foreign-origin',
      `This server does not answer ${what}. Whoever runs it can name that as ${remedy}.`,
    );

  return ({ host, origin }) => {
    const own = parse(`http://${host}`);
    if (!host || !own || !isOurs(own.hostname)) return refuse('to that host name', 'its public URL');
    const isWelcome =
      !origin || origins.has(origin) || allowed.includes('*') || parse(origin)?.host === own.host;
    return isWelcome ? undefined : refuse('pages from that origin', 'an allowed origin');
  };
}
