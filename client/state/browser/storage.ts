import { effect, type Signal, signal } from '@preact/signals';

type Area = 'localStorage' | 'sessionStorage';

/** Storage throws where it is blocked, as in some embeds. The page then works without remembering. */
export function recall(name: string, area: Area = 'localStorage'): string | null {
  try {
    return window[area].getItem(`ballroom:${name}`);
  } catch {
    return null;
  }
}

/** Null forgets. */
export function remember(name: string, value: string | null, area: Area = 'localStorage'): void {
  try {
    if (value === null) window[area].removeItem(`ballroom:${name}`);
    else window[area].setItem(`ballroom:${name}`, value);
  } catch {
    // See `recall`.
  }
}

/** A signal that outlasts the page, and is the same in all of the browser's tabs. */
export function remembered(name: string, initial: string): Signal<string> {
  const value = signal(recall(name) ?? initial);
  effect(() => remember(name, value.value));
  addEventListener('storage', ({ key }) => {
    // The event's own value may be older than a write of this tab.
    if (key === `ballroom:${name}`) value.value = recall(name) ?? value.peek();
  });
  return value;
}
