import type { Registry } from 'prom-client';
import type { ServerContext } from '../rooms/context.ts';
import type { Counters } from '../rooms/services.ts';

const TOTALS: [name: string, help: string, counter: keyof Counters][] = [
  ['edits', 'Edits that this node stored', 'edits'],
  ['rejected_edits', 'Edits that this node rejected', 'rejections'],
  ['storage_failures', 'Transactions and readings that failed', 'storageFailures'],
  ['dropped_sockets', 'Sockets dropped for being too slow or too fast', 'droppedSockets'],
  ['socket_sent_bytes', 'Bytes of messages sent on sockets', 'bytesSent'],
];

/** The library is loaded on the first scrape, since most servers never have one. */
export async function createRegistry({ counters, rooms, backlog }: ServerContext): Promise<Registry> {
  const { Counter, collectDefaultMetrics, Gauge, Registry } = await import('prom-client');
  const register = new Registry();
  const gauge = (name: string, help: string, read: () => number): void => {
    new Gauge({
      name: `ballroom_${name}`,
      help,
      registers: [register],
      collect(): void {
        this.set(read());
      },
    });
  };
  collectDefaultMetrics({ register });
  gauge('connections', 'Open sockets', () => counters.connections);
  gauge('backlog_bytes', 'Bytes that wait for slow clients', () => backlog.bytes);
  gauge('open_rooms', 'Rooms in memory', () => rooms.openCount);
  for (const [name, help, counter] of TOTALS) {
    new Counter({
      name: `ballroom_${name}_total`,
      help,
      registers: [register],
      collect(): void {
        this.reset();
        this.inc(counters[counter]);
      },
    });
  }
  return register;
}
