import { expect, test } from 'vitest';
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
