import { takeComparison } from './language/comparison.ts';
import { takePolygon } from './language/polygon.ts';
import { cite, keywords, Scanner, UNSIGNED } from './language/scanner.ts';
import { isKnownText, searchText, takeShorthand } from './language/shorthand.ts';
import { hasLabel, startsColumnTest, takeColumnTest } from './language/values.ts';
import { allOf, anyOf, MAX_QUERY_LENGTH, NOTHING, not, type Predicate } from './predicate.ts';
import { nearestName, QueryError } from './query-error.ts';
import {
  findClass,
  findTerm,
  type Term,
  takeTerm,
  termOfField,
  unknownColumn,
  type Vocabulary,
} from './vocabulary.ts';

const either = (word: string, signs: string): RegExp => new RegExp(`${keywords(word).source}|${signs}`, 'iy');
const OR = either('or', String.raw`\|\|?`);
const AND = either('and', '&&?');
const NOT = either('not', '~|!(?!=)');
const NEAR = keywords('(?:ex|pb)?within|around');
const DISTANCE = new RegExp(UNSIGNED, 'iy');
const NUMBER_TEST = /[<>≤≥]|[−-]?[\d.]+(?![^\s)&|])/y;
const ANGSTROMS = keywords('[AÅÅ]|[aå]ngstr[oö]ms?');

/** Reads the connectives, the brackets, and the keywords that take a query. */
class Parser extends Scanner {
  readonly #vocabulary: Vocabulary;
  readonly #searched: readonly Term[];
  /** Whether any part was read as text to look for. */
  usedShorthand = false;
  /** The column of the last condition. */
  #recent: Term | undefined;

  constructor(text: string, vocabulary: Vocabulary, searched: readonly Term[]) {
    super(text);
    this.#vocabulary = vocabulary;
    this.#searched = searched;
  }

  whole(): Predicate {
    const predicate = this.#alternatives();
    if (this.start() < this.text.length) this.#lostConnective();
    return predicate;
  }

  #lostConnective(): never {
    const word = this.peek(/[a-z]+/iy);
    const near = word && nearestName(word, ['and', 'or']);
    if (!near) this.unexpected('"and" or "or"');
    throw new QueryError(`${cite(word)} is no keyword.`, { from: this.at, to: this.at + word.length }, near);
  }

  #alternatives(): Predicate {
    const parts = [this.#conditions()];
    while (this.take(OR)) parts.push(this.#conditions());
    return anyOf(...parts);
  }

  /** As in VMD, `and` may be left out before a keyword or a column. */
  #conditions(): Predicate {
    const parts = [this.#condition()];
    for (;;) {
      const next = this.take(AND) ? this.#condition() : this.peek(OR) ? undefined : this.#named();
      if (!next) return allOf(...parts);
      parts.push(next);
    }
  }

  #condition(): Predicate {
    const named = this.#named();
    const tested = named?.kind === 'not' ? named.of : named;
    if (tested)
      this.#recent = tested.kind === 'values' ? termOfField(this.#vocabulary, tested.field) : undefined;
    this.usedShorthand ||= !named;
    return named ?? takeShorthand(this, this.#vocabulary, this.#goesOn() ?? this.#searched);
  }

  /** In `resid 10 or 20`, `x > 1 and < 5` and `chain A or B`, the column before is meant again. */
  #goesOn(): Term[] | undefined {
    const term = this.#recent;
    if (!term) return undefined;
    const isValue =
      term.kind === 'text'
        ? hasLabel(term, this.peek(keywords(String.raw`[^\s)]+`)) ?? ' ')
        : this.peek(NUMBER_TEST);
    return isValue ? [term] : undefined;
  }

  /** A condition that is not shorthand. */
  #named(): Predicate | undefined {
    const vocabulary = this.#vocabulary;
    if (this.take(NOT)) return not(this.nested(() => this.#condition()));
    const polygon = takePolygon(this);
    if (polygon) return polygon;
    // MDAnalysis starts a comparison with this word.
    if (!findTerm(vocabulary, 'prop')) this.take(keywords('prop'));
    const comparison = takeComparison(this, vocabulary);
    if (comparison) return comparison;
    if (this.take(/\(/y)) {
      const inner = this.#rest();
      this.expect(/\)/y, '")"');
      return inner;
    }
    const near = this.take(NEAR);
    if (near) return this.#near(near.toLowerCase());
    if (this.peek(keywords('same|byres'))) return this.#same();
    const from = this.start();
    const term = takeTerm(this, vocabulary);
    const word = this.peek(keywords('[a-z]+'), from) ?? '';
    const known = findClass(vocabulary, word);
    if (term && startsColumnTest(this) && !(known && term.name.length <= word.length))
      return takeColumnTest(this, vocabulary, term);
    this.at = from + (known ? word.length : 0);
    return known;
  }

  /** As in VMD and MDAnalysis, `within` and `same` take all that follows, up to a closing bracket. */
  #rest(): Predicate {
    this.#recent = undefined;
    return this.nested(() => this.#alternatives());
  }

  #near(keyword: string): Predicate {
    const distance = Number(this.expect(DISTANCE, `a distance after "${keyword}"`));
    if (keyword === 'around') this.take(keywords('of'));
    else {
      if (this.#vocabulary.description.unit === 'Å') this.take(ANGSTROMS);
      this.expect(keywords('of'), '"of"');
    }
    const of = this.#rest();
    const near: Predicate = { kind: 'within', distance, of };
    return ['around', 'exwithin'].includes(keyword) ? allOf(near, not(of)) : near;
  }

  #same(): Predicate {
    const vocabulary = this.#vocabulary;
    const from = this.start();
    if (this.take(keywords(String.raw`byres|same\s+residue\s+as`))) {
      if (findTerm(vocabulary, 'resid')) return { kind: 'same residue', of: this.#rest() };
      throw new QueryError('This data has no numbered residues.', { from, to: this.at });
    }
    this.take(/same/iy);
    const term = takeTerm(this, vocabulary);
    if (!term) {
      const name = this.value() ?? this.unexpected('"residue", "chain" or a column');
      throw unknownColumn(vocabulary, name.text, name);
    }
    this.expect(keywords('as'), '"as"');
    return { kind: 'same value', field: term.field, of: this.#rest() };
  }
}

/**
 * The predicate that a query stands for in the frame whose vocabulary this is. Bare text and numbers are looked
 * for in `column`, or else in every column. An empty query matches nothing. Throws a `QueryError`.
 */
export function parseQuery(query: string, vocabulary: Vocabulary, column?: string | null): Predicate {
  if (query.length > MAX_QUERY_LENGTH) {
    const cause = `A query can have ${MAX_QUERY_LENGTH} characters, and this has ${query.length}.`;
    throw new QueryError(cause, { from: MAX_QUERY_LENGTH, to: query.length });
  }
  const text = query.trim();
  if (text === '') return NOTHING;
  const searched = vocabulary.columns.filter(({ name }) => (column ?? name) === name);
  if (column && searched.length === 0) throw unknownColumn(vocabulary, column, { from: 0, to: 0 });
  const parser = new Parser(query, vocabulary, searched);
  // The data's own text, such as `salt and pepper` or `T (naive)`, is found without quotes.
  try {
    const predicate = parser.whole();
    return parser.usedShorthand && isKnownText(searched, text, true) ? searchText(searched, text) : predicate;
  } catch (error) {
    if (error instanceof QueryError && isKnownText(searched, text, false)) return searchText(searched, text);
    throw error;
  }
}
