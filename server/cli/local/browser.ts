import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { randomId } from '#shared/room/ids';

const PATIENCE_MS = 30_000;

function hasScreen({ env, platform }: NodeJS.Process): boolean {
  if (env.BROWSER || env.DISPLAY || env.WAYLAND_DISPLAY || env.WSL_DISTRO_NAME) return true;
  return platform !== 'linux' && !env.SSH_CONNECTION;
}

/** Other users can read a program's arguments, so the browser is given an address that leads to the link once. */
export async function openInBrowser(link: string): Promise<void> {
  if (!hasScreen(process)) return;
  const path = `/${randomId(16)}`;
  const server = createServer((request, response) => {
    if (request.url !== path) return response.writeHead(404).end();
    response.writeHead(302, { location: link, connection: 'close' }).end(stop);
  });
  const timer = setTimeout(stop, PATIENCE_MS);
  function stop(): void {
    clearTimeout(timer);
    server.close().closeAllConnections();
  }
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { default: open } = await import('open');
  await open(`http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`).catch(stop);
}
