import { INSERTION_CODE } from '../../chemistry/names.ts';
import { classesNamed } from '../../data/class-names.ts';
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
import { findClass, findTerm, type Term, unknownColumn, type Vocabulary } from '../vocabulary.ts';
import { cite, keywords, NUMBER, type Scanner, type Value, WORD_END } from './scanner.ts';

const ONE_NUMBER = new RegExp(`^${NUMBER}$`, 'i');
const JOINED_RANGE = new RegExp(String.raw`^(${NUMBER})(?:\.\.|:|[-–])(${NUMBER})$`, 'i');
const RANGE_WORD = keywords(String.raw`to|\.\.|[:–-]`);
const MISSING = /^(nan|na|null|none|missing)$/i;
const TRUTHS: Record<string, string> = { true: '1', false: '0' };
export const CONNECTIVE = keywords('and|or|not');
const OPENERS = /^(same|(ex|pb)?within)$/;

export function asNumber(text: string): string | undefined {
  return ONE_NUMBER.test(text) ? text.replace('−', '-') : undefined;
}

/** With both ends, given in either order. */
export function between(first: string, second: string): Interval {
  const [low, high] = [first, second].map((bound) => bound.replace('−', '-'));
  return Number(low) <= Number(high) ? { low, high } : { low: high, high: low };
}

export function hasLabel({ classes }: Term, text: string): boolean {
  return classes?.some(({ label }) => label === text) ?? false;
}

/** Large structures have a chain `a` beside `A`. */
function tellsCasesApart({ classes = [] }: Term): boolean {
  return new Set(classes.map(({ label }) => label.toLowerCase())).size < classes.length;
}

export function passing({ field }: Term, test: ValueTest): Predicate {
  return { kind: 'values', field, test };
}

export function notANumber(vocabulary: Vocabulary, { name }: Term, value: Value): QueryError {
  const suggestion = value.quoted ? undefined : unknownColumn(vocabulary, value.text, value).suggestion;
  return new QueryError(`${cite(name)} holds numbers, and ${cite(value.text)} is none.`, value, suggestion);
}

function textIs(term: Term, { text, quoted }: Value, listed: boolean): Predicate {
  const anyCase = !tellsCasesApart(term);
  // VMD's users write `name "C.*"`. It is read as wildcards, since no regular expression is ever run.
  if (quoted && listed && /\.\*|\[.+\]/.test(text) && term.classes && !hasLabel(term, text))
    return passing(term, { patterns: [{ glob: text.replaceAll('.*', '*').replaceAll('.', '?'), anyCase }] });
  if (quoted) return withLabels(term.field, [text]);
  const number = hasLabel(term, text) ? undefined : asNumber(text);
  return passing(term, {
    labels: [text],
    patterns: [{ glob: text, anyCase }],
    intervals: number ? [between(number, number)] : [],
  });
}

/** The classes of a numbered column, by the name that the legend gives them. */
export function namedClasses({ description }: Vocabulary, term: Term, text: string): Predicate | undefined {
  const labels = classesNamed(description, term.name, text);
  return labels.length > 0 ? withLabels(term.field, labels) : undefined;
}

/** One value, which may be a range such as `10-20`. `listed` is for VMD's form, without a sign. */
export function valueIs(vocabulary: Vocabulary, term: Term, value: Value, listed = false): Predicate {
  const { text, quoted } = value;
  const [, from, to] = JOINED_RANGE.exec(text) ?? [];
  const mayBeLabel = term.kind === 'text' && (quoted || !term.classes || hasLabel(term, text));
  if (from && !mayBeLabel) return passing(term, { intervals: [between(from, to)] });
  if (term.kind === 'text') return textIs(term, value, listed);
  const number = asNumber(text) ?? (/^(true|false)$/i.test(text) ? TRUTHS[text.toLowerCase()] : undefined);
  if (number) return passing(term, { intervals: [between(number, number)] });
  if (text === '' || MISSING.test(text)) return withLabels(term.field, ['']);
  const named = namedClasses(vocabulary, term, text);
  if (named) return named;
  const [, digits, letter] = /^(-?\d+)([a-z])$/i.exec(text) ?? [];
  const codes = findTerm(vocabulary, INSERTION_CODE);
  if (!letter || !codes || term.field !== vocabulary.description.roles.residueNumber)
    throw notANumber(vocabulary, term, value);
  return allOf(withLabels(term.field, [digits]), valueIs(vocabulary, codes, { ...value, text: letter }));
}

function valuesBetween(vocabulary: Vocabulary, term: Term, ends: Value[]): Predicate {
  const [first, second] = ends.map(({ text }) => asNumber(text));
  if (first && second) return passing(term, { intervals: [between(first, second)] });
  if (term.kind !== 'text') throw notANumber(vocabulary, term, ends[first ? 1 : 0]);
  const [low, high] = ends.map(({ text }) => text).sort();
  return passing(term, { intervals: [{ low, high, alphabetical: true }] });
}

/** Joins the tests of one column, so that a list takes one pass over it. */
function anyValue(term: Term, predicates: Predicate[]): Predicate {
  const tests = predicates.flatMap((predicate) => (predicate.kind === 'values' ? predicate.test : []));
  const test = {
    labels: tests.flatMap(({ labels = [] }) => labels),
    patterns: tests.flatMap(({ patterns = [] }) => patterns),
    intervals: tests.flatMap(({ intervals = [] }) => intervals),
  };
  return anyOf(passing(term, test), ...predicates.filter(({ kind }) => kind !== 'values'));
}

/** As in VMD, `resname HIS name CA` needs no `and`. One letter is more likely a chain than an axis. */
function startsNextTest(vocabulary: Vocabulary, term: Term, { text, quoted }: Value): boolean {
  if (quoted || text.length < 2 || hasLabel(term, text)) return false;
  const isKeyword = text === text.toLowerCase() && (OPENERS.test(text) || findClass(vocabulary, text));
  return Boolean(isKeyword) || findTerm(vocabulary, text)?.name === text;
}

/** One of the column's own labels needs no quotes, though it has spaces or signs in it. */
export function takeValue(scanner: Scanner, { classes = [] }: Term): Value | undefined {
  const word = scanner.value();
  if (!word || word.quoted) return word;
  const { from } = word;
  for (const { label } of classes) {
    const to = from + label.length;
    if (to > scanner.at && scanner.text.startsWith(label, from) && scanner.peek(WORD_END, to) === '')
      scanner.at = to;
  }
  return scanner.at === word.to
    ? word
    : { text: scanner.text.slice(from, scanner.at), quoted: true, from, to: scanner.at };
}

/** A list could take a mistyped `and` for one more value, and so hide the mistake. */
function checkConnective({ classes }: Term, value: Value): void {
  const { text, quoted } = value;
  const near = /^[a-z]+$/.test(text) && !quoted ? nearestName(text, ['and']) : undefined;
  if (near && !classes?.some(({ label }) => label.toLowerCase() === text))
    throw new QueryError(`${cite(text)} is no keyword.`, value, near);
}

/** PyMOL's `name CA+CB`. A plus can also be part of a value, as in `Na+` and `1e+5`. */
function splitAtPlus(term: Term, value: Value): Value[] {
  const { text, quoted } = value;
  const parts = text.split('+');
  if (parts.length === 1) return [value];
  const passes = createLabelTest({ patterns: [{ glob: text, anyCase: true }] });
  const mayBeLabel = term.kind === 'text' && (term.classes?.some(({ label }) => passes(label)) ?? true);
  const isList = !quoted && !mayBeLabel && !asNumber(text) && parts.every((part) => /[^*?]/.test(part));
  return isList ? parts.map((part) => ({ ...value, text: part })) : [value];
}

function takeList(scanner: Scanner, vocabulary: Vocabulary, term: Term, listed: boolean): Predicate[] {
  const predicates: Predicate[] = [];
  while (!listed || !scanner.peek(CONNECTIVE)) {
    const value = takeValue(scanner, term);
    if (!value) break;
    if (listed && predicates.length > 0 && startsNextTest(vocabulary, term, value)) {
      scanner.at = value.from;
      break;
    }
    if (listed && predicates.length > 0) checkConnective(term, value);
    const last = scanner.take(RANGE_WORD) && (scanner.value() ?? scanner.unexpected('the end of the range'));
    if (last) predicates.push(valuesBetween(vocabulary, term, [value, last]));
    else predicates.push(...splitAtPlus(term, value).map((one) => valueIs(vocabulary, term, one, listed)));
    scanner.take(/,/y);
  }
  return predicates;
}

/** `(1, 2)` or `["a", "b"]`. */
export function takeBracketedList(scanner: Scanner, vocabulary: Vocabulary, term: Term): Predicate {
  const round = scanner.expect(/[([]/y, 'a list in brackets') === '(';
  const predicates = takeList(scanner, vocabulary, term, false);
  scanner.expect(round ? /\)/y : /\]/y, round ? '")"' : '"]"');
  return anyValue(term, predicates);
}

const METHOD = /\.(?:is(?:na|null|in)|not(?:na|null)|between|str\.(?:contains|startswith|endswith))\(/y;

/** The methods that pandas' queries call on a column. */
function takeMethod(scanner: Scanner, vocabulary: Vocabulary, term: Term, method: string): Predicate {
  function argument(): Value {
    scanner.take(/,/y);
    return scanner.value() ?? scanner.unexpected('a value');
  }
  if (method === 'isin') return takeBracketedList(scanner, vocabulary, term);
  if (method === 'between') return valuesBetween(vocabulary, term, [argument(), argument()]);
  const missing = withLabels(term.field, ['']);
  if (!method.startsWith('str.')) return method.startsWith('is') ? missing : not(missing);
  const { text } = argument();
  const anyCase = Boolean(scanner.take(/,\s*case\s*=\s*false/iy));
  const [before, after] = [method.endsWith('startswith') ? '' : '*', method.endsWith('endswith') ? '' : '*'];
  const parts = method.endsWith('contains') ? text.split('|') : [text];
  return passing(term, {
    patterns: parts.map((part) => ({ glob: before + escapeGlob(part) + after, anyCase })),
  });
}

/** What follows a column's name where no comparison does. */
export function takeColumnTest(scanner: Scanner, vocabulary: Vocabulary, term: Term): Predicate {
  const method = scanner.take(METHOD)?.slice(1, -1);
  if (method) {
    const predicate = takeMethod(scanner, vocabulary, term, method);
    scanner.expect(/\)/y, '")"');
    return predicate;
  }
  const absence = scanner.take(keywords(String.raw`is\s+(?:not\s+)?(?:missing|null|nan|na|none)`));
  const membership = absence ? undefined : scanner.take(/(?:not\s+)?in(?=\s*[([])/iy);
  if (absence || membership) {
    const predicate = absence ? withLabels(term.field, ['']) : takeBracketedList(scanner, vocabulary, term);
    return /not\s/i.test(absence ?? membership ?? '') ? not(predicate) : predicate;
  }
  if (scanner.take(keywords('between'))) {
    const low = scanner.value() ?? scanner.unexpected('a value');
    scanner.expect(keywords('and'), '"and"');
    return valuesBetween(vocabulary, term, [low, scanner.value() ?? scanner.unexpected('a value')]);
  }
  const predicates = takeList(scanner, vocabulary, term, true);
  if (predicates.length > 0) return anyValue(term, predicates);
  const isFlag = term.classes?.every(({ label }) => /^(true|false|[01]|)$/i.test(label));
  if (!isFlag) scanner.unexpected(`a value or a comparison after ${quoteName(term.name)}`);
  return passing(term, { labels: ['1'], patterns: [{ glob: 'true', anyCase: true }] });
}

export function startsColumnTest(scanner: Scanner): boolean {
  return (
    scanner.peek(/[\s)&|"]|$/y, scanner.at) !== undefined || scanner.peek(METHOD, scanner.at) !== undefined
  );
}
