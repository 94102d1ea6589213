import type { Row, Suite } from '../suite.ts';
import { playRows, streamRows } from './page.ts';
import { type BenchServer, startServe } from './server.ts';
import { crowdRows, soakRows } from './viewers.ts';

const TRIALS: Record<string, (server: BenchServer) => Promise<Row[]>> = {
  stream: streamRows,
  'play-100k': (server) => playRows(server, 'play-100k', 100_000, 360),
  'play-1m': (server) => playRows(server, 'play-1m', 1_000_000, 90),
  viewers: crowdRows,
  soak: soakRows,
};

export const suite: Suite = async function* (wanted) {
  const everything = wanted('');
  for (const [id, trial] of Object.entries(TRIALS)) {
    if (!wanted(id) || (id === 'soak' && everything)) continue;
    const server = await startServe();
    yield* await trial(server).finally(server.stop);
  }
};
