import type { ChunkedFrame } from '../data/dataset.ts';
import type { Description } from '../data/description.ts';
import { findColumn } from '../data/fields.ts';
import type { Calibration } from '../style/calibration.ts';
import { typicalRadius } from '../style/sizes.ts';
import type { Size } from '../style/style.ts';
import type { Shape } from './shape.ts';

/** Two ends, two colours and the pair, for the one bond that an atom has on average. */
export const BOND_BYTES = 40;
/** In ångströms. */
const BOND_RADIUS = 0.15;
/** Between particles, as a share of their radius. */
const LINK_SHARE = 0.4;

export const BOND_COLUMNS: Shape['reads'] = ['element', 'alternateLocation'];

export const loadBondLinker = (): Promise<typeof import('./link-bonds.ts')> => import('./link-bonds.ts');

export const linkBonds: Shape['link'] = async (members) => (await loadBondLinker()).linkBonds(members);

export function canBond(frame: ChunkedFrame, { roles }: Description): boolean {
  return frame.bonds !== undefined || findColumn(frame, roles.element) !== undefined;
}

export function bondRadius(size: Size, calibration: Calibration): number {
  const isMolecule = calibration.description.kind === 'molecule';
  return isMolecule ? BOND_RADIUS : LINK_SHARE * typicalRadius(size, calibration);
}
