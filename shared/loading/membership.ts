import type { Column } from '../data/frame.ts';
import type { BallSet } from '../query/ball-set.ts';
import { EVERYTHING, type Predicate } from '../query/predicate.ts';
import type { FullPart } from '../shapes/parts.ts';
import { SHAPES } from '../shapes/shapes.ts';
import type { Marks } from '../style/ball-marks.ts';
import type { Filter } from '../style/style.ts';
import type { ShownSelection } from './selections.ts';

export interface MarkedSelection extends ShownSelection {
  predicate: Predicate;
  marks: Marks;
  /** Those of a query are its matches in this frame. */
  findIds(): Promise<Column>;
}

/** Which balls of one frame a layer's parts, filters and selections mean. */
export interface Membership {
  /** For each part. */
  parts: { predicate: Predicate; marks?: Marks }[];
  selections: MarkedSelection[];
  /** The balls that every filter, isolation and hiding leaves on show, as if `ignored` were not there. */
  passing(ignored?: (filter: Filter) => boolean): Marks | undefined;
  /** Why a query could not be answered, by its text. Its part is empty, and its filter or selection does nothing. */
  errors: ReadonlyMap<string, string>;
  /** Absent where the layer asks nothing of the evaluator. */
  mark?(predicate: Predicate): Marks;
}

export interface Wanted {
  parts: readonly FullPart[];
  filters: readonly Filter[];
  selections: readonly ShownSelection[];
  /** By the hashes of their ids. */
  sets: ReadonlyMap<string, BallSet>;
}

/** That of a layer whose every part has every ball, so that most first pictures do without the evaluator. */
export function plainMembership({ parts, filters, selections }: Wanted): Membership | undefined {
  const narrows = parts.some(({ given, shape }) => given.query || given.ids || SHAPES[shape].anchors);
  if (narrows || filters.length > 0 || selections.length > 0) return undefined;
  return {
    parts: parts.map(() => ({ predicate: EVERYTHING })),
    selections: [],
    passing: () => undefined,
    errors: new Map(),
  };
}
