import { io } from 'socket.io-client';
import type { Join } from '../contender.ts';

const ANGLE_STEP = (2 * Math.PI) / 16384;
const LENGTH_STEP = 0.03;

export const join: Join = async (address) => {
  const [endpoint, room] = address.split('#');
  const socket = io(endpoint, { transports: ['websocket'], forceNew: true, auth: { room } });
  return {
    id: await new Promise((resolve) => socket.once('welcome', resolve)),
    move({ position, pan, pitch }) {
      const steps = [...position.map((length) => length / LENGTH_STEP), pan / ANGLE_STEP, pitch / ANGLE_STEP];
      socket.emit('c', steps.map(Math.round));
    },
    watch(id, seen) {
      socket.on('c', (entries) => {
        const entry = entries.find(([mover]) => mover === id);
        if (entry) seen(entry[4] * ANGLE_STEP);
      });
    },
  };
};
