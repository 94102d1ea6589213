import { computed, type ReadonlySignal } from '@preact/signals-core';
import { dequal } from 'dequal/lite';

/** A derived value that stays the same object while it comes out alike, so that nothing made from it is made again. */
export function steady<Value>(
  compute: () => Value,
  isAlike: (a: Value, b: Value) => boolean = dequal,
): ReadonlySignal<Value> {
  let last: { value: Value } | undefined;
  return computed(() => {
    const value = compute();
    if (!last || !isAlike(last.value, value)) last = { value };
    return last.value;
  });
}

export function haveSameItems(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((item, at) => item === b[at]);
}
