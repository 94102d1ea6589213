import type { Description } from '../data/description.ts';
import type { Plot } from '../loading/layer-state.ts';
import type { LayerSource } from '../loading/source.ts';
import { joinBoxes } from '../projection/box.ts';

function haveSameAxes(a: Description, b: Description): boolean {
  const spelled = ({ axes }: Description): string =>
    axes
      .join('\n')
      .toLowerCase()
      .replace(/[ _.-]/g, '');
  return spelled(a) === spelled(b);
}

/**
 * Whether a layer belongs in an earlier one's space: as markers on a scan, as more rows of one plot, or as another
 * tile of a scan whose numbers are not drawn as they are.
 */
export function sharesSpace(later: Description, earlier: Description): boolean {
  if (later.axisUnits && `${later.axisUnits}` === `${earlier.axisUnits}`) return true;
  return later.kind === 'table' && (earlier.kind !== 'table' || haveSameAxes(later, earlier));
}

/** What a table has in common with the others in its plot. `all` is oldest first. */
export function plotOf(own: LayerSource, all: readonly LayerSource[]): Plot | undefined {
  const { description } = own.dataset;
  const tables = all.filter(
    ({ dataset: { description: other } }) => other.kind === 'table' && sharesSpace(description, other),
  );
  if (description.kind !== 'table' || tables.length < 2) return undefined;
  const earlier = tables
    .slice(0, tables.indexOf(own))
    .flatMap(({ calibration }) => calibration.frame.columns);
  const labelsOf = (column: string): string[] =>
    earlier.flatMap(({ name, classes = [] }) => (name === column ? classes.map(({ label }) => label) : []));
  const filled = tables.filter(({ first }) => first.count > 0);
  return {
    extent: filled.length > 0 ? joinBoxes(filled.map(({ extent }) => extent)) : own.extent,
    earlierClasses: own.first.columns.flatMap(({ name }): Plot['earlierClasses'] =>
      labelsOf(name).length > 0 ? [[name, labelsOf(name)]] : [],
    ),
  };
}
