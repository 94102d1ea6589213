import { residueKind } from '../chemistry/atom-classes.ts';
import type { FrameSummary } from '../data/dataset.ts';
import type { Description } from '../data/description.ts';
import { findColumn } from '../data/fields.ts';

/** How many atoms are in each kind of residue. Proteins and nucleic acids are polymers. */
export type Composition = Record<'polymer' | 'ligand' | 'ion' | 'water', number>;

export function compositionOf(frame: FrameSummary, description: Description): Composition {
  const counts = { protein: 0, nucleic: 0, ligand: 0, ion: 0, water: 0 };
  for (const { label, count } of findColumn(frame, description.roles.residueName)?.classes ?? [])
    counts[residueKind(label)] += count;
  const { protein, nucleic, ...others } = counts;
  return { polymer: protein + nucleic, ...others };
}
