import { textColumn } from '#shared/data/columns';
import type { Frame } from '#shared/data/frame';
import type { Vector } from '#shared/projection/camera';
import { add, cross, normalise, scale, subtract } from '#shared/projection/vector';
import { type Demo, pointsToFrame } from './demo.ts';

const SEQUENCE = 'CGCGAATTCGCGTATAGCGC';
const PARTNERS: Record<string, string> = { A: 'T', T: 'A', G: 'C', C: 'G' };
/** From one base pair of B-DNA to the next, in ångströms and degrees. */
const RISE = 3.38;
const TWIST = 36;

/** An ideal nucleotide's atoms: name, distance from the helix's axis, degrees round it, and height along it. */
const PHOSPHATE = `P 8.91 95.2 2.08, OP1 10.20 91.1 1.86, OP2 8.82 103.3 1.29`;
const SUGAR = `O5' 7.73 88.0 1.83, C5' 7.70 79.8 2.77, C4' 7.59 69.9 2.04, O4' 6.22 66.0 1.83,
  C3' 8.20 69.9 0.64, O3' 8.75 61.4 0.24, C2' 7.04 73.2 -0.24, C1' 5.86 67.4 0.47`;
const BASES: Record<string, string> = {
  A: `N9 4.63 76.6 0.42, C8 4.84 93.0 0.50, N7 3.95 105.4 0.43, C5 2.74 94.0 0.28, C6 1.41 107.2 0.15,
    N6 1.83 154.0 0.14, N1 0.86 40.1 0.03, C2 2.17 30.6 0.04, N3 3.24 47.0 0.16, C4 3.33 70.5 0.28`,
  G: `N9 4.63 76.6 0.42, C8 4.82 93.2 0.50, N7 3.92 105.7 0.42, C5 2.70 94.0 0.28, C6 1.39 109.3 0.15,
    O6 1.71 154.6 0.13, N1 0.92 37.9 0.03, C2 2.28 28.7 0.03, N2 3.01 4.2 -0.10, N3 3.29 46.7 0.16,
    C4 3.33 70.3 0.28`,
  C: `N1 4.63 76.6 0.42, C2 3.40 67.4 0.28, O2 3.69 47.9 0.18, N3 2.31 83.9 0.23, C4 2.94 110.0 0.32,
    N4 2.76 136.6 0.27, C5 4.35 107.0 0.47, C6 4.99 92.2 0.52`,
  T: `N1 4.63 76.6 0.42, C2 3.42 67.3 0.28, O2 3.64 47.8 0.18, N3 2.36 85.2 0.23, C4 2.98 111.9 0.32,
    O4 2.82 136.3 0.27, C5 4.38 106.9 0.47, C7 5.40 119.8 0.57, C6 5.01 92.3 0.52`,
};

/** An ideal α-helix of alanines, in the same way, and from one of its residues to the next. */
const ALANINE = 'N 1.55 -27.6 -0.88, CA 2.28 0 0, C 1.67 27 1.07, O 1.92 21 2.25, CB 3.29 17.6 -0.81';
const HELIX = { rise: 1.5, twist: 100, residues: 38, start: 11 };

interface Atom {
  name: string;
  residueName: string;
  residue: number;
  chain: string;
  place: Vector;
}

/** A table's atoms, turned round their axis and moved along it. The axis is x. */
function placeAtoms(table: string, turn: number, rise: number): [name: string, place: Vector][] {
  return table.split(',').map((entry) => {
    const [name, ...numbers] = entry.trim().split(' ');
    const [distance, degrees, height] = numbers.map(Number);
    const angle = ((degrees + turn) * Math.PI) / 180;
    return [name, [height + rise, distance * Math.cos(angle), distance * Math.sin(angle)]];
  });
}

/** From the 5' end. */
function createStrand(bases: string[], chain: string): Atom[] {
  return bases.flatMap((base, at) => {
    const steps = (bases.length - 1) / 2 - at;
    return placeAtoms([PHOSPHATE, SUGAR, BASES[base]].join(), steps * TWIST, steps * RISE).map(
      ([name, place]): Atom => ({ name, residueName: `D${base}`, residue: at + 1, chain, place }),
    );
  });
}

/** The axis of one arm of a leucine zipper: through the major groove, and then coiled round the other arm. */
function zipperAxis(y: number): Vector {
  const radius = 4.9 + 7.1 * Math.max(0, 1 + y / 32) ** 1.6;
  const angle = ((46 - 1.1 * y + 0.016 * Math.min(0, y) ** 2) * Math.PI) / 180;
  return [radius * Math.cos(angle), y, -radius * Math.sin(angle)];
}

/** A straight helix, bent along that axis. */
function createArm(chain: string): Atom[] {
  let [y, across]: [number, Vector] = [HELIX.start, [0, 0, 1]];
  return Array.from({ length: HELIX.residues }).flatMap((_, at) => {
    const centre = zipperAxis(y);
    const ahead = normalise(subtract(zipperAxis(y - 0.1), centre));
    const up = normalise(cross(ahead, across));
    across = cross(up, ahead);
    y += HELIX.rise * ahead[1];
    return placeAtoms(ALANINE, at * HELIX.twist, 0).map(([name, offsets]): Atom => {
      const place = [ahead, across, up].reduce(
        (sum, axis, which) => add(sum, scale(axis, offsets[which])),
        centre,
      );
      return { name, residueName: 'ALA', residue: at + 1, chain, place };
    });
  });
}

/** Half a turn about y takes each strand and each arm to its partner. */
function turned(atoms: Atom[]): Atom[] {
  return atoms.map(({ place: [x, y, z], ...atom }) => ({ ...atom, place: [-x, y, -z] }));
}

function createComplex(): Frame {
  const bases = [...SEQUENCE];
  const atoms = [
    ...createStrand(bases, 'A'),
    ...turned(createStrand(bases.map((base) => PARTNERS[base]).reverse(), 'B')),
    ...createArm('C'),
    ...turned(createArm('D')),
  ];
  return pointsToFrame(
    atoms.map(({ place }) => place),
    {
      element: textColumn(atoms.length, (atom) => atoms[atom].name[0]),
      atom: textColumn(atoms.length, (atom) => atoms[atom].name),
      residue: textColumn(atoms.length, (atom) => atoms[atom].residueName),
      'residue number': { kind: 'number', values: Uint8Array.from(atoms, ({ residue }) => residue) },
      chain: textColumn(atoms.length, (atom) => atoms[atom].chain),
    },
  );
}

export const molecule: Demo = {
  title: 'Protein on DNA',
  summary: 'A model of a leucine zipper in the grooves of a double helix. Tap a base to see its pocket.',
  description: {
    kind: 'molecule',
    axes: ['x', 'y', 'z'],
    unit: 'Å',
    roles: {
      element: 'element',
      atomName: 'atom',
      residueName: 'residue',
      residueNumber: 'residue number',
      chain: 'chain',
    },
    notices: [],
  },
  frames: () => [createComplex()],
  style: {},
  settings: {},
};
