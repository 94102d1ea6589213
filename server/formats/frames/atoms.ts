import type { Description, Roles } from '#shared/data/description';
import type { Column, Frame } from '#shared/data/frame';
import { labelCount } from '#shared/data/packed-labels';
import type { ParsedFrame } from '../reader.ts';
import { XYZ } from './assemble.ts';

/** What every molecular format calls its columns, so that a style suits them all. */
const ATOM_ROLES = {
  id: 'serial',
  element: 'element',
  radius: 'radius',
  atomName: 'atom',
  residueName: 'residue',
  residueNumber: 'residue number',
  chain: 'chain',
  alternateLocation: 'alternate location',
  velocityX: 'vx',
  velocityY: 'vy',
  velocityZ: 'vz',
} satisfies Roles;

/** Describes a frame of atoms, and drops the columns that the file left blank. Without elements they are particles. */
export function parsedMolecule(
  frame: Frame,
  known?: Pick<Description, 'timeUnit' | 'assemblies'>,
): ParsedFrame {
  const { columns } = frame;
  for (const [name, column] of columns) if (isBlank(column)) columns.delete(name);
  const roles: Roles = Object.fromEntries(Object.entries(ATOM_ROLES).filter(([, name]) => columns.has(name)));
  const category = ['residue', 'atom', 'type'].find((name) => columns.has(name));
  const areParticles = !roles.element && category !== undefined && frame.x.length > 0;
  if (areParticles) roles.category = category;
  return {
    frame,
    description: { kind: areParticles ? 'particles' : 'molecule', axes: XYZ, unit: 'Å', ...known, roles },
  };
}

export function isBlank(column: Column): boolean {
  if (column.kind === 'text') return labelCount(column) <= 1 && !column.labels[0];
  return column.kind === 'number' && column.values.every(Number.isNaN);
}
