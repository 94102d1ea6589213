import { Presets, SingleBar } from 'cli-progress';
import type { ImportResult } from '#shared/protocol/imports';
import { ballWord } from '#shared/style/ball-words';
import { printable } from '../../formats/format-error.ts';
import { countOf, say } from './terminal.ts';

/** Work that ends sooner shows no bar. */
const QUIET_MS = 400;

export interface Progress {
  show(label: string, share: number): void;
  /** Removes the bar, so that something else can be written. The next `show` brings it back. */
  clear(): void;
}

/** A bar on standard error, if that is a terminal. */
export function createProgress(): Progress {
  const format = '{bar} {percentage}% {label}';
  const bar = new SingleBar(
    { format, barsize: 24, clearOnComplete: true, linewrap: true },
    Presets.shades_classic,
  );
  const startedAt = performance.now();
  return {
    show(label, share) {
      const payload = { label: printable(label).slice(0, Math.max(10, (process.stderr.columns || 80) - 32)) };
      if (bar.isActive) bar.update(share * 100, payload);
      else if (performance.now() - startedAt > QUIET_MS) bar.start(100, share * 100, payload);
    },
    clear: () => bar.stop(),
  };
}

export function sayImported({ name, kind, balls, frames, notices }: Omit<ImportResult, 'layer'>): void {
  say(
    `${name}: ${countOf(balls, ballWord(kind ?? [], 1))}${frames > 1 ? `, ${countOf(frames, 'frame')}` : ''}`,
  );
  for (const notice of notices) say(`  ${notice}`);
}
