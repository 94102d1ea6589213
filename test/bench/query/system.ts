import { seededRandom } from '#shared/data/random';

/** The box's side in nanometres, and the lattices on which peptides and waters lie. */
const MILLION_ATOMS = { side: 22.4, peptidesASide: 4, watersASide: 72 };
/** How close a water comes to a peptide. */
const CLEARANCE = 0.75;
const RESIDUES = 16;
const ALANINE = ['N', 'H', 'CA', 'HA', 'CB', 'HB1', 'HB2', 'HB3', 'C', 'O'];

type Point = [number, number, number];

function* lattice(side: number, count: number, offset: number): Generator<Point> {
  const at = (step: number): number => ((step + offset) * side) / count;
  for (let x = 0; x < count; x++)
    for (let y = 0; y < count; y++) for (let z = 0; z < count; z++) yield [at(x), at(y), at(z)];
}

/** A GRO file of helical peptides in water. Some peptides reach through the walls. */
export function solvatedPeptides({ side, peptidesASide, watersASide } = MILLION_ATOMS): string {
  const random = seededRandom(5);
  const lines: string[] = [];
  let residue = 0;
  function addResidue(name: string, atoms: string[], centre: Point, spread: number): void {
    const label = String(++residue % 1e5).padStart(5) + name.padEnd(5);
    for (const atom of atoms) {
      const place = centre.map((value) =>
        ((value + (random() - 0.5) * spread + side) % side).toFixed(3).padStart(8),
      );
      lines.push(label + atom.padStart(5) + String((lines.length + 1) % 1e5).padStart(5) + place.join(''));
    }
  }
  for (const [x, y, z] of lattice(side, peptidesASide, 0)) {
    for (let place = 0; place < RESIDUES; place++) {
      const turn = 1.75 * place;
      const centre: Point = [
        x + 0.3 * Math.cos(turn),
        y + 0.3 * Math.sin(turn),
        z + 0.15 * (place - RESIDUES / 2),
      ];
      addResidue('ALA', ALANINE, centre, 0.35);
    }
  }
  const period = side / peptidesASide;
  for (const centre of lattice(side, watersASide, 0.5)) {
    const [x, y, z] = centre.map((value) => Math.abs(value - period * Math.round(value / period)));
    if (Math.hypot(x, y, Math.max(0, z - 0.9)) > CLEARANCE)
      addResidue('SOL', ['OW', 'HW1', 'HW2'], centre, 0.16);
  }
  return `Peptides in water\n${lines.length}\n${lines.join('\n')}\n${side.toFixed(5).padStart(10).repeat(3)}\n`;
}
