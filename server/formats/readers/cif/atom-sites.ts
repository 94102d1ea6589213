import { findElement } from '#shared/chemistry/elements';
import type { Frame } from '#shared/data/frame';
import { type Builder, FloatBuilder } from '../../columns/builder.ts';
import { relabel, TextBuilder } from '../../columns/text-builder.ts';
import { ValueBuilder } from '../../columns/value-builder.ts';
import { frameOf, XYZ } from '../../frames/assemble.ts';
import { checkSize } from '../../limits.ts';
import { POINT, QUESTION_MARK, SPACE } from '../../text/characters.ts';
import type { Fields } from '../../text/fields.ts';
import type { Lines } from '../../text/lines.ts';
import { PlainRows, type Target } from '../../text/plain-rows.ts';
import { finishColumns } from '../../text/rows.ts';
import { mayStartTag } from './tokens.ts';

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
  subchain: ['label_asym_id'],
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

export const MODEL_ITEM = 'pdbx_pdb_model_num';

const GRAMMAR = { delimiter: SPACE, point: POINT, quoting: 'CIF', mayBeOther: mayStartTag } as const;

/** The `atom_site` rows of one model. */
export class CifAtoms {
  count = 0;
  readonly isFractional: boolean;
  readonly #lines: Lines;
  readonly #layout: { name: string; field: number; numeric: boolean; builder: Builder }[] = [];
  readonly #plain: PlainRows;

  constructor(lines: Lines, items: readonly string[]) {
    this.#lines = lines;
    this.isFractional = !items.includes('cartn_x');
    for (const [name, choices] of Object.entries(ITEMS)) {
      const field = items.indexOf(choices.find((choice) => items.includes(choice)) ?? ' ');
      const axis = XYZ.includes(name);
      if (field < 0 && axis) throw lines.fail(`the atoms have no _atom_site.Cartn_${name}`);
      const numeric = axis || NUMBERS.includes(name);
      const builder = axis ? new FloatBuilder(lines, name) : numeric ? new ValueBuilder() : new TextBuilder();
      if (field >= 0) this.#layout.push({ name, field, numeric, builder });
    }
    const model = items.indexOf(MODEL_ITEM);
    const targets: Target[] = this.#layout.map(({ field, builder }) => ({ field, builder }));
    if (model >= 0) targets.push({ field: model, isSame: true });
    this.#plain = new PlainRows(lines, items.length, targets, GRAMMAR);
  }

  /** Adds the following lines for as long as each is one ordinary atom of this model. */
  addPlain(model: number): void {
    this.count += this.#plain.add(Infinity, model);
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

  /** The coordinates are as the file has them, which may be as fractions of the cell. */
  finish(): Frame {
    const columns = finishColumns(this.#layout);
    const symbols = columns.get('element');
    if (symbols?.kind === 'text') columns.set('element', relabel(symbols, elementOfSymbol));
    return frameOf(columns, XYZ);
  }
}

/** A type may carry its charge, as in `Fe3+`. One that is no element, such as `Wat`, leaves it to the atom's name. */
function elementOfSymbol(type: string): string {
  const symbol = type.replace(/[-+\d.]{1,5}$/, '');
  return findElement(symbol) || symbol === 'X' ? symbol : '';
}
