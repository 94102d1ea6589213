import { createEmitter } from '#shared/async/emitter';
import { Recent } from '#shared/data/recent';
import type { Bus } from './bus.ts';

/** Values are counted and not weighed, so that large ones push out no others. Live frames have their own budget. */
const MOST_VALUES = 2 ** 21;

/** The bus of one process. It is `shared` only when several servers in that process use it. */
export function createMemoryBus({ shared = false } = {}): Bus {
  const channels = createEmitter<Record<string, string>>();
  const values = new Recent<string, Uint8Array>(MOST_VALUES);
  return {
    shared,
    connected: true,
    publish(channel, message): void {
      setImmediate(() => channels.emit(channel, message));
    },
    subscribe(channel, listener, listening): () => void {
      setImmediate(listening);
      return channels.on(channel, listener);
    },
    async set(key, bytes, lifetime): Promise<void> {
      values.set(key, bytes, 1, lifetime);
    },
    async get(key): Promise<Uint8Array | undefined> {
      return values.get(key);
    },
    async delete(key): Promise<void> {
      values.delete(key);
    },
    async claim(key, lifetime): Promise<boolean> {
      if (values.get(key)) return false;
      values.set(key, new Uint8Array(), 1, lifetime);
      return true;
    },
    async close(): Promise<void> {
      values.clear();
    },
  };
}
