import { count, maxIndex } from 'd3-array';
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
  function numbers(item: string): Float64Array {
    const values = new Float64Array(atoms.length).fill(Number.NaN);
    for (const [row, atom] of atoms[0]?.items.includes(item) ? atoms.entries() : [])
      values[row] = parseNumber(itemOf(atom, item));
    return values;
  }
  const sets = COORDINATES.map((items) => items.map(numbers));
  const placed = sets.map(([x]) => count(x));
  const fullest = sets[maxIndex(placed)];
  if (!placed.some(Boolean)) return undefined;
  if (fullest === sets[1]) input.notices.add('The component is shown with its ideal coordinates.');

  const columns = new Map<string, Column>(
    Object.entries(TEXTS).map(([name, item]) => [
      name,
      textColumn(atoms.length, (row) => itemOf(atoms[row], item)),
    ]),
  );
  if (numbers('charge').some(Boolean)) columns.set('charge', { kind: 'number', values: numbers('charge') });
  const rows = new Map<string, number>();
  for (const [row, atom] of atoms.entries()) rows.set(itemOf(atom, 'atom_id'), row);
  const bonds = new BondList();
  for (const bond of tables.rows('chem_comp_bond'))
    bonds.add(rows.get(itemOf(bond, 'atom_id_1')), rows.get(itemOf(bond, 'atom_id_2')), orderOf(bond));
  const [x, y, z] = fullest;
  const frame = { x, y, z, columns, ...bonds.finish() };
  completeElements(frame);
  return frame;
}
