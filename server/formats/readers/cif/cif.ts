import { AtomLines } from '../../atoms/atom-lines.ts';
import { FormatError } from '../../format-error.ts';
import type { Input } from '../../input/input.ts';
import { checkSize, grouped } from '../../limits.ts';
import type { ParsedFrame } from '../../reader.ts';
import { Fields } from '../../text/fields.ts';
import type { Lines } from '../../text/lines.ts';
import { CifAtoms, MODEL_ITEM } from './atom-sites.ts';
import { Block } from './block.ts';
import { plainValue, type Row, splitTag } from './tables.ts';
import { CifTokens } from './tokens.ts';

/** Of a table other than the atoms. */
const MAX_ROWS = 2_000_000;

export function resemblesCif(lines: readonly string[]): boolean {
  return (
    /^\s*(data|global)_[^,;\t]*$/i.test(lines.find((line) => /^\s*[^#\s]/.test(line)) ?? '') &&
    lines.some((line) => /^\s*(_|loop_)/.test(line))
  );
}

/** PDBx/mmCIF, the CIF of small crystals, and chemical components. Each model and each block is a frame. */
export async function* readCif(input: Input): AsyncGenerator<ParsedFrame> {
  const lines = new AtomLines(input);
  const tokens = new CifTokens(lines);
  let block = new Block(lines);
  for (let token = await tokens.peek(); ; token = await tokens.peek()) {
    tokens.at++;
    if (!token || (token.kind === 'keyword' && token.text.startsWith('data_'))) {
      const [single] = block.tables.rows('atom_site');
      if (single && !block.atoms && hasPositions(single.items)) block.atoms = singleAtom(lines, single);
      yield* block.finish();
      if (!token) return;
      block = new Block(lines);
    } else if (token.kind === 'keyword' && token.text === 'loop_') yield* readLoop(lines, tokens, block);
    else if (token.kind === 'tag') {
      const [category, item] = splitTag(token.text);
      const value = await tokens.peek();
      if (!category || value?.kind !== 'value') continue;
      const rows = block.tables.rows(category);
      const { items = [], values = [] } = rows[0] ?? {};
      checkSize(lines, 0, items.length + 1);
      rows[0] = { items: [...items, item], values: [...values, plainValue(value.text)] };
    }
  }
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
    if (token?.kind === 'value' && (tags[0].includes('.') || hasPositions(items)))
      yield* readAtoms(lines, tokens, items, block);
    return;
  }
  const rows = category ? block.tables.rows(category) : undefined;
  let index = 0;
  for (; token?.kind === 'value'; token = tokens.peekInLine() ?? (await tokens.peek()), index++) {
    if (rows && index % items.length === 0 && rows.push({ items, values: items.map(() => '') }) > MAX_ROWS)
      throw lines.fail(`the loop of ${category} is over the limit of ${grouped(MAX_ROWS)} rows`);
    if (rows) rows[rows.length - 1].values[index % items.length] = plainValue(token.text);
    // In a loop that is not wanted, only a line's first token can end it.
    tokens.at = rows ? tokens.at + 1 : tokens.fields.count;
  }
  const isCut = !token && rows && index % items.length !== 0;
  if (isCut) throw lines.cutOff(`the file ends inside the loop of ${category}`);
}

function hasPositions(items: readonly string[]): boolean {
  return items.some((item) => item.endsWith('_x'));
}

async function* readAtoms(
  lines: Lines,
  tokens: CifTokens,
  items: readonly string[],
  block: Block,
): AsyncGenerator<ParsedFrame> {
  const { fields } = tokens;
  const width = items.length;
  const modelField = items.indexOf(MODEL_ITEM);
  let atoms = new CifAtoms(lines, items);
  let model: number | undefined;
  let countBefore = 0;
  let closed = false;
  const modelAt = (first: number): number => (modelField < 0 ? 0 : fields.number(first + modelField) || 0);

  /** Goes on while each line is one atom of this model. The engine optimises a loop poorly inside a generator. */
  function addWholeRows(): void {
    while (lines.next()) {
      tokens.split();
      if (fields.count !== width || tokens.kindAt(0) !== 'value' || modelAt(0) !== model) {
        lines.back();
        return;
      }
      atoms.add(fields, 0);
      atoms.addPlain(model);
    }
  }

  for (let first = tokens.at; first >= fields.count || tokens.kindAt(first) === 'value'; first = 0) {
    closed = fields.count === 0 && !lines.blank;
    if ((fields.count - first) % width !== 0) await completeRow(lines, tokens, first, width);
    for (; first < fields.count; first += width) {
      const rowModel = modelAt(first);
      if (model !== undefined && rowModel !== model) {
        countBefore = atoms.count;
        block.atoms = atoms;
        yield* block.takeModel();
        atoms = new CifAtoms(lines, items);
      }
      model = rowModel;
      atoms.add(fields, first);
    }
    if (!closed) addWholeRows();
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
  const fields = new Fields();
  fields.setTexts(row.values);
  const atoms = new CifAtoms(lines, row.items);
  atoms.add(fields, 0);
  return atoms;
}
