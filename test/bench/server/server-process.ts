import { subscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { offer } from './calls.ts';
import { type Contender, MODULES, type Serve, type Workload } from './contender.ts';

const sockets = new Set<Socket>();

subscribe('net.server.socket', (message) => {
  const { socket } = message as { socket: Socket };
  sockets.add(socket.once('close', () => sockets.delete(socket)));
});

const functions = {
  async serve(contender: Contender, workload: Workload, equalRates: boolean) {
    const { serve }: { serve: Serve } = await import(`${MODULES[contender]}-server.ts`);
    return serve(workload, equalRates);
  },
  usage() {
    const { user, system } = process.cpuUsage();
    const bytes = [...sockets].reduce((sum, socket) => sum + socket.bytesWritten, 0);
    return { seconds: performance.now() / 1000, cpu: (user + system) / 1e6, bytes };
  },
  async memory() {
    for (let round = 0; round < 3; round++) {
      gc?.();
      await sleep(50);
    }
    return process.memoryUsage.rss();
  },
};

export type ServerFunctions = typeof functions;

offer(functions);
