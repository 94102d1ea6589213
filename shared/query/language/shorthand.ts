import { IDS } from '../../data/fields.ts';
import { escapeGlob } from '../matching/glob.ts';
import { createLabelTest } from '../matching/value-tests.ts';
import {
  allOf,
  anyOf,
  type Interval,
  not,
  type Predicate,
  type ValueTest,
  withLabels,
} from '../predicate.ts';
import { nearestName, QueryError } from '../query-error.ts';
import { quoteName } from '../quote.ts';
import { ATOM_WORDS, type Term, unknownColumn, type Vocabulary } from '../vocabulary.ts';
import { COMPARISON_SIGN, intervalFor, readSign } from './comparison.ts';
import { cite, NUMBER, type Scanner, type Value } from './scanner.ts';
import { asNumber, between, CONNECTIVE, namedClasses, passing, valueIs } from './values.ts';

const RANGE = new RegExp(String.raw`^(${NUMBER})\s*\.\.\s*(${NUMBER})$`, 'i');
/** The names that VMD's users try, which a frame has only with the column behind each. */
const ATOM_COLUMNS = ['name', 'resname', 'resid', 'chain', 'segid', 'element', 'type'];

const wholeText = (text: string): ValueTest => ({ patterns: [{ glob: escapeGlob(text), anyCase: true }] });
const partOfText = (text: string): ValueTest => wildcards(`*${escapeGlob(text)}*`);
const wildcards = (glob: string): ValueTest => ({ patterns: [{ glob, anyCase: true }] });

function knownToPass(terms: readonly Term[], test: ValueTest): boolean {
  const passes = createLabelTest(test);
  return terms.some(({ kind, classes }) => kind === 'text' && classes?.some(({ label }) => passes(label)));
}

/** Whether the columns' summaries show that a search would find this text, whole or else in part. */
export function isKnownText(terms: readonly Term[], text: string, whole: boolean): boolean {
  return knownToPass(terms, whole ? wholeText(text) : partOfText(text));
}

function inAny(terms: readonly Term[], test: ValueTest): Predicate {
  return anyOf(...terms.map((term) => passing(term, test)));
}

function intervalIn(text: string): Interval | undefined {
  const [, from = asNumber(text), to = from] = RANGE.exec(text) ?? [];
  return from && to ? between(from, to) : undefined;
}

/** Matching a part of a text is the second resort, so that `C` finds carbon and not calcium too. */
export function searchText(terms: readonly Term[], text: string, mistake?: QueryError): Predicate {
  const texts = terms.filter(({ kind }) => kind === 'text');
  const interval = intervalIn(text);
  const whole = inAny(interval ? terms : texts, { ...wholeText(text), intervals: interval && [interval] });
  if (knownToPass(texts, wholeText(text))) return whole;
  const test = /[*?]/.test(text) && !isKnownText(texts, text, false) ? wildcards(text) : partOfText(text);
  if (interval || texts.some(({ classes }) => !classes))
    return { kind: 'first', of: [whole, inAny(texts, test)], mistake };
  if (mistake && !knownToPass(texts, test)) throw mistake;
  return inAny(texts, test);
}

/** `HIS 87 A`, `HIS87` or `CA · HIS 87 A`. */
function residueLabel(vocabulary: Vocabulary, label: Value): Predicate | undefined {
  const { roles } = vocabulary.description;
  const [atoms, residues, numbers, chains] = [
    roles.atomName,
    roles.residueName,
    roles.residueNumber,
    roles.chain,
  ].map((name) => vocabulary.columns.find((column) => column.name === name));
  const [, atom, residue, number, chain] =
    /^(?:([^\s·]+)\s*·\s*)?([^\s·]+?)\s*(-?\d+[a-z]?)(?:[\s:]+(\S+))?$/i.exec(label.text) ?? [];
  if (!residue || !residues || !numbers || !isKnownText([residues], residue, true)) return undefined;
  if ((atom && !atoms) || (chain && !chains)) return undefined;
  const is = (term: Term | undefined, text?: string): Predicate[] =>
    term && text ? [valueIs(vocabulary, term, { ...label, text, quoted: false })] : [];
  return allOf(...is(residues, residue), ...is(numbers, number), ...is(chains, chain), ...is(atoms, atom));
}

/** `Fe 12` or `Point 12`, for the ball with that id. */
function ballLabel({ columns, description }: Vocabulary, text: string): Predicate | undefined {
  const [, word, id] = /^([a-z]+)\s+(-?\d+)$/i.exec(text) ?? [];
  if (!word) return undefined;
  if (/^(ball|point|particle)$/i.test(word)) return withLabels(IDS, [id]);
  const elements = columns.filter(({ name }) => name === description.roles.element);
  if (!isKnownText(elements, word, true)) return undefined;
  return allOf(inAny(elements, wholeText(word)), withLabels(IDS, [id]));
}

/** What was likely meant by words that turn out to be no text of the data. */
function likelyMistake(vocabulary: Vocabulary, words: Value[]): QueryError | undefined {
  const [first] = words;
  const lower = first.text.toLowerCase();
  if (first.quoted) return undefined;
  if (ATOM_WORDS.includes(lower))
    return new QueryError(
      `${cite(first.text)} needs the names of residues and atoms, which this data lacks.`,
      first,
    );
  const isRange =
    words.length > 3 && words.at(-2)?.text.toLowerCase() === 'to' && asNumber(words[words.length - 1].text);
  if (isRange || (words.length > 1 && ATOM_COLUMNS.includes(lower)))
    return unknownColumn(vocabulary, first.text, first);
  const { columns, aliases, classes } = vocabulary;
  const names = [...columns, ...aliases].map(({ name }) => name);
  const near = nearestName(first.text, [...classes.keys(), ...names, 'within', 'same']);
  // `HOH` is a residue that this data happens to lack, and no slip for `noh`.
  if (!near || /^(.{1,2}|[A-Z\d]{3,4})$/.test(first.text)) return undefined;
  const suggestion = names.includes(near) ? quoteName(near) : near;
  return new QueryError(`${cite(first.text)} is no column, keyword or value.`, first, suggestion);
}

/** Whatever starts with no column or keyword: a ball's label, or text or numbers to look for in `searched`. */
export function takeShorthand(
  scanner: Scanner,
  vocabulary: Vocabulary,
  searched: readonly Term[],
): Predicate {
  const sign = scanner.take(COMPARISON_SIGN);
  if (sign) {
    const { comparator, negated } = readSign(sign);
    const bound = scanner.expect(new RegExp(NUMBER, 'iy'), 'a number').replace('−', '-');
    const found = inAny(searched, { intervals: [intervalFor(comparator, bound)] });
    return negated ? not(found) : found;
  }
  const words: Value[] = [];
  while (!scanner.peek(CONNECTIVE)) {
    const word = scanner.value();
    if (!word) break;
    words.push(word);
  }
  if (words.length === 0) scanner.unexpected('a column, a keyword or a value');
  const place = { from: words[0].from, to: words[words.length - 1].to };
  const quoted = words.length === 1 && words[0].quoted;
  const text = quoted ? words[0].text : scanner.text.slice(place.from, place.to);
  if (scanner.peek(COMPARISON_SIGN)) throw unknownColumn(vocabulary, text, place);
  if (scanner.peek(/[([]/y)) {
    const name = words[0].text.replace(/\.(str\.)?[a-z]+$/, '');
    throw unknownColumn(vocabulary, name, { from: place.from, to: place.from + name.length });
  }
  const isLabel = !quoted && !isKnownText(searched, text, true);
  const label =
    isLabel &&
    (residueLabel(vocabulary, { ...place, text, quoted }) ??
      ballLabel(vocabulary, text) ??
      searched.map((term) => namedClasses(vocabulary, term, text)).find(Boolean));
  return label || searchText(searched, text, likelyMistake(vocabulary, words));
}
