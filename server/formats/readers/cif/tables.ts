/** The rows of a loop share their items, whose names are in lower case. */
export interface Row {
  items: string[];
  values: string[];
}

/** Longer names come first, since the older dictionary has an underscore where mmCIF has a point. */
const CRYSTAL_CATEGORIES = [
  'atom_site',
  'cell',
  'space_group_symop',
  'space_group',
  'symmetry_equiv',
  'symmetry',
];
const CATEGORIES = [
  ...CRYSTAL_CATEGORIES,
  'chem_comp_atom',
  'chem_comp_bond',
  'exptl',
  'pdbx_struct_assembly',
  'pdbx_struct_assembly_gen',
  'pdbx_struct_oper_list',
  'struct_conf',
  'struct_conn',
  'struct_sheet_range',
];
const WANTED_TAG = new RegExp(
  `^_(?:(${CATEGORIES.join('|')})\\.|(${CRYSTAL_CATEGORIES.join('|')})_(?=[^.]*$)(?!aniso|moment|fourier|magn))(.+)`,
);

/** A tag has no category if nothing is read from it. */
export function splitTag(tag: string): [category: string | undefined, item: string] {
  const match = WANTED_TAG.exec(tag);
  return match ? [match[1] ?? match[2], match[3]] : [undefined, tag];
}

export function plainValue(text: string): string {
  return text === '.' || text === '?' ? '' : text;
}

/** The first of these items that the row has a value for. */
export function itemOf(row: Row | undefined, ...items: string[]): string {
  for (const item of items) {
    const at = row?.items.lastIndexOf(item) ?? -1;
    if (at >= 0 && row?.values[at]) return row.values[at];
  }
  return '';
}

/** The rows of each wanted category of a data block, but for a loop of atoms. */
export class Tables {
  readonly #tables = new Map<string, Row[]>();

  rows(category: string): Row[] {
    const rows = this.#tables.get(category) ?? [];
    this.#tables.set(category, rows);
    return rows;
  }
}
