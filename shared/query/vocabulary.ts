import { ATOM_CLASSES, classColumns, INSERTION_CODE, SEGMENT } from '../chemistry/names.ts';
import type { ChunkedFrame, ColumnSummary, FrameSummary } from '../data/dataset.ts';
import type { Description } from '../data/description.ts';
import { findColumn, IDS, listFields, presentColumns } from '../data/fields.ts';
import type { BallId } from '../data/frame.ts';
import { cite, type Scanner } from './language/scanner.ts';
import { anyOf, EVERYTHING, NOTHING, not, type Predicate, type QueryField, ROWS } from './predicate.ts';
import { nearestName, type Place, QueryError } from './query-error.ts';
import { quoteName, quoteValue } from './quote.ts';

/** A name that a query can test. */
export interface Term extends ColumnSummary {
  field: QueryField;
}

/** The words that mean something for one frame. */
export interface Vocabulary {
  description: Description;
  /** The axes, the file's columns and the speed. */
  columns: Term[];
  /** Other names for them, such as `resid`, where no column has that name. */
  aliases: Term[];
  /** Words that are a query by themselves, in lower case. */
  classes: Map<string, Predicate>;
}

const ROW: Term = { name: 'row', field: ROWS, kind: 'number' };

/** The plurals and other programs' words, with the word that each stands for. */
const SYNONYMS = Object.entries({
  water: ['waters', 'solvent'],
  ion: ['ions'],
  ligand: ['ligands'],
  nucleic: ['nucleicacid'],
  strand: ['sheet', 'betasheet'],
  hydrogen: ['hydrogens'],
  noh: ['heavy'],
});

/** Words for classes of atoms, whether or not a frame has the columns for them. */
export const ATOM_WORDS: readonly string[] = [...ATOM_CLASSES, 'helix', 'strand'];

function listAliases(columns: Term[], { roles, axes }: Description): Term[] {
  const named = (...names: (string | undefined)[]): Term | undefined =>
    names.flatMap((name) => columns.find((column) => column.name === name) ?? [])[0];
  const meanings: [string, Term | undefined][] = [
    ['name', named(roles.atomName)],
    ['resname resn', named(roles.residueName)],
    ['resid resnum resi', named(roles.residueNumber)],
    ['chain chainid', named(roles.chain, SEGMENT)],
    ['segid segname', named(SEGMENT, roles.chain)],
    ['element elem', named(roles.element)],
    ['type', named(roles.category, roles.element)],
    ['altloc', named(roles.alternateLocation)],
    ['icode insertion', named(INSERTION_CODE)],
    ['beta bfactor tempfactor', named('B factor')],
    ['id', named(roles.id) ?? { ...ROW, field: IDS }],
    ['row index', ROW],
    ...axes.map((axis, place): [string, Term | undefined] => ['xyz'[place], named(axis)]),
  ];
  return meanings
    .flatMap(([names, term]) => (term ? names.split(' ').map((name) => ({ ...term, name })) : []))
    .filter(({ name }) => !named(name));
}

function listClasses(frame: FrameSummary, description: Description): Map<string, Predicate> {
  const classes = new Map<string, Predicate>([
    ['all', EVERYTHING],
    ['none', NOTHING],
    ['selected', { kind: 'selected' }],
  ]);
  for (const name of ATOM_CLASSES)
    if (presentColumns(frame, classColumns(name, description.roles)))
      classes.set(name, { kind: 'class', name });
  if (classes.has('hydrogen')) classes.set('noh', not({ kind: 'class', name: 'hydrogen' }));
  if (classes.has('protein')) {
    const polymer = anyOf({ kind: 'class', name: 'protein' }, { kind: 'class', name: 'nucleic' });
    classes.set('polymer', polymer).set('hetero', not(polymer));
  }
  if (classes.has('backbone') && findColumn(frame, description.roles.residueNumber))
    for (const name of ['helix', 'strand'] as const) classes.set(name, { kind: 'structure', name });
  return classes;
}

export function vocabularyOf(frame: FrameSummary, description: Description): Vocabulary {
  const columns = listFields(frame, description).map((column) => ({ ...column, field: column.name }));
  return {
    description,
    columns,
    aliases: listAliases(columns, description),
    classes: listClasses(frame, description),
  };
}

export function findClass({ classes }: Vocabulary, word: string): Predicate | undefined {
  const lower = word.toLowerCase();
  return classes.get(SYNONYMS.find(([, others]) => others.includes(lower))?.[0] ?? lower);
}

/** By its name in any letter case, though the exact one comes first. */
export function findTerm({ columns, aliases }: Vocabulary, name: string): Term | undefined {
  const terms = [...columns, ...aliases];
  const lower = name.toLowerCase();
  return terms.find((term) => term.name === name) ?? terms.find((term) => term.name.toLowerCase() === lower);
}

export function termOfField({ columns, aliases }: Vocabulary, field: QueryField): Term | undefined {
  return [...columns, ...aliases].find((term) => term.field === field);
}

/** The query for the ball with an id. That is its row where the file's own ids repeat, and a column may have taken the word. */
export function ballQuery(frame: ChunkedFrame, description: Description, id: BallId): string | undefined {
  const words = vocabularyOf(frame, description);
  const fields = frame.ids(0).key === frame.rows(0).key ? [IDS, ROWS] : [IDS, description.roles.id ?? IDS];
  const [term] = fields.flatMap((field) => termOfField(words, field as QueryField) ?? []);
  return term && `${quoteName(term.name)} == ${typeof id === 'number' ? id : quoteValue(id)}`;
}

export function unknownColumn(vocabulary: Vocabulary, name: string, place?: Place): QueryError {
  const { columns, aliases } = vocabulary;
  const names = [...columns, ...aliases].map((term) => term.name);
  const near =
    nearestName(name, names) ??
    names.find((known) => name.length > 2 && known.toLowerCase().includes(name.toLowerCase()));
  const listed = columns.slice(0, 12).map((term) => cite(term.name));
  const hint = near ? '' : ` There are ${listed.join(', ')}${columns.length > 12 ? ' and more' : ''}.`;
  return new QueryError(`There is no column ${cite(name)}.${hint}`, place, near && quoteName(near));
}

const INSIDE_NAME = /[\p{L}\p{N}_]/uy;

/** The name in backquotes or else the longest that stands here, so `B factor` and `c_pe[1]` need none. */
export function takeTerm(scanner: Scanner, vocabulary: Vocabulary): Term | undefined {
  const quoted = scanner.backquoted();
  if (quoted) {
    const term = findTerm(vocabulary, quoted.text);
    if (!term) throw unknownColumn(vocabulary, quoted.text, quoted);
    return term;
  }
  const { text, at } = scanner;
  if (!scanner.peek(/[\p{L}_]/uy)) return undefined;
  let end = at;
  for (const { name } of [...vocabulary.columns, ...vocabulary.aliases]) {
    const to = at + name.length;
    if (to > end && text.slice(at, to).toLowerCase() === name.toLowerCase() && !scanner.peek(INSIDE_NAME, to))
      end = to;
  }
  scanner.at = end;
  return end > at ? findTerm(vocabulary, text.slice(at, end)) : undefined;
}
