import { columnValue } from '#shared/data/columns';
import type { Cell, Frame } from '#shared/data/frame';
import { type Builder, FloatBuilder } from '../columns/builder.ts';
import { relabel, TextBuilder } from '../columns/text-builder.ts';
import { ValueBuilder } from '../columns/value-builder.ts';
import { distinctBonds, frameOf, XYZ } from '../frames/assemble.ts';
import { completeElements } from '../frames/atoms.ts';
import { placeInCell } from '../frames/cell.ts';
import { checkSize } from '../limits.ts';
import { POINT } from '../text/characters.ts';
import type { Fields } from '../text/fields.ts';
import type { Lines } from '../text/lines.ts';
import { finishColumns } from '../text/rows.ts';

const QUESTION_MARK = 63;

const CLOSE_BRACKET = 41;

/** Each column with the items that can give it, best first. The authors' chains and numbers are those of PDB files. */
const ITEMS = {
  x: ['cartn_x', 'fract_x'],
  y: ['cartn_y', 'fract_y'],
  z: ['cartn_z', 'fract_z'],
  serial: ['id'],
  atom: ['label_atom_id', 'auth_atom_id', 'label'],
  'alternate location': ['label_alt_id'],
  residue: ['label_comp_id', 'auth_comp_id'],
  chain: ['auth_asym_id', 'label_asym_id'],
  'residue number': ['auth_seq_id', 'label_seq_id'],
  'insertion code': ['pdbx_pdb_ins_code'],
  occupancy: ['occupancy'],
  'B factor': ['b_iso_or_equiv'],
  element: ['type_symbol'],
  charge: ['pdbx_formal_charge'],
  entity: ['label_entity_id'],
  record: ['group_pdb'],
};
const NUMBERS = ['serial', 'residue number', 'occupancy', 'B factor', 'charge', 'entity'];

/** The `atom_site` rows of one model. */
export class CifAtoms {
  count = 0;
  readonly #lines: Lines;
  readonly #fractional: boolean;
  readonly #layout: { name: string; field: number; numeric: boolean; builder: Builder }[] = [];

  constructor(lines: Lines, items: readonly string[]) {
    this.#lines = lines;
    this.#fractional = !items.includes('cartn_x');
    for (const [name, choices] of Object.entries(ITEMS)) {
      const field = items.indexOf(choices.find((choice) => items.includes(choice)) ?? ' ');
      const axis = XYZ.includes(name);
      if (field < 0 && axis) throw lines.fail(`the atoms have no _atom_site.Cartn_${name}`);
      const numeric = axis || NUMBERS.includes(name);
      const builder = axis ? new FloatBuilder(lines, name) : numeric ? new ValueBuilder() : new TextBuilder();
      if (field >= 0) this.#layout.push({ name, field, numeric, builder });
    }
  }

  /** Adds the row that starts at the field `first`. */
  add(fields: Fields, first: number): void {
    checkSize(this.#lines, ++this.count);
    const { bytes, starts, ends } = fields;
    const layout = this.#layout;
    for (let index = 0; index < layout.length; index++) {
      const { numeric, builder } = layout[index];
      const field = first + layout[index].field;
      const start = starts[field];
      const last = bytes[ends[field] - 1];
      if (ends[field] === start + 1 && (last === POINT || last === QUESTION_MARK)) ends[field] = start;
      // A number may end in its uncertainty, as in 0.1234(5).
      else if (last === CLOSE_BRACKET && numeric)
        ends[field] = start + Math.max(0, fields.text(field).indexOf('('));
      builder.add(fields, field);
    }
  }

  finish(cell: Cell | undefined, links: readonly Map<string, string>[]): Frame {
    const columns = finishColumns(this.#layout);
    const symbols = columns.get('element');
    if (symbols?.kind === 'text')
      columns.set(
        'element',
        relabel(symbols, (label) => label.replace(/[-+\d]{1,3}$/, '')),
      );
    completeElements(columns);
    const frame = { ...frameOf(columns, XYZ), cell };
    if (this.#fractional) {
      if (!cell) throw this.#lines.fail('fractional coordinates need a cell, and the file gives none');
      placeInCell(frame, cell);
      this.#lines.input.notices.add('Only the listed atoms are shown, without their copies by symmetry.');
    }
    return links.length > 0 ? { ...frame, bonds: linkedAtoms(frame, links) } : frame;
  }
}

/** The bonds of `struct_conn`, but for hydrogen bonds and those to a copy by symmetry. */
function linkedAtoms({ columns }: Frame, links: readonly Map<string, string>[]): Uint32Array {
  const ends = links
    .filter(
      (link) =>
        /^(covale|disulf|metalc)/.test(link.get('conn_type_id') ?? '') &&
        link.get('ptnr1_symmetry') === link.get('ptnr2_symmetry'),
    )
    .flatMap((link) =>
      ['ptnr1', 'ptnr2'].map((end) =>
        [
          `${end}_label_atom_id`,
          `${end}_auth_asym_id`,
          `${end}_auth_seq_id`,
          `pdbx_${end}_pdb_ins_code`,
          `pdbx_${end}_label_alt_id`,
        ].map((item) => link.get(item) ?? ''),
      ),
    );
  const parts = ['atom', 'chain', 'residue number', 'insertion code', 'alternate location'].map((name) =>
    columns.get(name),
  );
  const atoms = columns.get('atom');
  const numbers = columns.get('residue number');
  const rows = new Map<string, number>();
  if (atoms?.kind === 'text' && numbers?.kind === 'number') {
    const names = new Set(ends.map(([name]) => name));
    const wantedName = atoms.labels.map((label) => names.has(label));
    const wantedNumbers = new Set(ends.map(([, , number]) => Number(number)));
    for (let row = atoms.values.length - 1; row >= 0; row--) {
      if (!wantedName[atoms.values[row]] || !wantedNumbers.has(numbers.values[row])) continue;
      const key = parts.map((column) => (column ? columnValue(column, row) : ''));
      rows.set(key.join(' '), row).set(key.with(4, '').join(' '), row);
    }
  }
  return distinctBonds(ends.map((end) => rows.get(end.join(' '))));
}
