import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { FairQueue } from '../../server/jobs/fair-queue.ts';

/** Jobs are named by their room's letter and a number, and run until they are finished by name. */
function watched(threads) {
  const queue = new FairQueue(threads);
  const running = new Map();
  return {
    add: (name, signal = new AbortController().signal) =>
      queue.run(name[0], signal, () => new Promise((resolve) => running.set(name, resolve))),
    async after(finished?) {
      running.get(finished)?.();
      running.delete(finished);
      await setImmediate();
      return [...running.keys()];
    },
  };
}

test('a room leaves one thread to the others, and rooms take turns', async () => {
  const { add, after } = watched(2);
  for (const name of ['a1', 'a2', 'a3']) add(name);
  expect(await after()).toEqual(['a1']);
  for (const name of ['b1', 'b2', 'c1']) add(name);
  expect(await after()).toEqual(['a1', 'b1']);
  expect(await after('a1')).toEqual(['b1', 'c1']);
  expect(await after('b1')).toEqual(['c1', 'a2']);
  expect(await after('a2')).toEqual(['c1', 'b2']);
});

test('a job whose caller leaves while it waits never runs', async () => {
  const { add, after } = watched(2);
  const caller = new AbortController();
  add('a1');
  const left = add('a2', caller.signal);
  add('a3');
  caller.abort(new Error('gone'));
  await expect(left).rejects.toThrow('gone');
  expect(await after('a1')).toEqual(['a3']);
});

test('a room that floods the queue is refused, and the others are served', async () => {
  const { add, after } = watched(2);
  for (let job = 0; job <= 100; job++) add(`a${job}`);
  await expect(add('a101')).rejects.toMatchObject({ code: 'too-fast' });
  add('b1');
  expect(await after()).toEqual(['a0', 'b1']);
});
