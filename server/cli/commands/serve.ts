import type { LevelWithSilent } from 'pino';
import { startServer } from '../../index.ts';
import { announce } from '../local/announce.ts';
import { type ListenOptions, recordOwner, serverOptionsOf } from '../local/local-server.ts';
import { aborted, interruption, print } from '../output/terminal.ts';

export interface ServeOptions extends ListenOptions {
  database?: string;
  redis?: string;
  blobs?: string;
  maxRoomGb?: number;
  maxConnections?: number;
  logLevel: LevelWithSilent;
  json?: boolean;
}

export async function serve(options: ServeOptions): Promise<void> {
  const { database, redis, blobs, maxRoomGb, maxConnections, logLevel } = options;
  const signal = interruption();
  const limits = {
    ...(maxRoomGb && { roomBytes: maxRoomGb * 1e9 }),
    ...(maxConnections && { connections: maxConnections }),
  };
  const settings = { ...serverOptionsOf(options), database, redis, blobs, limits, logLevel };
  const server = await startServer(settings);
  if (!database) await recordOwner(server, options);
  // The output of a service usually goes to a log, which must not hold the server's key.
  if (options.json || process.stdout.isTTY) await announce(server, undefined, options);
  else print(`${server.publicBase ?? server.url} (--json prints the link with the server's key)`);
  await aborted(signal);
  await server.close();
}
