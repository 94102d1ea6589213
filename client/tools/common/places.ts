import { least } from 'd3-array';
import { boxCentre, transformBox } from '#shared/projection/box';
import type { Vector } from '#shared/projection/camera';
import { untransformPoint } from '#shared/projection/transform';
import { distance, mapAxes } from '#shared/projection/vector';
import type { CsvCell } from '#shared/query/csv';
import type { Workspace } from '../../state/workspace.ts';

/**
 * A place in the world as cells of a table, like a ball's. Layers are moved and stretched, so the position is in the
 * file coordinates of the nearest one, which the cells name.
 */
export function placeCells(
  { scene, document }: Workspace,
  place: Vector,
): { cells: CsvCell[]; position: Vector } {
  const nearest = least(scene.layers, ({ transform, core }) => {
    const box = transformBox(transform, core);
    const closest = mapAxes((axis) => Math.max(box.min[axis], Math.min(box.max[axis], place[axis])));
    // Among layers that all hold the place, the one that it is most in the middle of wins.
    return distance(place, closest) + 1e-6 * distance(place, boxCentre(box));
  });
  if (!nearest) return { cells: [null, null, null], position: place };
  return {
    cells: [document.value.layers[nearest.id]?.name, null, null],
    position: untransformPoint(nearest.transform, place),
  };
}
