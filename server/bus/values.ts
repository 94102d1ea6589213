import { setTimeout as sleep } from 'node:timers/promises';
import type { Bus } from './bus.ts';

/** A lock outlives a node that dies by at most this. */
const LOCK_LIFETIME = 5000;
const LOCK_POLL = 4;

/** Only servers write these values, so they need no checking. A key that is only claimed has none. */
export async function getValue<Value>(bus: Bus, key: string): Promise<Value | undefined> {
  const bytes = await bus.get(key);
  return bytes?.length ? JSON.parse(new TextDecoder().decode(bytes)) : undefined;
}

export function setValue(bus: Bus, key: string, value: unknown, lifetime: number): Promise<void> {
  return bus.set(key, new TextEncoder().encode(JSON.stringify(value)), lifetime);
}

/** Runs a task while no other runs under this key, on any node. */
export async function withLock<Result>(bus: Bus, key: string, task: () => Promise<Result>): Promise<Result> {
  for (let wait = LOCK_POLL; !(await bus.claim(key, LOCK_LIFETIME)); wait = Math.min(100, wait + 1))
    await sleep(wait);
  const renewal = setInterval(
    () => bus.set(key, new Uint8Array(), LOCK_LIFETIME).catch(() => {}),
    LOCK_LIFETIME / 5,
  );
  try {
    return await task();
  } finally {
    clearInterval(renewal);
    await bus.delete(key).catch(() => {});
  }
}
