import type { FrameSummary } from '../data/dataset.ts';
import { type Description, isFlat } from '../data/description.ts';
import { axisScale, isGeographic } from '../data/lengths.ts';
import { boxSize } from '../projection/box.ts';
import type { Vector } from '../projection/camera.ts';
import { mapAxes } from '../projection/vector.ts';

const CARTESIAN_AXIS = /(^|[^a-zA-Z])[xyzXYZ]($|[^a-zA-Z])|[a-z][XYZ]($|[^a-zA-Z])/;
const DEPTH_AXIS = /^(depth|tiefe|teufe|profondeur|profundidad)/i;
const MAP_AXIS = /^(east|north|elev|height|alt|depth|up)/;

/** What is left of an axis name without the part that tells it from its fellows: `pc` of `PC2`. */
function axisFamily(name: string): string {
  const lower = name
    .toLowerCase()
    .replace(/[([].*/, '')
    .trim();
  if (MAP_AXIS.test(lower)) return '';
  return lower
    .replace(/[\d\W_]+$/, '')
    .replace(/^[xyz](?![a-z]{3})|[xyz]$/, '')
    .replace(/[\W_]/g, '');
}

/** Whether a table's axes measure different things, by their names or their sizes. */
function hasUnlikeAxes(description: Description, size: Vector): boolean {
  const flat = isFlat(description);
  const names = description.axes.slice(0, flat ? 2 : 3);
  if (description.unit !== undefined) return false;
  if (new Set(names.map(axisFamily)).size > 1) return true;
  if (!flat && names.every((name) => CARTESIAN_AXIS.test(name) || MAP_AXIS.test(name.toLowerCase())))
    return false;
  const [longest, middle, shortest] = size.toSorted((a, b) => b - a);
  return (middle > 0 && longest > 12 * middle) || (shortest > 0 && longest > 1000 * shortest);
}

/**
 * The factors that draw a frame's coordinates as true lengths or, with `cube`, with sides alike. Depth points down.
 * A third axis that is no length stands as tall as a map is wide.
 */
export function stretchOf(description: Description, { core }: FrameSummary, cube: boolean): Vector {
  const scale = axisScale(description);
  const size = boxSize(core);
  const side = Math.max(...mapAxes((axis) => size[axis] * scale[axis])) || 1;
  const [x, y, z] = mapAxes((axis) =>
    (cube || scale[axis] === 0) && size[axis] > 0 ? side / size[axis] : scale[axis] || 1,
  );
  // Some files already count depth below zero.
  const sinks = DEPTH_AXIS.test(description.axes[2]) && core.min[2] + core.max[2] > 0;
  return [x, y, sinks ? -z : z];
}

export function defaultStretch(description: Description, frame: FrameSummary): Vector {
  return stretchOf(
    description,
    frame,
    description.kind === 'table' && hasUnlikeAxes(description, boxSize(frame.core)),
  );
}

/** Whether a stretch leaves lengths as they are. A degree's length differs a little between layers that share one. */
export function isTrueToScale(description: Description, stretch: Vector): boolean {
  const slack = isGeographic(description) ? 0.05 : 0;
  return axisScale(description).every(
    (factor, axis) => factor === 0 || Math.abs(Math.abs(stretch[axis]) - factor) <= slack * factor,
  );
}
