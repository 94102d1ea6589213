import type { FrameSummary } from '../data/dataset.ts';
import { findColumn } from '../data/fields.ts';
import type { Calibration } from './calibration.ts';

/**
 * How many atoms are in each kind of residue. Proteins and nucleic acids are polymers. Of those, the `unusual` are the
 * HETATM records of an entry: modified residues, and free amino acids that are bound as ligands.
 */
export type Composition = Record<'polymer' | 'unusual' | 'ligand' | 'ion' | 'water', number>;

/** Chains of fewer atoms than this start with those atoms on show. */
export const SHORT_CHAINS = 200;

export function compositionOf(frame: FrameSummary, { description, chemistry }: Calibration): Composition {
  const counts = { protein: 0, nucleic: 0, ligand: 0, ion: 0, water: 0 };
  for (const { label, count } of findColumn(frame, description.roles.residueName)?.classes ?? [])
    if (chemistry) counts[chemistry.residueKind(label)] += count;
  const { protein, nucleic, ...others } = counts;
  const hetero = findColumn(frame, 'record')?.classes?.find(({ label }) => label === 'HETATM')?.count ?? 0;
  const unusual = hetero - others.ligand - others.ion - others.water;
  // Some programs write every atom as HETATM.
  return {
    polymer: protein + nucleic,
    unusual: unusual < (protein + nucleic) / 4 ? Math.max(0, unusual) : 0,
    ...others,
  };
}
