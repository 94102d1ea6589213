import type { Cell, Positions } from '#shared/data/frame';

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
