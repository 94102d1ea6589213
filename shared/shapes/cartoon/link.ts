import { allInOrder, inTurn } from '../../async/time-slices.ts';
import { residuesPiece } from '../../chemistry/residues.ts';
import { structurePiece } from '../../chemistry/secondary-structure.ts';
import { pickValues } from '../../data/columns.ts';
import type { QueryScope } from '../../query/evaluate.ts';
import type { MeshLinks, ShapeMembers } from '../shape.ts';
import { linkBases } from './bases.ts';
import { type Fineness, linkRibbons } from './ribbons.ts';
import { findChains, type Run } from './runs.ts';

/** A moving picture keeps every triangle, and the more residues there are, the smaller each is on the screen. */
const FINENESS: [mostResidues: number, Fineness][] = [
  [350, { segments: 10, sides: 12 }],
  [1500, { segments: 7, sides: 8 }],
  [6000, { segments: 4, sides: 6 }],
  [15_000, { segments: 3, sides: 4 }],
  [60_000, { segments: 2, sides: 4 }],
  [Infinity, { segments: 1, sides: 4 }],
];
/** Bounds each piece of work. */
const RESIDUES_PER_MESH = 2048;

/** Each ball's residue, and each residue's structure. */
export function loadResidues({ source, frame }: QueryScope): Promise<[Uint32Array, Uint32Array]> {
  const { dataset, load } = source;
  return Promise.all([
    load(residuesPiece(frame, dataset.description, load)),
    load(structurePiece(frame, dataset.description, load)),
  ]);
}

function inGroups<Item>(items: readonly Item[], sizeOf: (item: Item) => number): Item[][] {
  const groups: Item[][] = [];
  let filled = Infinity;
  for (const item of items) {
    if (filled >= RESIDUES_PER_MESH) {
      groups.push([]);
      filled = 0;
    }
    groups[groups.length - 1].push(item);
    filled += sizeOf(item);
  }
  return groups;
}

export async function linkCartoon(members: ShapeMembers): Promise<MeshLinks[]> {
  const [[residues, structures], rows, atomNames, residueNames, chains] = await Promise.all([
    loadResidues(members.scope),
    members.rows(),
    members.column('atomName'),
    members.column('residueName'),
    members.column('chain'),
  ]);
  const { runs, bases, stalks } = await inTurn(() =>
    findChains({
      positions: members.positions,
      residues: pickValues(residues, members.balls()),
      structures,
      rows,
      atomNames,
      residueNames,
      chains,
    }),
  );
  const sizeOf = ({ atoms }: Run): number => atoms.length;
  const count = runs.reduce((sum, run) => sum + sizeOf(run), bases.length);
  const [, fineness] = FINENESS.filter(([most]) => count * members.copies <= most)[0];
  const work = [
    ...inGroups(runs, sizeOf).map((own) => () => linkRibbons(own, fineness)),
    ...inGroups(stalks, sizeOf).map((own) => () => linkRibbons(own, { ...fineness, segments: 1 })),
    ...inGroups(bases, () => 1).map((own) => () => linkBases(own)),
  ];
  return allInOrder(work.length, (at) => inTurn(work[at]));
}
