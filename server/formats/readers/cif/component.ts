import { textColumn } from '#shared/data/columns';
import type { Column, Frame } from '#shared/data/frame';
import { BondList } from '../../atoms/bond-list.ts';
import { completeElements } from '../../atoms/complete-elements.ts';
import { XYZ } from '../../frames/assemble.ts';
import { parseNumber } from '../../text/decimal.ts';
import type { Lines } from '../../text/lines.ts';
import { orderOf } from './bonds.ts';
import { itemOf, type Tables } from './tables.ts';

/** The coordinates from an entry, the computed ones, and those of CCP4's monomer library. */
const COORDINATES = [
  XYZ.map((axis) => `model_cartn_${axis}`),
  XYZ.map((axis) => `pdbx_model_cartn_${axis}_ideal`),
  XYZ,
];
const TEXTS = { atom: 'atom_id', residue: 'comp_id', element: 'type_symbol' };

/** A chemical component, as the Protein Data Bank describes each ligand. It takes the fullest set of coordinates. */
export function readComponent(tables: Tables, { input }: Lines): Frame | undefined {
  const atoms = tables.rows('chem_comp_atom');
  const numbers = (item: string): Float64Array =>
    Float64Array.from(atoms, (row) => parseNumber(itemOf(row, item)));
  const placed = ([x]: Float64Array[]): number => x.filter(Number.isFinite).length;
  const sets = COORDINATES.map((items) => items.map(numbers));
  const fullest = sets.reduce((best, other) => (placed(other) > placed(best) ? other : best));
  if (placed(fullest) === 0) return undefined;
  if (fullest === sets[1]) input.notices.add('The component is shown with its ideal coordinates.');

  const columns = new Map<string, Column>(
    Object.entries(TEXTS).map(([name, item]) => [
      name,
      textColumn(atoms.length, (row) => itemOf(atoms[row], item)),
    ]),
  );
  if (numbers('charge').some(Boolean)) columns.set('charge', { kind: 'number', values: numbers('charge') });
  const rows = new Map(atoms.map((atom, row) => [itemOf(atom, 'atom_id'), row]));
  const bonds = new BondList();
  for (const bond of tables.rows('chem_comp_bond'))
    bonds.add(rows.get(itemOf(bond, 'atom_id_1')), rows.get(itemOf(bond, 'atom_id_2')), orderOf(bond));
  const [x, y, z] = fullest;
  const frame = { x, y, z, columns, ...bonds.finish() };
  completeElements(frame);
  return frame;
}
