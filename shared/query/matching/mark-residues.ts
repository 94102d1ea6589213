import { allInOrder } from '../../async/time-slices.ts';
import { residuesPiece } from '../../chemistry/residues.ts';
import { STRUCTURES, structurePiece } from '../../chemistry/secondary-structure.ts';
import { createMask, type Mask, nextMarked } from '../masks.ts';
import { type Matcher, type QueryScope, work } from './matcher.ts';

/** For each chunk, its balls' residues. */
async function loadResidues({ source, frame }: QueryScope): Promise<Uint32Array[]> {
  const residues = await source.load(residuesPiece(frame, source.dataset.description, source.load));
  return frame.chunks.map(({ first, count }) => residues.subarray(first, first + count));
}

function lookUp(chosen: Uint8Array, residues: Uint32Array): Mask {
  const mask = createMask(residues.length);
  for (let ball = 0; ball < mask.length; ball++) mask[ball] = chosen[residues[ball]];
  return mask;
}

function chooseMarked(mask: Mask, residues: Uint32Array, chosen: Uint8Array): void {
  for (let ball = mask.indexOf(1); ball >= 0; ball = nextMarked(mask, ball)) chosen[residues[ball]] = 1;
}

export async function markSameResidue(scope: QueryScope, inner: Matcher): Promise<Matcher['mark']> {
  const residues = await loadResidues(scope);
  const chosen = new Uint8Array(scope.frame.count);
  await allInOrder(residues.length, async (chunk) => {
    const mask = await inner.mark(chunk);
    await work(scope, () => chooseMarked(mask, residues[chunk], chosen));
  });
  return (chunk) => work(scope, () => lookUp(chosen, residues[chunk]));
}

export async function markStructure(scope: QueryScope, name: 'helix' | 'strand'): Promise<Matcher['mark']> {
  const { source, frame } = scope;
  const residues = await loadResidues(scope);
  const structures = await source.load(structurePiece(frame, source.dataset.description, source.load));
  const wanted = STRUCTURES.indexOf(name);
  const chosen = await work(
    scope,
    () => new Uint8Array(structures.map((structure) => +(structure === wanted))),
  );
  return (chunk) => work(scope, () => lookUp(chosen, residues[chunk]));
}
