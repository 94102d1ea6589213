import { Client } from '@colyseus/sdk';
import type { Join } from '../contender.ts';

export const join: Join = async (address) => {
  const [endpoint, id] = address.split('#');
  const room = await new Client(endpoint).joinById(id);
  await new Promise((resolve) => room.onStateChange.once(resolve));
  return {
    id: room.sessionId,
    move: ({ position, pan, pitch }) => room.send(0, [...position, pan, pitch]),
    watch: (id, seen) => room.onStateChange(({ cameras }) => seen(cameras.get(id)?.pan)),
  };
};
