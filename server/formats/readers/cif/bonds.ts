import { residueKind } from '#shared/chemistry/atom-classes';
import { columnValue } from '#shared/data/columns';
import { AROMATIC, type Frame } from '#shared/data/frame';
import { BondList } from '../../atoms/bond-list.ts';
import { itemOf, type Row, type Tables } from './tables.ts';

const ORDERS = new Map(Object.entries({ doub: 2, trip: 3, arom: AROMATIC }));
const ATOM_COLUMNS = ['atom', 'chain', 'residue number', 'insertion code', 'alternate location'];

/** The Protein Data Bank writes `DOUB`, and the monomer library of CCP4 `double`. */
export function orderOf(bond: Row): number {
  return ORDERS.get(itemOf(bond, 'value_order', 'pdbx_value_order', 'type').slice(0, 4).toLowerCase()) ?? 1;
}

/** The links between residues, and the double and triple bonds within ligands. Distances give all others. */
export function entryBonds(frame: Frame, tables: Tables): Pick<Frame, 'bonds' | 'bondOrders'> {
  const list = new BondList();
  addLinks(frame, tables.rows('struct_conn'), list);
  addLigandBonds(frame, tables.rows('chem_comp_bond'), list);
  const listed = list.finish();
  return listed.bonds?.length ? listed : {};
}

/** The bonds of `struct_conn`, but for hydrogen bonds and those to a copy by symmetry. */
function addLinks({ columns }: Frame, rows: readonly Row[], list: BondList): void {
  const [atoms, numbers] = [columns.get('atom'), columns.get('residue number')];
  const links = rows.filter(
    (link) =>
      /^(covale|disulf|metalc)/.test(itemOf(link, 'conn_type_id')) &&
      itemOf(link, 'ptnr1_symmetry') === itemOf(link, 'ptnr2_symmetry'),
  );
  if (links.length === 0 || atoms?.kind !== 'text' || numbers?.kind !== 'number') return;
  const ends = links.flatMap((link) =>
    ['ptnr1', 'ptnr2'].map((end) =>
      [
        `${end}_label_atom_id`,
        `${end}_auth_asym_id`,
        `${end}_auth_seq_id`,
        `pdbx_${end}_pdb_ins_code`,
        `pdbx_${end}_label_alt_id`,
      ].map((item) => itemOf(link, item)),
    ),
  );
  const parts = ATOM_COLUMNS.map((name) => columns.get(name));
  const names = new Set(ends.map(([name]) => name));
  const wantedName = atoms.labels.map((label) => names.has(label));
  const wantedNumbers = new Set(ends.map(([, , number]) => Number(number)));
  const found = new Map<string, number>();
  for (let row = atoms.values.length - 1; row >= 0; row--) {
    if (!wantedName[atoms.values[row]] || !wantedNumbers.has(numbers.values[row])) continue;
    const key = parts.map((column) => (column ? columnValue(column, row) : ''));
    found.set(key.join(' '), row).set(key.with(4, '').join(' '), row);
  }
  const rowOf = (end: number): number | undefined => found.get(ends[end].join(' '));
  for (const [index, link] of links.entries())
    list.add(rowOf(2 * index), rowOf(2 * index + 1), orderOf(link));
}

/** An atom has at most this many multiple bonds, and this many alternate locations. */
const MOST_PARTNERS = 4;
const MOST_LOCATIONS = 26;

function addLigandBonds({ columns }: Frame, rows: readonly Row[], list: BondList): void {
  const residues = columns.get('residue');
  /** By residue and atom, the other end and order of each multiple bond. */
  const partners = new Map<string, [atom: string, order: number][]>();
  for (const bond of rows) {
    const [residue, order] = [itemOf(bond, 'comp_id'), orderOf(bond)];
    if (order === 1 || residueKind(residue) !== 'ligand') continue;
    const ends = [itemOf(bond, 'atom_id_1'), itemOf(bond, 'atom_id_2')];
    for (const [end, atom] of ends.entries()) {
      const key = `${residue} ${atom}`;
      partners.set(key, [...(partners.get(key) ?? []).slice(1 - MOST_PARTNERS), [ends[1 - end], order]]);
    }
  }
  if (partners.size === 0 || residues?.kind !== 'text') return;
  const isLigand = residues.labels.map((label) => residueKind(label) === 'ligand');
  const parts = ATOM_COLUMNS.map((name) => columns.get(name));
  const earlier = new Map<string, { row: number; location: string }[]>();
  for (let row = 0; row < residues.values.length; row++) {
    if (!isLigand[residues.values[row]]) continue;
    const [atom, chain, number, code, location] = parts.map((column) =>
      column ? String(columnValue(column, row)) : '',
    );
    const residue = residues.labels[residues.values[row]];
    const wanted = partners.get(`${residue} ${atom}`);
    if (!wanted) continue;
    const place = `${residue} ${chain} ${number} ${code} `;
    for (const [partner, order] of wanted) {
      for (const other of earlier.get(place + partner) ?? [])
        if (!location || !other.location || location === other.location) list.add(row, other.row, order);
    }
    earlier.set(place + atom, [
      ...(earlier.get(place + atom) ?? []).slice(1 - MOST_LOCATIONS),
      { row, location },
    ]);
  }
}
