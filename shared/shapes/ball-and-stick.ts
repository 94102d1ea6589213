import { BOND_BYTES, BOND_COLUMNS, bondRadius, canBond, linkBonds, loadBondLinker } from './bonds.ts';
import type { Shape } from './shape.ts';

/** Of an atom's van der Waals radius. */
const ATOM_SCALE = 0.24;

export const ballAndStick: Shape = {
  label: 'Ball and stick',
  suits: canBond,
  bytesPerBall: BOND_BYTES,
  scale: (size) => (size.by === 'element' ? ATOM_SCALE : 1),
  stickRadius: bondRadius,
  reads: BOND_COLUMNS,
  prefetch: loadBondLinker,
  link: linkBonds,
};
