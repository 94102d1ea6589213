import { pickRows } from '#shared/data/columns';
import type { Cell, Frame } from '#shared/data/frame';
import type { Vector } from '#shared/projection/camera';
import { length, mapAxes } from '#shared/projection/vector';
import { completeElements } from '../../atoms/complete-elements.ts';
import { placeInCell, withCorner } from '../../frames/cell.ts';
import { grouped } from '../../limits.ts';
import type { Lines } from '../../text/lines.ts';
import type { Operation } from './operations.ts';
import { readSymmetry } from './symmetry.ts';
import type { Tables } from './tables.ts';

/** Listed atoms times operations. The largest frameworks come to under 200,000. */
const MAX_COPIES = 2_000_000;
/** In ångströms. Copies this near are one atom on a special position, whose coordinates were rounded. */
const SAME_PLACE = 0.1;
/** What rounding leaves just short of a whole turn belongs at zero. */
const ROUNDING = 1e-9;

/** Each atom of the cell, with the listed one that it is a copy of. */
interface Copies {
  rows: number[];
  fractions: Vector[];
}

/** Says whether a place is new for its element, and remembers it. Places are binned, about an ångström apart. */
function createPlaceKeeper(cell: Cell): (element: number, place: Vector) => boolean {
  const counts = cell.vectors.map((vector) => Math.min(Math.ceil(length(vector)), 2 ** 13));
  const bins = new Map<number, Vector[]>();
  const isSame = (a: Vector, b: Vector): boolean => {
    const step = mapAxes((axis) => a[axis] - b[axis] - Math.round(a[axis] - b[axis]));
    return length(withCorner(cell, step).origin) < SAME_PLACE;
  };
  return (element, place) => {
    const keyOf = (corner: number, reach: number): number =>
      counts.reduce((key, count, axis) => {
        const bin = Math.floor(place[axis] * count + ((corner >> axis) & 1 ? reach : -reach));
        return key * count + ((bin + count) % count);
      }, element);
    for (let corner = 0; corner < 8; corner++)
      if (bins.get(keyOf(corner, 2 * SAME_PLACE))?.some((other) => isSame(place, other))) return false;
    const key = keyOf(0, 0);
    if (!bins.get(key)?.push(place)) bins.set(key, [place]);
    return true;
  };
}

function copyAtoms({ x, y, z, columns }: Frame, cell: Cell, operations: readonly Operation[]): Copies {
  const elements = columns.get('element')?.values;
  const isNew = createPlaceKeeper(cell);
  const copies: Copies = { rows: [], fractions: [] };
  for (let row = 0; row < x.length; row++) {
    // A row without a place stays once, to be counted as skipped.
    const isPlaced = Number.isFinite(x[row] + y[row] + z[row]);
    for (const operation of isPlaced ? operations : operations.slice(0, 1)) {
      const place = mapAxes((axis) => {
        const at = 4 * axis;
        const moved =
          operation[at] * x[row] +
          operation[at + 1] * y[row] +
          operation[at + 2] * z[row] +
          operation[at + 3];
        return Math.max(0, moved - Math.floor(moved + ROUNDING));
      });
      if (isPlaced && operations.length > 1 && !isNew(Number(elements?.[row] ?? 0), place)) continue;
      copies.rows.push(row);
      copies.fractions.push(place);
    }
  }
  return copies;
}

/** The whole cell of a crystal, from the sites that the file lists as fractions of it. */
export function fillCell(sites: Frame, cell: Cell, tables: Tables, lines: Lines): Frame {
  const listed = { ...sites, x: sites.x.slice(), y: sites.y.slice(), z: sites.z.slice(), cell };
  placeInCell(listed, cell);
  // A site's label starts with its element, so CA1 is calcium unless its neighbours say otherwise.
  completeElements(listed, { has: () => !sites.columns.has('residue') });
  const settings = readSymmetry(tables, cell, lines.input.name);
  const { notices } = lines.input;
  if (settings.length === 0) {
    notices.add('The file gives no symmetry that Ballroom knows, so only its listed atoms are shown.');
    return listed;
  }
  const { length: operationCount } = settings[0];
  if (operationCount > 1 && operationCount * sites.x.length > MAX_COPIES)
    throw lines.fail(`the atoms and their copies by symmetry are over the limit of ${grouped(MAX_COPIES)}`);
  // The wrong origin moves atoms off their special positions, and so makes more of them.
  const { rows, fractions, origin } = settings
    .map((operations, index) => ({ ...copyAtoms(sites, cell, operations), origin: index + 1 }))
    .reduce((first, second) => (first.rows.length < second.rows.length ? first : second));
  if (settings.length > 1)
    notices.add(`The space group has two origins and the file names neither, so origin ${origin} is taken.`);

  const [x, y, z] = [0, 1, 2].map((axis) => Float64Array.from(fractions, (place) => place[axis]));
  const columns = new Map([...sites.columns].map(([name, column]) => [name, pickRows(column, rows)]));
  placeInCell({ x, y, z }, cell);
  return { x, y, z, columns, cell };
}
