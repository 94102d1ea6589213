import { WebSocket } from 'ws';
import { connect } from '#shared/sync/connect';
import type { Join } from './contender.ts';

export const join: Join = async (address, isMover) => {
  const client = connect(address.split(' ')[isMover ? 0 : 1], { WebSocket });
  await client.ready;
  const { id } = client.self;
  return {
    id,
    move: (camera) => client.setPresence({ camera }),
    watch: (other, seen) =>
      void client.on('motion', () => seen(client.viewers.get(String(other))?.camera?.pan)),
    present: () =>
      client.edit([{ type: 'settings', fields: { presenter: { viewer: id, calledAt: client.now() } } }]),
    shownPan: (other) => client.cameraOf(String(other))?.camera.pan,
  };
};
