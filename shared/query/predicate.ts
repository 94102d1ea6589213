import type { AtomClass } from '../chemistry/names.ts';
import type { IDS, Range, Subset } from '../data/fields.ts';
import type { QueryError } from './query-error.ts';

/** Of the text that a predicate is read from. */
export const MAX_QUERY_LENGTH = 4000;

/** Stands for each ball's row among the file's data rows, counted from 0. */
export const ROWS = Symbol('rows');

/** A column of the file, an axis or the speed by its name; or the ids, or the rows. */
export type QueryField = string | typeof IDS | typeof ROWS;

/** An absent bound is no bound. Bounds are kept as typed, so that 64-bit integers compare exactly. */
export interface Interval {
  low?: string;
  high?: string;
  /** Whether the bounds themselves are left out. */
  strict?: boolean;
  /** Whether it orders text character by character, and not numbers. */
  alphabetical?: boolean;
}

/** In a glob, `*` is any text, `?` one character, and `[AB]` one of some characters. */
export interface Pattern {
  glob: string;
  anyCase: boolean;
}

/** A value passes when it is any of these. A missing value has the label ''. */
export interface ValueTest {
  labels?: readonly string[];
  patterns?: readonly Pattern[];
  intervals?: readonly Interval[];
}

export type Comparator = '<' | '<=' | '==' | '>=' | '>';
export type Operator = '+' | '-' | '*' | '/' | '%' | '^';
export const FUNCTIONS = ['abs', 'sqrt', 'sqr', 'exp', 'log', 'log10', 'floor', 'ceil'] as const;

export type Expression =
  | { kind: 'number'; text: string }
  | { kind: 'field'; field: QueryField }
  | { kind: 'call'; name: (typeof FUNCTIONS)[number]; of: Expression }
  | { kind: 'operation'; operator: Operator; left: Expression; right: Expression };

export interface Polygon {
  kind: 'polygon';
  /** As x, y pairs. */
  corners: readonly number[];
  /** Four rows of weights for x, y, z and 1. With their sums a, b, c and d, a ball shows at a / c, b / c if d > 0. */
  through?: readonly number[];
}

/** Which balls are meant. It is data, and is never run as code. A test of a column that a frame lacks fails. */
export type Predicate =
  | { kind: 'and' | 'or'; of: readonly Predicate[] }
  | { kind: 'not'; of: Predicate }
  | { kind: 'values'; field: QueryField; test: ValueTest }
  | { kind: 'compare'; comparator: Comparator; left: Expression; right: Expression }
  | { kind: 'class'; name: AtomClass }
  | { kind: 'structure'; name: 'helix' | 'strand' }
  | { kind: 'within'; distance: number; of: Predicate }
  | Polygon
  | { kind: 'same residue'; of: Predicate }
  | { kind: 'same value'; field: QueryField; of: Predicate }
  | { kind: 'set'; balls: Subset }
  | { kind: 'selected' }
  /** The first that matches any ball. If none does, `mistake` is thrown. */
  | { kind: 'first'; of: readonly Predicate[]; mistake?: QueryError };

export const EVERYTHING: Predicate = { kind: 'and', of: [] };
export const NOTHING: Predicate = { kind: 'or', of: [] };

function join(kind: 'and' | 'or', predicates: readonly Predicate[]): Predicate {
  const of = predicates.flatMap((predicate) => (predicate.kind === kind ? predicate.of : predicate));
  return of.length === 1 ? of[0] : { kind, of };
}

export function allOf(...predicates: Predicate[]): Predicate {
  return join('and', predicates);
}

export function anyOf(...predicates: Predicate[]): Predicate {
  return join('or', predicates);
}

export function not(of: Predicate): Predicate {
  return of.kind === 'not' ? of.of : { kind: 'not', of };
}

/** With both ends, given in either order. */
export function inRange(field: QueryField, range: Range): Predicate {
  const interval = { low: String(Math.min(...range)), high: String(Math.max(...range)) };
  return { kind: 'values', field, test: { intervals: [interval] } };
}

/** The classes with exactly these labels, as a column's summary has them. */
export function withLabels(field: QueryField, labels: readonly string[]): Predicate {
  return { kind: 'values', field, test: { labels } };
}

export function inSet(balls: Subset): Predicate {
  return { kind: 'set', balls };
}

/** Whether a predicate of this kind occurs anywhere in the tree. */
export function mentions(predicate: Predicate, kind: Predicate['kind']): boolean {
  const inner = 'of' in predicate ? [predicate.of].flat() : [];
  return predicate.kind === kind || inner.some((part) => mentions(part, kind));
}
