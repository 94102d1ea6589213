import { createScratch } from '../../chunks/scratch.ts';
import { columnValue } from '../../data/columns.ts';
import { numbersOf } from '../../data/fields.ts';
import type { Column } from '../../data/frame.ts';
import { createMask, type Mask } from '../masks.ts';
import type { Comparator, Expression, Operator, Predicate, QueryField } from '../predicate.ts';

type Numbers = Float32Array | Float64Array;
type Comparable = number | bigint | string;

export function fieldsIn(expression: Expression): QueryField[] {
  if (expression.kind === 'operation') return [...fieldsIn(expression.left), ...fieldsIn(expression.right)];
  if (expression.kind === 'call') return fieldsIn(expression.of);
  return expression.kind === 'field' ? [expression.field] : [];
}

/** A list of one value stands for a constant, so every index into a list is masked with this. */
const maskFor = ({ length }: ArrayLike<unknown>): number => (length === 1 ? 0 : -1);

function operate(operator: Operator, left: Numbers, right: Numbers, out: Numbers): Numbers {
  const { length } = out;
  const ofLeft = maskFor(left);
  const ofRight = maskFor(right);
  for (let at = 0; at < length; at++) {
    const first = left[at & ofLeft];
    const second = right[at & ofRight];
    if (operator === '+') out[at] = first + second;
    else if (operator === '-') out[at] = first - second;
    else if (operator === '*') out[at] = first * second;
    else if (operator === '/') out[at] = first / second;
    // The remainder has the sign of the divisor, as in pandas.
    else if (operator === '%') out[at] = first - second * Math.floor(first / second);
    else out[at] = second === 2 ? first * first : first ** second;
  }
  return out;
}

/** New memory for each step would take longer than its sums. */
const scratches = Array.from({ length: 4 }, createScratch);

/** The result may lie in the scratch of its `depth`, and those before that are left alone. */
function calculate(expression: Expression, columnOf: (field: QueryField) => Column, depth: number): Numbers {
  if (expression.kind === 'number') return Float64Array.of(Number(expression.text));
  if (expression.kind === 'field') return numbersOf(columnOf(expression.field));
  const inputs = expression.kind === 'call' ? [expression.of] : [expression.left, expression.right];
  const [first, second = first] = inputs.map((input, side) => calculate(input, columnOf, depth + side));
  const length = Math.max(first.length, second.length);
  // A constant is read for every ball, so it must not lie where the results go.
  const out =
    length > 1 && scratches[depth] ? scratches[depth](Float64Array, length) : new Float64Array(length);
  if (expression.kind === 'operation') return operate(expression.operator, first, second, out);
  if (expression.name === 'sqr') return operate('*', first, first, out);
  const apply = Math[expression.name];
  for (let at = 0; at < length; at++) out[at] = apply(first[at]);
  return out;
}

function markOrder(
  comparator: Comparator,
  left: ArrayLike<Comparable>,
  right: ArrayLike<Comparable>,
  mask: Mask,
): Mask {
  const [less, equal, more] = ['<', '=', '>'].map((sign) => Number(comparator.includes(sign)));
  const ofLeft = maskFor(left);
  const ofRight = maskFor(right);
  for (let ball = 0; ball < mask.length; ball++) {
    const atMost = +(left[ball & ofLeft] <= right[ball & ofRight]);
    const atLeast = +(left[ball & ofLeft] >= right[ball & ofRight]);
    mask[ball] = (less & atMost & ~atLeast) | (equal & atMost & atLeast) | (more & atLeast & ~atMost);
  }
  return mask;
}

/** Missing text is NaN, which is neither less than, equal to nor more than any text. */
function exactValues(column: Column): ArrayLike<Comparable> {
  if (column.kind !== 'text') return column.values;
  return Array.from(column.values, (_, ball) => columnValue(column, ball) || Number.NaN);
}

/** Compares in float64, but two columns of text or of 64-bit integers exactly. */
export function markComparison(
  { comparator, left, right }: Predicate & { kind: 'compare' },
  columnOf: (field: QueryField) => Column,
  count: number,
): Mask {
  const [first, second] =
    left.kind === 'field' && right.kind === 'field'
      ? [left, right].map(({ field }) => exactValues(columnOf(field)))
      : [left, right].map((side, depth) => calculate(side, columnOf, depth));
  return markOrder(comparator, first, second, createMask(count));
}
