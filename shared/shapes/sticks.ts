import { BOND_BYTES, BOND_COLUMNS, bondRadius, canBond, linkBonds, loadBondLinker } from './bonds.ts';
import type { Shape } from './shape.ts';

/** With no balls to carry the picture, bonds are drawn thicker. */
const THICKNESS = 1.5;

/** Bonds alone. The balls only round their joints, and show an atom that has no bond. */
export const sticks: Shape = {
  label: 'Sticks',
  suits: canBond,
  bytesPerBall: BOND_BYTES,
  tubeRadius: (size, calibration) => THICKNESS * bondRadius(size, calibration),
  reads: BOND_COLUMNS,
  prefetch: loadBondLinker,
  link: linkBonds,
};
