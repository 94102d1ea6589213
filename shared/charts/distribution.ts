import { allInOrder } from '../async/time-slices.ts';
import type { ColumnSummary } from '../data/dataset.ts';
import { numbersOf, type Range } from '../data/fields.ts';
import { naturalOrder } from '../data/summary.ts';
import type { QueryScope } from '../query/evaluate.ts';
import { QueryError } from '../query/query-error.ts';
import { binCodes, evenEdges, logEdges } from './bins.ts';
import { columnNamed, createStandings, type Population, scanColumn } from './population.ts';
import { type Counts, type Tally, tallyClasses, tallyCodes } from './tallies.ts';

/** Has `edges` for a histogram, and `labels` for a bar chart. */
export interface Distribution extends Counts {
  column: string;
  edges?: number[];
  labels?: string[];
  /** Counted balls without a value. */
  missing: number;
  /** Counted balls whose value is in no bin: infinite, beyond the given edges, or not above 0 with `log`. */
  outside: number;
}

export interface Binning {
  column: string;
  log?: boolean;
  /** A bar for each of the column's classes, also where they are many numbers. */
  classes?: boolean;
  /** In place of the automatic ones. */
  edges?: number[];
}

/** Whole numbers with more values than this are amounts, and not classes. */
const MOST_NUMBER_CLASSES = 24;
const MOST_LABELS = 100_000;

/** The labels, if the column's summary shows it to be one of classes. */
export function classesOf(
  { kind, classes }: ColumnSummary,
  most = MOST_NUMBER_CLASSES,
): string[] | undefined {
  if (!classes || (kind !== 'text' && classes.length > most)) return undefined;
  return classes.map(({ label }) => label).filter((label) => label !== '');
}

async function findLabels(scope: QueryScope, name: string): Promise<string[]> {
  const labels = new Set<string>();
  await scanColumn(scope, name, (column) => {
    for (const label of column.kind === 'text' ? column.labels : []) if (label !== '') labels.add(label);
    if (labels.size <= MOST_LABELS) return;
    const cause = `"${name}" has over ${MOST_LABELS.toLocaleString('en')} different texts, too many for a bar each.`;
    throw new QueryError(cause);
  });
  return [...labels].sort(naturalOrder);
}

/** The least and greatest finite value above a floor. */
async function findExtent(scope: QueryScope, name: string, floor: number): Promise<Range> {
  let [min, max] = [Infinity, -Infinity];
  await scanColumn(scope, name, (column) => {
    const values = numbersOf(column);
    let [least, most] = [min, max];
    for (let ball = 0; ball < values.length; ball++) {
      const value = values[ball];
      if (value < least && value > floor) least = value;
      if (value > most && value > floor && value < Infinity) most = value;
    }
    [min, max] = [least, most];
  });
  return min <= max ? [min, max] : [1, 1];
}

/** From every ball of the frame, so that bins stay put as filters and selections change. */
async function chooseEdges(
  scope: QueryScope,
  { name, range }: ColumnSummary,
  log: boolean,
): Promise<number[]> {
  const floor = log ? 0 : -Infinity;
  const extent: Range =
    range && range.min > floor ? [range.min, range.max] : await findExtent(scope, name, floor);
  if (log) return logEdges(extent);
  return evenEdges(extent, range !== undefined && Object.values(range).every(Number.isSafeInteger));
}

async function countAll(
  population: Population,
  tally: Tally<Counts>,
  bars: number,
): Promise<Omit<Distribution, 'column'>> {
  const standingsIn = createStandings(population);
  await allInOrder(population.frame.chunks.length, async (chunk) => {
    const standing = await standingsIn(chunk);
    if (standing.length > 0) await tally.add(chunk, standing);
  });
  const { counts, selected } = tally.result();
  const [missing, outside = 0] = counts.slice(bars);
  return { counts: counts.slice(0, bars), selected: selected.slice(0, bars), missing, outside };
}

export async function findDistribution(population: Population, binning: Binning): Promise<Distribution> {
  const summary = columnNamed(population, binning.column);
  const column = summary.name;
  const classes = classesOf(summary, binning.classes ? Infinity : undefined);
  const wantsBins = summary.kind !== 'text' && (binning.log || binning.edges || !classes);
  if (!wantsBins) {
    const labels = classes ?? (await findLabels(population, column));
    return {
      column,
      labels,
      ...(await countAll(population, tallyClasses(population, column, labels), labels.length)),
    };
  }
  const edges = binning.edges ?? (await chooseEdges(population, summary, binning.log ?? false));
  const tally = tallyCodes(population, column, edges.length + 1, edges, (values) => binCodes(values, edges));
  return { column, edges, ...(await countAll(population, tally, edges.length - 1)) };
}
