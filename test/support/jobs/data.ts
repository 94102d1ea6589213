import { seededRandom } from '#shared/data/random';
import { writeLas } from '../binary-writers.ts';
import { lines } from '../text-writers.ts';

const TURN = 2 * Math.PI;

/** A coil in each of two chains, and a haem's core, whose iron (id 1) is 2 Å from four nitrogens (2 to 5). */
export function haemProtein(): string {
  const haem = ['FE FE 0 0 0', 'N NA 2 0 0', 'N NB 0 2 0', 'N NC -2 0 0', 'N ND 0 -2 0'];
  const coil = (chain: string, x: number) =>
    Array.from({ length: 60 }, (_, at) => {
      const [name, angle] = [['N', 'CA', 'C'][at % 3], at * 0.58];
      const place = [x + 2.3 * Math.cos(angle), at / 2 - 15, 2.3 * Math.sin(angle)];
      return `${name[0]} ${name} ${place.map((value) => value.toFixed(3)).join(' ')} GLY ${chain} ${1 + Math.floor(at / 3)}`;
    });
  const items = 'id type_symbol label_atom_id Cartn_x Cartn_y Cartn_z label_comp_id auth_asym_id auth_seq_id';
  const atoms = [...haem.map((atom) => `${atom} HEM A 142`), ...coil('A', -8), ...coil('B', 8)];
  return lines(
    ['data_haem', 'loop_'],
    items.split(' ').map((item) => `_atom_site.${item}`),
    atoms.map((atom, at) => `${at + 1} ${atom}`),
  );
}

/** The motion repeats after this many frames, so that a dump of gigabytes is quick to write. */
const PERIOD = 24;

/** A LAMMPS dump, in pieces, of particles that circle the z axis of a box with a side of 100. */
export function* vortexDump(count: number, frames: number): Generator<string> {
  const bodies: string[] = [];
  const body = (frame: number) => {
    const random = seededRandom(3);
    const rows = Array.from({ length: count }, (_, at) => {
      const [radius, z] = [48 * Math.sqrt(random()), 100 * random()];
      const rate = (TURN / PERIOD) * (radius < 24 ? 2 : 1);
      const angle = TURN * random() + rate * frame;
      const [x, y] = [radius * Math.cos(angle), radius * Math.sin(angle)];
      const values = [50 + x, 50 + y, z, -rate * y, rate * x, 0];
      return `${at + 1} ${1 + (at % 3)} ${values.map((value) => value.toFixed(4)).join(' ')}`;
    });
    return lines(rows);
  };
  for (let frame = 0; frame < frames; frame++) {
    yield lines(
      ['ITEM: TIMESTEP', `${frame * 500}`, 'ITEM: NUMBER OF ATOMS', `${count}`],
      ['ITEM: BOX BOUNDS pp pp pp', '0 100', '0 100', '0 100', 'ITEM: ATOMS id type x y z vx vy vz'],
    );
    bodies[frame % PERIOD] ??= body(frame);
    yield bodies[frame % PERIOD];
  }
}

/** Flat ground around a place, as a LAS file. */
export function groundAround([x, y, z]: number[]): Buffer {
  const random = seededRandom(4);
  return writeLas([
    Array.from({ length: 2000 }, () => [x + 300 * random() - 100, y + 200 * random() - 100, z - random()]),
  ]);
}

export const CLASSES = 70;
export const OUTLIERS = 25;
export const cellId = (row: number) => `cell-${String(row).padStart(7, '0')}`;
export const classOf = (row: number) => `Type ${1 + (row % CLASSES)}`;

/** A CSV, in pieces, of clustered cells. A few evenly spaced rows stand far out, in `doublet score` alone. */
export function* cellTable(rows: number): Generator<string> {
  const random = seededRandom(6);
  const noise = () => random() + random() + random() - 1.5;
  const centres = Array.from({ length: CLASSES }, () => [20 * random(), 20 * random(), 20 * random()]);
  let piece = 'cell id,UMAP 1,UMAP 2,UMAP 3,doublet score,genes,cluster\n';
  for (let row = 0; row < rows; row++) {
    const isOutlier = row % Math.floor(rows / OUTLIERS) === 0;
    const centre = centres[row % CLASSES];
    const place = (isOutlier ? [10, 10, 10] : centre).map((value) => (value + noise()).toFixed(3));
    const score = (isOutlier ? 0.9 : 0.05 + centre[2] / 200) + noise() / 40;
    piece += `${[cellId(row), ...place, score.toFixed(4), Math.floor(5000 * random()), classOf(row)]}\n`;
    if (piece.length > 1e6 || row === rows - 1) {
      yield piece;
      piece = '';
    }
  }
}
