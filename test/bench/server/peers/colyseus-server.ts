import { matchMaker, Room, Server } from '@colyseus/core';
import { Encoder, schema, t } from '@colyseus/schema';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { INTERVAL, type Serve } from '../contender.ts';

const Camera = schema(
  { x: t.float32(), y: t.float32(), z: t.float32(), pan: t.angle(), pitch: t.angle() },
  'Camera',
);
const State = schema({ cameras: t.map(Camera) }, 'State');

class CameraRoom extends Room {
  state = new State();
  patchRate = INTERVAL;
  autoDispose = false;

  onCreate() {
    this.onMessage(0, (client, [x, y, z, pan, pitch]) => {
      const { cameras } = this.state;
      if (!cameras.has(client.sessionId)) cameras.set(client.sessionId, new Camera());
      const camera = cameras.get(client.sessionId);
      camera.x = x;
      camera.y = y;
      camera.z = z;
      camera.pan = pan;
      camera.pitch = pitch;
    });
  }

  onLeave(client) {
    this.state.cameras.delete(client.sessionId);
  }
}

export const serve: Serve = async ({ rooms }) => {
  Encoder.BUFFER_SIZE = 64 * 1024;
  const transport = new WebSocketTransport();
  const server = new Server({ transport, greet: false, gracefullyShutdown: false });
  server.define('cameras', CameraRoom);
  await server.listen(0, '127.0.0.1', 8192);
  const made = await Promise.all(Array.from({ length: rooms }, () => matchMaker.createRoom('cameras', {})));
  return made.map(({ roomId }) => `http://127.0.0.1:${transport.server.address().port}#${roomId}`);
};
