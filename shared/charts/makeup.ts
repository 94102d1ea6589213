import { sum } from 'd3-array';
import { inOrder } from '../async/time-slices.ts';
import { listFields } from '../data/fields.ts';
import { classesOf } from './distribution.ts';
import { type Population, REST, SELECTED, STANDINGS, standings } from './population.ts';
import { type Counts, tallyClasses, tallyMeans } from './tallies.ts';

/** What a selection is made of, beside the other counted balls. Both lists have the most different column first. */
export interface Makeup {
  selected: number;
  rest: number;
  /** `difference` is half the sum of the gaps between the two groups' shares, from 0 to 1. */
  classes: { column: string; difference: number; shares: Share[] }[];
  /** `difference` is the gap between the means, in standard deviations of both groups together. */
  means: { column: string; difference: number; selected: number | null; rest: number | null }[];
}

/** A class's share of each group. The label '' is a missing value. The selection's commonest comes first. */
export interface Share {
  label: string;
  selected: number;
  rest: number;
}

function sharesOf(labels: readonly string[], { counts, selected }: Counts): Share[] {
  const [chosen, others] = [sum(selected) || 1, sum(counts) - sum(selected) || 1];
  return [...labels, '']
    .flatMap((label, code) =>
      counts[code] > 0
        ? { label, selected: selected[code] / chosen, rest: (counts[code] - selected[code]) / others }
        : [],
    )
    .sort((a, b) => b.selected - a.selected || b.rest - a.rest);
}

export const orNull = (value: number): number | null => (Number.isFinite(value) ? value : null);

function mostDifferentFirst<Entry extends { difference: number }>(entries: Entry[]): Entry[] {
  return entries.sort((a, b) => Math.abs(b.difference) - Math.abs(a.difference));
}

export async function findMakeup(population: Population): Promise<Makeup> {
  const { description } = population.source.dataset;
  const { id, category, hexColour, residueNumber } = description.roles;
  const columns = listFields(population.frame, description).filter(
    ({ name }) => name !== id && name !== hexColour,
  );
  const classes = columns.flatMap((column) => {
    const labels = classesOf(column);
    return labels
      ? { column: column.name, labels, tally: tallyClasses(population, column.name, labels) }
      : [];
  });
  const means = columns
    .filter(({ kind, name }) => kind !== 'text' && name !== category && name !== residueNumber)
    .map((column) => ({ column: column.name, tally: tallyMeans(population, column) }));
  const tallies = [...classes, ...means].map(({ tally }) => tally);
  const sizes = new Float64Array(STANDINGS);
  for await (const [chunk, standing] of standings(population)) {
    for (let ball = 0; ball < standing.length; ball++) sizes[standing[ball]]++;
    for await (const _ of inOrder(tallies.length, (place) => tallies[place].add(chunk, standing)));
  }
  return {
    selected: sizes[SELECTED],
    rest: sizes[REST],
    classes: mostDifferentFirst(
      classes.map(({ column, labels, tally }) => {
        const shares = sharesOf(labels, tally.result());
        return {
          column,
          difference: sum(shares, ({ selected, rest }) => Math.abs(selected - rest)) / 2,
          shares,
        };
      }),
    ),
    means: mostDifferentFirst(
      means.map(({ column, tally }) => {
        const { selected, rest, deviation } = tally.result();
        const difference = orNull((selected - rest) / deviation) ?? 0;
        return { column, difference, selected: orNull(selected), rest: orNull(rest) };
      }),
    ),
  };
}
