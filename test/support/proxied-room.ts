import { randomBytes } from 'node:crypto';
import { expect } from 'vitest';
import { WebSocket } from 'ws';
import { parseLink } from '#shared/protocol/link';
import { createRoom, linksOf, replaceLink } from '#shared/sync/api';
import type { RunningServer } from '../../server/index.ts';
import { addLayer } from './records.ts';
import { joinRoom, nextEvent, until } from './server.ts';

/** Does through the address `base` all that a browser does. */
export async function useRoomThrough(server: RunningServer, base: string): Promise<void> {
  class BrowserSocket extends WebSocket {
    constructor(address: string) {
      super(address, { origin: new URL(base).origin });
    }
  }
  const links = linksOf(base, await createRoom({ ...server.link, base }, { name: 'Behind' }));
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(links.view)).text());
  const { status, headers } = await fetch(new URL(script, links.view));
  expect([status, headers.get('content-encoding')]).toEqual([200, expect.stringMatching(/gzip|br/)]);

  const [editor, viewer] = await Promise.all(
    [links.edit, links.view].map((link) => joinRoom(link, { WebSocket: BrowserSocket })),
  );
  const large = randomBytes(3e6);
  await addLayer(editor, 'one');
  await until(viewer, () => viewer.document.layers.one);
  expect(large.equals(await viewer.readBlob(await editor.writeBlob(large)))).toBe(true);

  const told = nextEvent(viewer, 'error');
  await replaceLink(parseLink(links.owner), 'view');
  expect((await told).code).toBe('link-replaced');
}
