import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import type { RoomLink } from '#shared/protocol/link';
import type { RoomClient, RoomEvents } from '#shared/sync/client';
import { type ConnectOptions, connect } from '#shared/sync/connect';
import { type RunningServer, type ServerOptions, startServer } from '../../server/index.ts';

/** A server with temporary data, which also answers to the browser tests' LAN name. The caller closes it. */
export function startTestServer(options: ServerOptions = {}): Promise<RunningServer> {
  return startServer({ allowOrigins: ['http://lan.test'], ...options });
}

/** A server that closes when the test ends. */
export async function serverForTest(options: ServerOptions = {}): Promise<RunningServer> {
  const server = await startTestServer(options);
  onTestFinished(() => server.close());
  return server;
}

/** A directory that is removed when the test ends. */
export function temporaryDirectory(): string {
  const directory = mkdtempSync(join(tmpdir(), 'ballroom-test-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** Joins a room until the test ends. */
export async function joinRoom(link: RoomLink | string, options: ConnectOptions = {}): Promise<RoomClient> {
  const client = connect(link, { WebSocket, ...options });
  onTestFinished(() => client.close().catch(() => {}));
  await client.ready;
  return client;
}

export function nextEvent<Name extends keyof RoomEvents>(
  client: RoomClient,
  name: Name,
): Promise<RoomEvents[Name]> {
  return new Promise((resolve) => {
    const stop = client.on(name, (event) => {
      stop();
      resolve(event);
    });
  });
}

/** Resolves on the first of the client's events after which the condition holds. */
export function until(client: RoomClient, condition: () => unknown): Promise<void> {
  return new Promise((resolve) => {
    const check = (): void => {
      if (!condition()) return;
      for (const stop of stops) stop();
      resolve();
    };
    const stops = (['document', 'status', 'viewers', 'motion', 'notices'] as const).map((name) =>
      client.on(name, check),
    );
    check();
  });
}

export function allSaved(client: RoomClient): Promise<void> {
  return until(client, () => client.status === 'saved');
}
