import { formatTick } from '#shared/scene/axes';

/** The ends of a range, with enough figures to tell them apart. */
export function formatRange([low, high]: readonly [number, number]): string[] {
  const step = (Math.abs(high - low) || Math.abs(low) || 1) / 100;
  return [low, high].map((end) =>
    Number.isInteger(end) && Math.abs(end) < 1e7 ? String(end) : formatTick(end, step),
  );
}
