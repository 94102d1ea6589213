import { allOf, type Comparator, type Expression, type Interval, not, type Predicate } from '../predicate.ts';
import { type Term, takeTerm, termOfField, type Vocabulary } from '../vocabulary.ts';
import { takeArithmetic } from './arithmetic.ts';
import { type Scanner, type Value, WORD_END } from './scanner.ts';
import { asNumber, hasLabel, notANumber, passing, takeBracketedList, takeValue, valueIs } from './values.ts';

export const COMPARISON_SIGN = /[<>!]=|<>|={1,3}|[<>≤≥≠]/y;
const COMPARATORS: Record<string, Comparator> = {
  '<': '<',
  '<=': '<=',
  '≤': '<=',
  '>': '>',
  '>=': '>=',
  '≥': '>=',
};
const MIRRORED = { '<': '>', '<=': '>=', '==': '==', '>=': '<=', '>': '<' } as const;

/** `!=` is the opposite of `==`, so that a missing value differs from everything, as in pandas. */
export function readSign(sign: string): { comparator: Comparator; negated: boolean } {
  return { comparator: COMPARATORS[sign] ?? '==', negated: ['!=', '<>', '≠'].includes(sign) };
}

export function intervalFor(comparator: Comparator, bound: string): Interval {
  return {
    low: comparator[0] === '<' ? undefined : bound,
    high: comparator[0] === '>' ? undefined : bound,
    strict: !comparator.includes('='),
  };
}

function compare(left: Expression, comparator: Comparator, right: Expression): Predicate {
  if (left.kind === 'number' && right.kind === 'field') return compare(right, MIRRORED[comparator], left);
  if (left.kind !== 'field' || right.kind !== 'number') return { kind: 'compare', comparator, left, right };
  return { kind: 'values', field: left.field, test: { intervals: [intervalFor(comparator, right.text)] } };
}

function compareValue(vocabulary: Vocabulary, term: Term, comparator: Comparator, value: Value): Predicate {
  if (comparator === '==') return valueIs(vocabulary, term, value);
  const isText = term.kind === 'text';
  const number = isText && value.quoted ? undefined : asNumber(value.text);
  if (!number && !isText) throw notANumber(vocabulary, term, value);
  const interval = { ...intervalFor(comparator, number ?? value.text), alphabetical: !number };
  return passing(term, { intervals: [interval] });
}

/** The right side, unless it is a value of the column on the left. Beside text, a word is usually a value. */
function takeRightSide(scanner: Scanner, vocabulary: Vocabulary, term?: Term): Expression | undefined {
  const start = scanner.start();
  if (term?.kind === 'text') {
    const other = takeTerm(scanner, vocabulary);
    const written = scanner.text.slice(start, scanner.at);
    const isColumn = written[0] === '`' || (written === other?.name && !hasLabel(term, written));
    if (other && isColumn && scanner.peek(WORD_END, scanner.at) === '')
      return { kind: 'field', field: other.field };
  } else {
    const right = takeArithmetic(scanner, vocabulary);
    if (right && !right.mistake && !scanner.peek(/\.\./y)) return right.expression;
    if (right?.mistake && (!term || right.expression.kind !== 'number')) throw right.mistake;
  }
  scanner.at = start;
  return undefined;
}

/** Reads a comparison or a chain such as `1 < x < 5`, or leaves the scanner where it was. */
export function takeComparison(scanner: Scanner, vocabulary: Vocabulary): Predicate | undefined {
  const start = scanner.at;
  const first = takeArithmetic(scanner, vocabulary);
  if (!first || !scanner.peek(COMPARISON_SIGN)) {
    scanner.at = start;
    return undefined;
  }
  if (first.mistake) throw first.mistake;
  const links: Predicate[] = [];
  for (let left: Expression | undefined = first.expression; left && scanner.peek(COMPARISON_SIGN); ) {
    const { comparator, negated } = readSign(scanner.expect(COMPARISON_SIGN, 'a comparison'));
    const term: Term | undefined = left.kind === 'field' ? termOfField(vocabulary, left.field) : undefined;
    const right = takeRightSide(scanner, vocabulary, term);
    let link: Predicate;
    if (right) link = compare(left, comparator, right);
    else if (!term) scanner.unexpected('a number or a column');
    else if (comparator === '==' && scanner.peek(/[([]/y))
      link = takeBracketedList(scanner, vocabulary, term);
    else
      link = compareValue(
        vocabulary,
        term,
        comparator,
        takeValue(scanner, term) ?? scanner.unexpected('a value'),
      );
    links.push(negated ? not(link) : link);
    left = right;
  }
  return allOf(...links);
}
