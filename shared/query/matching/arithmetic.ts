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

function operate(operator: Operator, left: Numbers, right: Numbers, out: Numbers): Numbers {
  const { length } = left;
  if (operator === '+') for (let at = 0; at < length; at++) out[at] = left[at] + right[at];
  if (operator === '-') for (let at = 0; at < length; at++) out[at] = left[at] - right[at];
  if (operator === '*') for (let at = 0; at < length; at++) out[at] = left[at] * right[at];
  if (operator === '/') for (let at = 0; at < length; at++) out[at] = left[at] / right[at];
  // The remainder has the sign of the divisor, as in pandas.
  if (operator === '%')
    for (let at = 0; at < length; at++) out[at] = left[at] - right[at] * Math.floor(left[at] / right[at]);
  if (operator === '^')
    for (let at = 0; at < length; at++)
      out[at] = right[at] === 2 ? left[at] * left[at] : left[at] ** right[at];
  return out;
}

/** Any result but a field's own values is a new array, which the next step writes over. */
function calculate(expression: Expression, columnOf: (field: QueryField) => Column, count: number): Numbers {
  if (expression.kind === 'number') return new Float64Array(count).fill(Number(expression.text));
  if (expression.kind === 'field') return numbersOf(columnOf(expression.field));
  if (expression.kind === 'operation') {
    const { operator, left, right } = expression;
    const [first, second] = [left, right].map((side) => calculate(side, columnOf, count));
    const out = left.kind !== 'field' ? first : right.kind !== 'field' ? second : new Float64Array(count);
    return operate(operator, first, second, out);
  }
  const inner = calculate(expression.of, columnOf, count);
  const out = expression.of.kind === 'field' ? new Float64Array(count) : inner;
  if (expression.name === 'sqr') return operate('*', inner, inner, out);
  const apply = Math[expression.name];
  for (let at = 0; at < count; at++) out[at] = apply(inner[at]);
  return out;
}

function markOrder(comparator: Comparator, left: ArrayLike<Comparable>, right: ArrayLike<Comparable>): Mask {
  const mask = createMask(left.length);
  const [less, equal, more] = ['<', '=', '>'].map((sign) => Number(comparator.includes(sign)));
  for (let ball = 0; ball < mask.length; ball++) {
    const [atMost, atLeast] = [+(left[ball] <= right[ball]), +(left[ball] >= right[ball])];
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
  if (left.kind === 'field' && right.kind === 'field')
    return markOrder(comparator, exactValues(columnOf(left.field)), exactValues(columnOf(right.field)));
  return markOrder(comparator, calculate(left, columnOf, count), calculate(right, columnOf, count));
}
