// Apart from the tables and the code, so that a room without molecules can parse a query and load neither.
import type { Roles } from '../data/description.ts';

/** What the molecular formats call these columns. */
export const INSERTION_CODE = 'insertion code';
export const SEGMENT = 'segment';
/** What a file's records say: `helix`, `strand` or `coil`. */
export const SECONDARY_STRUCTURE = 'secondary structure';

export const ATOM_CLASSES = [
  'protein',
  'nucleic',
  'ligand',
  'ion',
  'water',
  'backbone',
  'sidechain',
  'hydrogen',
] as const;

export type AtomClass = (typeof ATOM_CLASSES)[number];

/** The columns that tell whether an atom is of a class. */
export function classColumns(name: AtomClass, roles: Roles): (string | undefined)[] {
  if (name === 'hydrogen') return [roles.element];
  return name === 'backbone' || name === 'sidechain'
    ? [roles.residueName, roles.atomName]
    : [roles.residueName];
}

/** The columns that tell one residue from the next. */
export function residueColumns(roles: Roles): (string | undefined)[] {
  return [roles.residueNumber, roles.residueName, roles.chain, SEGMENT, INSERTION_CODE];
}
