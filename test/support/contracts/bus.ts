import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { randomId } from '#shared/room/ids';
import type { Bus } from '../../../server/bus/bus.ts';
import { withLock } from '../../../server/bus/values.ts';

const LONG = 60_000;

export async function listen(bus: Bus, channel: string) {
  const heard: string[] = [];
  let stop: () => void;
  await new Promise<void>((listening) => {
    stop = bus.subscribe(channel, (message) => heard.push(message), listening);
  });
  return { heard, stop };
}

/** `open` gives the same bus as two nodes see it. */
export function busContract(open: () => Promise<[Bus, Bus]>): void {
  test("delivers a channel's messages once and in order, to the sender too", async () => {
    const [here, there] = await open();
    const [own, other, apart] = await Promise.all([
      listen(here, 'a'),
      listen(there, 'a'),
      listen(there, 'b'),
    ]);
    const messages = Array.from({ length: 200 }, (_, index) => `${index} 🎱\r\n`);
    for (const message of messages) here.publish('a', message);
    await expect.poll(() => [own.heard, other.heard]).toEqual([messages, messages]);
    expect(apart.heard).toEqual([]);
  });

  test('ends one subscription and keeps the others, and lets it start again at once', async () => {
    const [here, there] = await open();
    const [first, second] = await Promise.all([listen(there, 'a'), listen(there, 'a')]);
    first.stop();
    here.publish('a', 'one');
    await expect.poll(() => second.heard).toEqual(['one']);
    second.stop();
    const third = await listen(there, 'a');
    here.publish('a', 'two');
    await expect.poll(() => third.heard).toEqual(['two']);
    expect([first.heard, second.heard]).toEqual([[], ['one']]);
  });

  test('shares bytes, large or none, until they are deleted', async () => {
    const [here, there] = await open();
    const [key, bytes] = [randomId(), randomBytes(3e6).subarray(8)];
    await here.set(key, bytes, LONG);
    const shared = await there.get(key);
    expect(bytes.equals(shared)).toBe(true);
    expect(shared.byteOffset % 8).toBe(0);
    await there.set(key, new Uint8Array(), LONG);
    expect(await here.get(key)).toHaveLength(0);
    await there.delete(key);
    expect(await here.get(key)).toBeUndefined();
  });

  test('forgets a value and a claim when their time is up', async () => {
    const [here, there] = await open();
    const [value, claim] = [randomId(), randomId()];
    await here.set(value, Uint8Array.of(1), 20.5);
    await here.claim(claim, 20.5);
    await expect.poll(() => there.get(value)).toBeUndefined();
    await expect.poll(() => there.claim(claim, LONG)).toBe(true);
  });

  test('grants a claim once, and never over a value', async () => {
    const buses = await open();
    const [key, taken] = [randomId(), randomId()];
    const granted = await Promise.all([...buses, ...buses].map((bus) => bus.claim(key, LONG)));
    expect(granted.filter(Boolean)).toHaveLength(1);
    await buses[0].set(taken, Uint8Array.of(7), LONG);
    expect(await buses[1].claim(taken, LONG)).toBe(false);
    expect([...(await buses[1].get(taken))]).toEqual([7]);
  });

  test('lets nodes take turns under a lock', async () => {
    const buses = await open();
    const key = randomId();
    const count = (bus: Bus) =>
      withLock(bus, `${key}:lock`, async () =>
        bus.set(key, Uint8Array.of(((await bus.get(key))?.[0] ?? 0) + 1), LONG),
      );
    await Promise.all(Array.from({ length: 12 }, (_, index) => count(buses[index % 2])));
    expect([...(await buses[0].get(key))]).toEqual([12]);
  });
}
