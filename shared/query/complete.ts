import { Scanner } from './language/scanner.ts';
import type { Place } from './query-error.ts';
import { quoteName, quoteValue, tidyValue } from './quote.ts';
import { findTerm, type Term, takeTerm, type Vocabulary } from './vocabulary.ts';

export interface Completion {
  /** What to put in the query. */
  text: string;
  /** What to show. */
  label: string;
  kind: 'column' | 'keyword' | 'value';
  /** How many balls have a value. */
  count?: number;
}

/** Any of `options` can replace the text between `from` and `to`. */
export interface Completions extends Place {
  options: Completion[];
}

const MOST_OPTIONS = 50;
/** One of each set of aliases. */
const OFFERED_ALIASES = ['name', 'resname', 'resid', 'chain', 'element', 'type', 'row'];
/** Quoted text, which may still be open; a word; or signs. */
const TOKEN = /(["'`])(?:\\.|(?!\1).)*\1?|[^\s()[\]<>=!&|,~`]+|[<>=!]=|\S/gs;
const STARTS_CONDITION = /^(and|or|not|of|as|byres|[&|~!(])$/i;

const keyword = (text: string): Completion => ({ text, label: text, kind: 'keyword' });
const column = ({ name }: Term): Completion => ({ text: quoteName(name), label: name, kind: 'column' });

/** The commonest first. Without quotes a word could stand for others too, which a sign says is not meant. */
function valuesOf({ kind, classes = [] }: Term, quote: (label: string) => string): Completion[] {
  return classes
    .filter(({ label }) => label !== '')
    .map(
      ({ label, count }) =>
        ({ text: kind === 'text' ? quote(label) : label, label, kind: 'value', count }) as const,
    )
    .sort((a, b) => (kind === 'text' ? b.count - a.count : 0));
}

function openers(vocabulary: Vocabulary, typed: string): Completion[] {
  const { columns, aliases, classes } = vocabulary;
  const groups = ['residue', 'chain'].filter((group) =>
    findTerm(vocabulary, group === 'chain' ? group : 'resid'),
  );
  const values = columns
    .filter(({ kind }) => kind === 'text' && typed !== '')
    .flatMap((term) =>
      valuesOf(term, quoteValue).map((value) => ({
        ...value,
        text: `${quoteName(term.name)} == ${value.text}`,
      })),
    );
  return [
    ...[...classes.keys()].filter((word) => word !== 'all' && word !== 'none').map(keyword),
    ...[...aliases.filter(({ name }) => OFFERED_ALIASES.includes(name)), ...columns].map(column),
    ...['not', 'within', ...groups.map((group) => `same ${group} as`)].map(keyword),
    ...values,
  ];
}

/** What can follow `condition`, the text so far of the innermost condition. */
function candidates(vocabulary: Vocabulary, condition: string, typed: string): Completion[] {
  if (condition.trim() === '') return openers(vocabulary, typed);
  if (/^\s*(ex|pb)?within\b/i.test(condition)) return /\d/.test(condition) ? [keyword('of')] : [];
  if (/^\s*same\s*$/i.test(condition))
    return vocabulary.columns.map(column).map((option) => ({ ...option, text: `${option.text} as` }));
  if (/^\s*same\s/i.test(condition)) return [keyword('as')];
  const connectives = ['and', 'or'].map(keyword);
  const scanner = new Scanner(condition);
  let term: Term | undefined;
  try {
    term = takeTerm(scanner, vocabulary);
  } catch {
    return [];
  }
  if (!term) return connectives;
  const rest = condition.slice(scanner.at).trim();
  if (/[<>=,([]$/.test(rest)) return valuesOf(term, quoteValue);
  if (rest === '') return valuesOf(term, tidyValue);
  return /[<>=)\]]/.test(rest) ? connectives : [...connectives, ...valuesOf(term, tidyValue)];
}

/** What could stand at the cursor: those that start with the word there, then those that hold it. */
export function completeQuery(query: string, cursor: number, vocabulary: Vocabulary): Completions {
  const place = { from: cursor, to: cursor };
  let [start, previous] = [0, ''];
  for (const { 0: token, index } of query.matchAll(TOKEN)) {
    const end = index + token.length;
    if (index >= cursor) break;
    if (end >= cursor && !/^[()[\]<>=!&|,~]/.test(token)) Object.assign(place, { from: index, to: end });
    else if (STARTS_CONDITION.test(token) && !(token === '(' && /^in$/i.test(previous))) {
      if (!/^not\s+in\b/i.test(query.slice(index))) start = end;
    }
    previous = token;
  }
  const typed = query
    .slice(place.from, cursor)
    .replace(/^["'`]|["`]$/g, '')
    .toLowerCase();
  const options = candidates(vocabulary, query.slice(start, place.from), typed);
  const offset = ({ label }: Completion): number => label.toLowerCase().indexOf(typed);
  const ranked = [
    ...options.filter((option) => offset(option) === 0),
    ...options.filter((option) => offset(option) > 0 && typed.length > 1),
  ];
  return { ...place, options: ranked.slice(0, MOST_OPTIONS) };
}
