import type { Cell, Frame } from '#shared/data/frame';
import { presentAssemblies } from '../../atoms/assemblies.ts';
import { completeElements } from '../../atoms/complete-elements.ts';
import { parsedMolecule } from '../../frames/atoms.ts';
import { cellOfLengths, withoutRepeats } from '../../frames/cell.ts';
import { addStructure, placeInChain, type StructureRecord } from '../../frames/structure-records.ts';
import type { ParsedFrame } from '../../reader.ts';
import type { Lines } from '../../text/lines.ts';
import { readAssemblies } from './assemblies.ts';
import type { CifAtoms } from './atom-sites.ts';
import { entryBonds } from './bonds.ts';
import { readComponent } from './component.ts';
import { fillCell } from './crystal.ts';
import { itemOf, type Row, Tables } from './tables.ts';

const CELL_ITEMS = ['length_a', 'length_b', 'length_c', 'angle_alpha', 'angle_beta', 'angle_gamma'];

/** By the authors' chains and numbers where there are any, as the atoms are. */
function structureOf(structure: StructureRecord['structure'], row: Row): StructureRecord {
  const item = (end: string, name: string): string =>
    itemOf(row, `${end}_auth_${name}`, `${end}_label_${name}`);
  const [first, last] = ['beg', 'end'].map((end) =>
    placeInChain(Number.parseInt(item(end, 'seq_id'), 10), itemOf(row, `pdbx_${end}_pdb_ins_code`)),
  );
  return { structure, chain: item('beg', 'asym_id'), first, last };
}

/** What one data block has given so far. */
export class Block {
  readonly tables = new Tables();
  /** The latest model. The last waits for the block's end, since the cell may follow the atoms. */
  atoms: CifAtoms | undefined;
  readonly #lines: Lines;
  #models = 0;

  constructor(lines: Lines) {
    this.#lines = lines;
  }

  *takeModel(isLast = false): Generator<ParsedFrame> {
    const { atoms, tables } = this;
    this.atoms = undefined;
    if (!atoms?.count) return;
    const cell = this.#cell();
    const frame = atoms.isFractional
      ? this.#crystal(atoms.finish(), cell)
      : this.#entry(atoms.finish(), cell);
    // Assemblies come before all models or after them all.
    const mayBeNew = this.#models++ === 0 || isLast;
    const assemblies = mayBeNew ? presentAssemblies(readAssemblies(tables, frame), frame) : undefined;
    yield parsedMolecule(frame, { assemblies });
  }

  *finish(): Generator<ParsedFrame> {
    yield* this.takeModel(true);
    const component = this.#models === 0 ? readComponent(this.tables, this.#lines) : undefined;
    if (component) yield parsedMolecule(component);
  }

  #cell(): Cell | undefined {
    const [row] = this.tables.rows('cell');
    const numbers = CELL_ITEMS.map((item, index) => itemOf(row, item) || (index < 3 ? '' : '90'));
    return cellOfLengths(numbers.map(Number.parseFloat));
  }

  #crystal(sites: Frame, cell: Cell | undefined): Frame {
    if (!cell) throw this.#lines.fail('fractional coordinates need a cell, and the file gives none');
    return fillCell(sites, cell, this.tables, this.#lines);
  }

  #entry(frame: Frame, cell: Cell | undefined): Frame {
    completeElements(frame);
    addStructure(frame, this.#structures());
    const isEntry = this.tables.rows('exptl').some((row) => itemOf(row, 'method'));
    return {
      ...frame,
      ...entryBonds(frame, this.tables),
      cell: cell && isEntry ? withoutRepeats(cell) : cell,
    };
  }

  /** Predicted models list their strands, turns and polyproline stretches among the helices. */
  #structures(): StructureRecord[] {
    const ofType = (type: RegExp): Row[] =>
      this.tables.rows('struct_conf').filter((row) => type.test(itemOf(row, 'conf_type_id')));
    return [
      ...ofType(/^HELX(?!.*_PP_)/i).map((row) => structureOf('helix', row)),
      ...[...ofType(/^STRN/i), ...this.tables.rows('struct_sheet_range')].map((row) =>
        structureOf('strand', row),
      ),
    ];
  }
}
