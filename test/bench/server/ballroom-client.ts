import { WebSocket } from 'ws';
import { connect } from '#shared/sync/connect';
import type { Join } from './contender.ts';

let joins = 0;

/** Reads motion frames and throws them away. */
class CarelessSocket extends WebSocket {
  override emit(name: string, ...details: unknown[]): boolean {
    return (name === 'message' && details[1] === true) || super.emit(name, ...details);
  }
}

/** An address is an edit link and a view link for each node. The nodes take turns. */
export const join: Join = async (address, isMover, decodes = true) => {
  const links = address.split(' ');
  const client = connect(links[(2 * joins++ + (isMover ? 0 : 1)) % links.length], {
    WebSocket: decodes ? WebSocket : CarelessSocket,
  });
  await client.ready;
  const { id } = client.self;
  return {
    id,
    move: (camera) => client.setPresence({ camera }),
    watch: (other, seen) =>
      void client.on('motion', () => seen(client.viewers.get(String(other))?.camera?.pan)),
    present: () =>
      client.edit([{ type: 'settings', fields: { presenter: { viewer: id, calledAt: client.now() } } }]),
    follow: (other) => client.setPresence({ following: String(other) }),
    shownPan: (other) => client.cameraOf(String(other))?.camera.pan,
  };
};
