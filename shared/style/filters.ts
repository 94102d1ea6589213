import type { FrameSummary } from '../data/dataset.ts';
import type { Description } from '../data/description.ts';
import { listFields } from '../data/fields.ts';
import { allOf, EVERYTHING, inRange, not, type Predicate, withLabels } from '../query/predicate.ts';
import type { Filter, Style } from './style.ts';

/** The balls that pass. A filter on a column that the frame lacks hides nothing. */
export function passingColumnFilter(
  filter: Exclude<Filter, { by: 'query' }>,
  frame: FrameSummary,
  description: Description,
): Predicate {
  if (!listFields(frame, description).some(({ name }) => name === filter.column)) return EVERYTHING;
  if (filter.by === 'range') return inRange(filter.column, filter.range);
  return filter.hidden.length > 0 ? not(withLabels(filter.column, filter.hidden)) : EVERYTHING;
}

export function withinCut(cut: Style['cut'], { axes }: Description): Predicate {
  if (!cut) return EVERYTHING;
  return allOf(...axes.flatMap((name, axis) => (name ? inRange(name, [cut.min[axis], cut.max[axis]]) : [])));
}
