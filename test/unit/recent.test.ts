import { expect, test, vi } from 'vitest';
import { Recent } from '#shared/data/recent';

function held(recent: Recent<string, number>): string {
  return [...'abcd'].filter((key) => recent.get(key) !== undefined).join('');
}

test('the entry that was used longest ago goes first', () => {
  const recent = new Recent<string, number>(3);
  for (const key of 'abc') recent.set(key, 0);
  recent.get('a');
  recent.set('d', 0);
  expect(held(recent)).toBe('acd');
});

test('sizes count once for each key, and a value over the limit pushes nothing out', () => {
  const recent = new Recent<string, number>(10);
  recent.set('a', 1, 6);
  recent.set('a', 2, 6);
  recent.set('b', 3, 4);
  recent.set('c', 4, 11);
  expect(held(recent)).toBe('ab');
  recent.set('d', 5, 7);
  expect(held(recent)).toBe('d');
  recent.clear();
  recent.set('a', 6, 10);
  expect(held(recent)).toBe('a');
});

test('a load is shared, and is started again after a failure', async () => {
  const recent = new Recent<string, Promise<number>>(2);
  await expect(recent.load('a', () => Promise.reject(new Error('Away')))).rejects.toThrow('Away');
  expect(await Promise.all([1, 2].map((value) => recent.load('a', async () => value)))).toEqual([1, 1]);
});

test('an entry goes when its time is up, however much it is read, and setting it again starts that anew', () => {
  vi.useFakeTimers();
  const recent = new Recent<string, number>(9, 100);
  recent.set('a', 1);
  recent.set('b', 2);
  recent.set('c', 3, 1, 500);
  vi.advanceTimersByTime(60);
  recent.get('a');
  recent.set('b', 4);
  vi.advanceTimersByTime(60);
  expect(recent.values()).toEqual([3, 4]);
  recent.clear();
  expect(vi.getTimerCount()).toBe(0);
  vi.useRealTimers();
});
