import type { FrameSummary } from '../data/dataset.ts';
import type { Description } from '../data/description.ts';
import { findColumn } from '../data/fields.ts';

/** An entry's residues have fewer atoms than this each, with their hydrogens and their share of its waters. */
const MOST_FOR_A_RESIDUE = 40;

/**
 * Chunks of version 1 mark every cell as periodic, and do not say how a structure was found. An X-ray or NMR entry
 * among them is a PDB or mmCIF file of chains, with no time, that does not lie in a simulation's water.
 */
export function correctPeriodicity<Frame extends FrameSummary>(frame: Frame, { roles }: Description): Frame {
  const { cell, count, time } = frame;
  if (!cell || time !== undefined || !findColumn(frame, 'B factor')) return frame;
  const countOf = (column: string | undefined, ...labels: string[]): number =>
    findColumn(frame, column)?.classes?.reduce(
      (sum, each) => sum + (labels.includes(each.label) ? each.count : 0),
      0,
    ) ?? 0;
  const residues = countOf(roles.atomName, 'CA', 'P');
  const isSolvated = count > MOST_FOR_A_RESIDUE * residues && countOf(roles.element, 'H') > 0;
  return residues === 0 || isSolvated
    ? frame
    : { ...frame, cell: { ...cell, periodic: [false, false, false] } };
}
