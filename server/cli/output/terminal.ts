import { printable } from '../../formats/format-error.ts';

/** A result, on standard output. Names from files and rooms cannot carry control characters into the terminal. */
export function print(line: string): void {
  console.log(printable(line));
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value));
}

/** A message, on standard error. */
export function say(line: string): void {
  console.error(printable(line));
}

export function countOf(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** Aborts on Ctrl-C or SIGTERM, so that a command can stop tidily. A second one ends the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  function stop(): void {
    // A terminal signals npm too, which passes its signal on a moment later.
    setTimeout(() => process.off('SIGINT', stop).off('SIGTERM', stop), 500).unref();
    controller.abort(new Error('Cancelled.'));
  }
  process.on('SIGINT', stop).on('SIGTERM', stop);
  return controller.signal;
}

export function aborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve();
    signal.addEventListener('abort', () => resolve());
  });
}
