import { boxAround, boxCentre } from '#shared/projection/box';
import type { Vector } from '#shared/projection/camera';
import { add, mapAxes, subtract } from '#shared/projection/vector';
import { type Atom, atomLines, compactLetters, foldChain } from '../../support/proteins.ts';

const HELIX = 'H'.repeat(17);
const HAIRPIN = 'EEEEEEtuEEEEEE';
/** In ångströms, between the middles of neighbouring chains. */
const SPACING = 36;
const CHAIN_NAMES = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const LIGAND_ATOMS = 26;

/** A ring of carbons, in place of a haem. */
function ligand(number: number): Atom[] {
  return Array.from({ length: LIGAND_ATOMS }, (_, at) => {
    const angle = (2 * Math.PI * at) / LIGAND_ATOMS;
    const place: Vector = [5.5 * Math.cos(angle), 5.5 * Math.sin(angle), 14 + 0.7 * (at % 2)];
    return { name: `C${at + 1}`, residue: 'LIG', number, chain: '', place };
  });
}

function structureRecords(letters: string, chain: string, offset: number): string[] {
  return [...letters.matchAll(/H+|E+/g)].map(({ 0: run, index }) => {
    const [first, last] = [offset + index + 1, offset + index + run.length].map((number) =>
      String(number).padStart(4),
    );
    return (
      run[0] === 'H'
        ? `HELIX    1   1 LEU ${chain} ${first}  LEU ${chain} ${last}  1`
        : `SHEET    1   A 2 LEU ${chain}${first}  LEU ${chain}${last}  0`
    ).padEnd(80);
  });
}

/**
 * A PDB file of folded chains on a lattice about the origin, each of 1,250 atoms with its ligand, and with records of
 * their helices and strands. Further frames sway.
 */
export function generateProtein(atomCount: number, frameCount = 1): string {
  const letters = compactLetters([HELIX, HELIX, HAIRPIN, HELIX, HELIX, HAIRPIN, `${HELIX}HHHHHHHHaa`]);
  const folded = foldChain(letters);
  const middle = boxCentre(boxAround(folded.map(({ place }) => place)));
  const unit = [
    ...folded.map((atom) => ({ ...atom, place: subtract(atom.place, middle) })),
    ...ligand(letters.length + 2),
  ];
  const copies = Math.round(atomCount / unit.length);
  const side = Math.ceil(Math.cbrt(copies));
  const sides = [side, side, Math.ceil(copies / side ** 2)];
  const chains = Array.from({ length: copies }, (_, copy) => ({
    chain: CHAIN_NAMES[copy % CHAIN_NAMES.length],
    offset: 200 * Math.floor(copy / CHAIN_NAMES.length),
    shift: mapAxes((axis) => SPACING * ((Math.floor(copy / side ** axis) % side) - (sides[axis] - 1) / 2)),
  }));
  const atoms = chains.flatMap(({ chain, offset, shift }) =>
    unit.map((atom) => ({ ...atom, chain, number: atom.number + offset, place: add(atom.place, shift) })),
  );
  const models = Array.from({ length: frameCount }, (_, frame) => {
    const sway = (place: Vector): Vector =>
      mapAxes((axis) => place[axis] + Math.sin(frame / 5 + place[(axis + 1) % 3] / 20));
    const lines = atomLines(atoms.map((atom) => ({ ...atom, place: sway(atom.place) })));
    return [`MODEL     ${String(frame + 1).padStart(4)}`, ...lines, 'ENDMDL'].join('\n');
  });
  const records = chains.flatMap(({ chain, offset }) => structureRecords(letters, chain, offset));
  return [...records.sort(), ...models, 'END\n'].join('\n');
}
