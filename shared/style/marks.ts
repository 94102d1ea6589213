import type { Piece } from '../data/dataset.ts';
import type { Column } from '../data/frame.ts';
import { matchPredicate, type QueryScope } from '../query/evaluate.ts';
import { createMask, intersect, invert, type Mask, unite } from '../query/masks.ts';
import type { Predicate } from '../query/predicate.ts';

/** Some of a frame's balls, as a column of 1s and 0s for each chunk. Where it is optional, none means every ball. */
export type Marks = (chunk: number) => Piece<Column>;

export function maskOf({ values }: Column): Mask {
  return values as Mask;
}

/** Loads through the source's cache, so that a query is answered once for all that is drawn from it. */
export function markMatches(predicate: Predicate, scope: QueryScope): Marks {
  const matches = matchPredicate(predicate, scope);
  return (chunk) => {
    const { key, load } = matches.mask(chunk);
    const asColumn = async (): Promise<Column> => ({ kind: 'number', values: await load() });
    return { key, load: () => scope.source.load({ key, load: asColumn }) };
  };
}

function derive(name: string, inputs: Marks[], work: (copy: Mask, others: Mask[]) => Mask): Marks {
  return (chunk) => {
    const pieces = inputs.map((marks) => marks(chunk));
    return {
      key: `${name}(${pieces.map(({ key }) => key)})`,
      async load() {
        const [first, ...others] = (await Promise.all(pieces.map(({ load }) => load()))).map(maskOf);
        const copy = createMask(first.length);
        copy.set(first);
        return { kind: 'number', values: work(copy, others) };
      },
    };
  };
}

export function inAll(...sets: (Marks | undefined)[]): Marks | undefined {
  const inputs = sets.filter((marks) => marks !== undefined);
  return inputs.length < 2
    ? inputs[0]
    : derive('all', inputs, (copy, others) => others.reduce(intersect, copy));
}

/** Of one set or more. */
export function inAny(...sets: (Marks | undefined)[]): Marks | undefined {
  const inputs = sets.filter((marks) => marks !== undefined);
  if (inputs.length < sets.length) return undefined;
  return inputs.length < 2 ? inputs[0] : derive('any', inputs, (copy, others) => others.reduce(unite, copy));
}

export function outside(marks: Marks): Marks {
  return derive('not', [marks], invert);
}
