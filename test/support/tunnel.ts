import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

export interface Tunnel {
  /** The port to forward to, which may change. */
  target: number;
  /** While true, new connections are turned away. */
  blocked: boolean;
  /** New connections wait for this, which spares a test the clients' backoff. */
  held?: Promise<unknown>;
  /** While true, what the server sends is thrown away. */
  deaf: boolean;
  /** The same link, through the tunnel. */
  reroute(link: string): string;
  cut(): void;
}

/** A forwarded port on loopback that a test can break. It closes when the test ends. */
export async function openTunnel(target: number): Promise<Tunnel> {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, async (near) => {
    near.on('error', () => {});
    await tunnel.held;
    if (tunnel.blocked || near.destroyed) return void near.destroy();
    const far = connect({ port: tunnel.target, host: '127.0.0.1', noDelay: true }).on('error', () => {});
    sockets.add(near);
    near.pipe(far);
    far.on('data', (bytes) => tunnel.deaf || near.write(bytes)).on('close', () => near.end());
    near.on('close', () => {
      sockets.delete(near);
      far.destroy();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const tunnel: Tunnel = {
    target,
    blocked: false,
    deaf: false,
    reroute: (link) => link.replace(/:\d+/, `:${(server.address() as AddressInfo).port}`),
    cut() {
      for (const socket of sockets) socket.destroy();
    },
  };
  onTestFinished(() => {
    tunnel.cut();
    server.close();
  });
  return tunnel;
}
