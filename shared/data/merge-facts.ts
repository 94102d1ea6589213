import { joinBoxes } from '../projection/box.ts';
import type { ColumnSummary, FrameFacts } from './dataset.ts';
import { charactersIn, MAX_CLASSES, naturalOrder } from './summary.ts';

type Range = NonNullable<ColumnSummary['range']>;

/** One summary for the parts of a column. Its `low` and `high` are those of the widest parts. */
function mergeSummaries(parts: readonly ColumnSummary[], balls: number): ColumnSummary {
  if (parts.length === 1) return parts[0];
  const counts = new Map<string, number>();
  for (const { label, count } of parts.flatMap(({ classes }) => classes ?? [])) {
    counts.set(label, (counts.get(label) ?? 0) + count);
  }
  const { name } = parts[0];
  const kind = parts.every((part) => part.kind === parts[0].kind) ? parts[0].kind : 'text';
  // A part in which a column of text is missing counts none of its balls.
  const uncounted = [...counts.values()].reduce((left, count) => left - count, balls);
  if (kind === 'text' && uncounted > 0) counts.set('', (counts.get('') ?? 0) + uncounted);
  const isListed = counts.size <= MAX_CLASSES && parts.every(({ classes }) => classes);
  const isSpelt = kind === 'text' && parts.every(({ classes, characters }) => classes ?? characters);
  return {
    name,
    kind,
    range: (kind === 'text' ? [] : parts.flatMap(({ range }) => range ?? [])).reduce<Range | undefined>(
      (a, b) => ({
        min: Math.min(a?.min ?? b.min, b.min),
        max: Math.max(a?.max ?? b.max, b.max),
        low: Math.min(a?.low ?? b.low, b.low),
        high: Math.max(a?.high ?? b.high, b.high),
      }),
      undefined,
    ),
    classes: isListed
      ? [...counts].map(([label, count]) => ({ label, count })).sort((a, b) => naturalOrder(a.label, b.label))
      : undefined,
    characters:
      isSpelt && !isListed
        ? charactersIn([...counts.keys(), ...parts.flatMap(({ characters }) => characters ?? [])])
        : undefined,
  };
}

/** Of one part or more. The spacing is the largest part's, and the cell, time and values are the last one's. */
export function mergeFacts(parts: readonly FrameFacts[]): FrameFacts {
  const filled = parts.some(({ count }) => count > 0) ? parts.filter(({ count }) => count > 0) : parts;
  const summaries = filled.flatMap(({ columns }) => columns);
  const { cell, time, values } = parts[parts.length - 1];
  const balls = parts.reduce((sum, { count }) => sum + count, 0);
  return {
    count: balls,
    skipped: parts.reduce((sum, { skipped }) => sum + skipped, 0),
    bounds: joinBoxes(filled.map(({ bounds }) => bounds)),
    core: joinBoxes(filled.map(({ core }) => core)),
    spacing: parts.reduce((largest, part) => (part.count > largest.count ? part : largest)).spacing,
    cell,
    time,
    values,
    columns: [...new Set(summaries.map(({ name }) => name))].map((name) =>
      mergeSummaries(
        summaries.filter((summary) => summary.name === name),
        balls,
      ),
    ),
  };
}
