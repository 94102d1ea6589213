import { FormatError } from '../format-error.ts';
import { parsedMolecule } from '../frames/atoms.ts';
import { cellOfLengths, withoutRepeats } from '../frames/cell.ts';
import { addStructure, placeInChain, type StructureRecord } from '../frames/structure-records.ts';
import type { Input } from '../input/input.ts';
import { checkSize } from '../limits.ts';
import type { ParsedFrame } from '../reader.ts';
import { CifTokens } from '../text/cif-tokens.ts';

import { Fields } from '../text/fields.ts';
import { Lines } from '../text/lines.ts';
import { CifAtoms } from './mmcif-atoms.ts';

const CELL_ITEMS = ['length_a', 'length_b', 'length_c', 'angle_alpha', 'angle_beta', 'angle_gamma'];
/** The older dictionary of small crystals has an underscore where mmCIF has a point. */
const WANTED_TAG =
  /^_(?:(atom_site|cell|exptl|struct_conn|struct_conf|struct_sheet_range)\.|(atom_site)_(?=[^.]*$)(?!aniso)|(cell)_)(.+)/;

type Row = Map<string, string>;

/** By the authors' chains and numbers where there are any, as the atoms are. */
function structureOf(structure: StructureRecord['structure'], row: Row): StructureRecord {
  const item = (end: string, name: string): string =>
    row.get(`${end}_auth_${name}`) ?? row.get(`${end}_label_${name}`) ?? '';
  const [first, last] = ['beg', 'end'].map((end) =>
    placeInChain(Number.parseInt(item(end, 'seq_id'), 10), row.get(`pdbx_${end}_pdb_ins_code`)),
  );
  return { structure, chain: item('beg', 'asym_id'), first, last };
}

/** What one data block has given so far. */
class Block {
  /** The rows of each wanted category but a loop of atoms. */
  readonly tables = new Map<string, Row[]>();
  /** The latest model. The last waits for the block's end, since the cell may follow the atoms. */
  atoms: CifAtoms | undefined;

  rows(category: string): Row[] {
    const rows = this.tables.get(category) ?? [];
    this.tables.set(category, rows);
    return rows;
  }

  *takeModel(): Generator<ParsedFrame> {
    const [row] = this.rows('cell');
    const cell = row && cellOfLengths(CELL_ITEMS.map((item) => Number.parseFloat(row.get(item) ?? '90')));
    if (this.atoms?.count) {
      const frame = this.atoms.finish(cell, this.rows('struct_conn'));
      addStructure(frame, this.#structures());
      const isEntry = this.rows('exptl').some((row) => row.get('method'));
      yield parsedMolecule(cell && isEntry ? { ...frame, cell: withoutRepeats(cell) } : frame);
    }
    this.atoms = undefined;
  }

  /** Predicted models list their strands, turns and polyproline stretches among the helices. */
  #structures(): StructureRecord[] {
    const ofType = (type: RegExp): Row[] =>
      this.rows('struct_conf').filter((row) => type.test(row.get('conf_type_id') ?? ''));
    return [
      ...ofType(/^HELX(?!.*_PP_)/i).map((row) => structureOf('helix', row)),
      ...[...ofType(/^STRN/i), ...this.rows('struct_sheet_range')].map((row) => structureOf('strand', row)),
    ];
  }
}

/** PDBx/mmCIF. Each model is a frame. */
export async function* readMmcif(input: Input): AsyncGenerator<ParsedFrame> {
  const lines = new Lines(input);
  const tokens = new CifTokens(lines);
  let block = new Block();
  for (let token = await tokens.peek(); ; token = await tokens.peek()) {
    tokens.at++;
    if (!token || (token.kind === 'keyword' && token.text.startsWith('data_'))) {
      const [single] = block.rows('atom_site');
      if (single && !block.atoms) block.atoms = singleAtom(lines, single);
      yield* block.takeModel();
      if (!token) return;
      block = new Block();
    } else if (token.kind === 'keyword' && token.text === 'loop_') yield* readLoop(lines, tokens, block);
    else if (token.kind === 'tag') {
      const [category, item] = splitTag(token.text);
      const value = await tokens.peek();
      if (!category || value?.kind !== 'value') continue;
      const rows = block.rows(category);
      rows[0] = (rows[0] ?? new Map()).set(item, plainValue(value.text));
    }
  }
}

function splitTag(tag: string): [category: string | undefined, item: string] {
  const match = WANTED_TAG.exec(tag);
  return match ? [match[1] ?? match[2] ?? match[3], match[4]] : [undefined, tag];
}

function plainValue(text: string): string {
  return text === '.' || text === '?' ? '' : text;
}

async function* readLoop(lines: Lines, tokens: CifTokens, block: Block): AsyncGenerator<ParsedFrame> {
  const tags: string[] = [];
  let token = await tokens.peek();
  for (; token?.kind === 'tag'; token = await tokens.peek()) {
    checkSize(lines, 0, tags.push(token.text));
    tokens.at++;
  }
  const [category] = splitTag(tags[0] ?? '');
  const items = tags.map((tag) => splitTag(tag)[1]);
  if (category === 'atom_site') {
    if (token?.kind === 'value' && (tags[0].includes('.') || items.some((item) => item.endsWith('_x'))))
      yield* readAtoms(lines, tokens, items, block);
    return;
  }
  const rows = category ? block.rows(category) : undefined;
  for (let index = 0; token?.kind === 'value'; token = await tokens.peek(), index++) {
    if (index % items.length === 0) rows?.push(new Map());
    rows?.at(-1)?.set(items[index % items.length], plainValue(token.text));
    // In a loop that is not wanted, only a line's first token can end it.
    tokens.at = rows ? tokens.at + 1 : tokens.fields.count;
  }
}

async function* readAtoms(
  lines: Lines,
  tokens: CifTokens,
  items: readonly string[],
  block: Block,
): AsyncGenerator<ParsedFrame> {
  const { fields } = tokens;
  const width = items.length;
  const modelField = items.indexOf('pdbx_pdb_model_num');
  let atoms = new CifAtoms(lines, items);
  let model: number | undefined;
  let countBefore = 0;
  let closed = false;
  for (let first = tokens.at; first >= fields.count || tokens.kindAt(first) === 'value'; first = 0) {
    closed = fields.count === 0 && !lines.blank;
    if ((fields.count - first) % width !== 0) await completeRow(lines, tokens, first, width);
    for (; first < fields.count; first += width) {
      const rowModel = modelField < 0 ? 0 : fields.number(first + modelField) || 0;
      if (model !== undefined && rowModel !== model) {
        countBefore = atoms.count;
        block.atoms = atoms;
        yield* block.takeModel();
        atoms = new CifAtoms(lines, items);
      }
      model = rowModel;
      atoms.add(fields, first);
    }
    if (!lines.next() && !(await lines.read())) {
      if (!closed && atoms.count < countBefore) throw lines.cutOff('the file ends inside a model');
      tokens.at = fields.count;
      break;
    }
    tokens.split();
  }
  block.atoms = atoms;
}

/** A row may go on over several lines. */
async function completeRow(lines: Lines, tokens: CifTokens, first: number, width: number): Promise<void> {
  const { fields } = tokens;
  const place = `line ${lines.number}`;
  const cause = `the atom has ${fields.count - first} values, but the loop has ${width}`;
  for (let joined = 0; fields.count - first < width && joined < width; joined++) {
    if (!(await lines.join())) throw lines.cutOff(cause);
    tokens.split();
  }
  if (fields.count - first !== width) throw new FormatError(lines.input.name, place, cause);
}

/** A category of one row is written as pairs of tag and value. */
function singleAtom(lines: Lines, row: Row): CifAtoms {
  const bytes = Buffer.from(
    `${[...row.values()].map((value) => value.replace(/\s/g, '_') || '.').join(' ')}\n`,
  );
  const fields = new Fields();
  fields.splitWords(bytes, 0, bytes.length - 1);
  const atoms = new CifAtoms(lines, [...row.keys()]);
  atoms.add(fields, 0);
  return atoms;
}
