import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { networkInterfaces } from 'node:os';
import { BallroomError } from '#shared/protocol/errors';
import { lanAddress } from './lan-address.ts';

const EVERY_ADDRESS = ['0.0.0.0', '::'];
/** A lecture hall connects in the same second. */
const BACKLOG = 8192;

export async function listen(port: number, host: string): Promise<Server> {
  // An upload may take hours, so only silence ends a request. Idle connections outlast a proxy's usual 60 s.
  const server = createServer({ requestTimeout: 0, headersTimeout: 60_000, keepAliveTimeout: 65_000 });
  server.setTimeout(15 * 60_000);
  await once(server.listen({ port, host, backlog: BACKLOG }), 'listening').catch((cause) => {
    const problem = cause.code === 'EADDRINUSE' ? 'is in use' : `cannot be opened on ${host} (${cause.code})`;
    throw new BallroomError(
      'unavailable',
      `Port ${port} ${problem}. Choose another, or 0 for any free one.`,
      { cause },
    );
  });
  return server;
}

function baseOf(address: string, port: number): string {
  return `http://${address.includes(':') ? `[${address}]` : address}:${port}/`;
}

/** The address for this machine, and the one for others on its network, if they can reach the server. */
export function addressesOf(server: Server): { port: number; local: string; lan: string | null } {
  const { address, port } = server.address() as AddressInfo;
  if (!EVERY_ADDRESS.includes(address)) return { port, local: baseOf(address, port), lan: null };
  const outward = lanAddress(networkInterfaces());
  return { port, local: baseOf('127.0.0.1', port), lan: outward ? baseOf(outward, port) : null };
}
