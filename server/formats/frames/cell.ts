import type { Cell, Positions } from '#shared/data/frame';
import type { Vector } from '#shared/projection/camera';
import { add, cross, dot, mapAxes, scale, ZERO } from '#shared/projection/vector';

/** A periodic cell from its three vectors, one after another. Programs write zeros when there is none. */
export function cellOfVectors(numbers: readonly number[]): Cell | undefined {
  if (numbers.length !== 9 || !numbers.every(Number.isFinite) || !numbers.some(Boolean)) return undefined;
  const [ax, ay, az, bx, by, bz, cx, cy, cz] = numbers;
  return {
    origin: [0, 0, 0],
    vectors: [
      [ax, ay, az],
      [bx, by, bz],
      [cx, cy, cz],
    ],
    periodic: [true, true, true],
  };
}

/** A cell from a, b, c and α, β, γ in degrees, with a along x and b in the xy plane. */
export function cellOfLengths([a, b, c, ...angles]: readonly number[]): Cell | undefined {
  // Structures that are not crystals carry a unit cube.
  if (a === 1 && b === 1 && c === 1) return undefined;
  const [cosAlpha, cosBeta, cosGamma] = angles.map((angle) =>
    angle === 90 ? 0 : Math.cos((angle * Math.PI) / 180),
  );
  const sinGamma = Math.sqrt(1 - cosGamma ** 2);
  const alongY = (cosAlpha - cosBeta * cosGamma) / sinGamma;
  const alongZ = Math.sqrt(1 - cosBeta ** 2 - alongY ** 2);
  return cellOfVectors([a, 0, 0, b * cosGamma, b * sinGamma, 0, c * cosBeta, c * alongY, c * alongZ]);
}

/** The cell of an X-ray or NMR entry, whose molecule stands alone: its neighbours are not its own translations. */
export function withoutRepeats(cell: Cell): Cell {
  return { ...cell, periodic: [false, false, false] };
}

/** Turns fractions of the cell's vectors into coordinates, in place. */
export function placeInCell({ x, y, z }: Positions, { origin, vectors: [a, b, c] }: Cell): void {
  for (let row = 0; row < x.length; row++) {
    const alongA = x[row];
    const alongB = y[row];
    const alongC = z[row];
    x[row] = origin[0] + alongA * a[0] + alongB * b[0] + alongC * c[0];
    y[row] = origin[1] + alongA * a[1] + alongB * b[1] + alongC * c[1];
    z[row] = origin[2] + alongA * a[2] + alongB * b[2] + alongC * c[2];
  }
}

export function volumeOf({ vectors: [a, b, c] }: Cell): number {
  return dot(a, cross(b, c));
}

/** The cell with its origin at the given fractions of its vectors. */
export function withCorner(cell: Cell, corner: Vector): Cell {
  const origin = cell.vectors.reduce((sum, vector, axis) => add(sum, scale(vector, corner[axis])), ZERO);
  return { ...cell, origin };
}

const SAMPLED_ATOMS = 2000;
/** The share of atoms that a box at a usual place may leave out, beyond those that a centred one does. */
const STRAY_SHARE = 0.03;

/**
 * Where a box without an origin starts, in fractions of its vectors. Programs start it at zero or centre it on
 * zero, and if neither holds the atoms it is centred on them.
 */
export function cornerAround({ x, y, z }: Positions, cell: Cell): Vector {
  const stride = Math.ceil(x.length / SAMPLED_ATOMS);
  const sample = Array.from({ length: Math.floor(x.length / stride) }, (_, at) => at * stride);
  return mapAxes((axis) => {
    const dual = scale(cross(cell.vectors[(axis + 1) % 3], cell.vectors[(axis + 2) % 3]), 1 / volumeOf(cell));
    const fractions = sample.map((row) => dot(dual, [x[row], y[row], z[row]])).filter(Number.isFinite);
    if (fractions.length === 0) return 0;
    const held = (corner: number): number =>
      fractions.filter((fraction) => fraction >= corner && fraction <= corner + 1).length / fractions.length;
    const extent = Math.min(...fractions) + Math.max(...fractions);
    const mean = fractions.reduce((sum, fraction) => sum + fraction) / fractions.length;
    const centred = [extent / 2 - 0.5, mean - 0.5].reduce((a, b) => (held(b) > held(a) ? b : a));
    const usual = held(-0.5) > held(0) ? -0.5 : 0;
    return held(usual) >= held(centred) - STRAY_SHARE ? usual : centred;
  });
}
