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

/**
 * Each chunk is answered once for all that is drawn from it. Only what takes the whole frame to answer goes into the
 * source's cache, which a dragged slider would otherwise fill with masks that nobody wants again.
 */
export function markMatches(predicate: Predicate, scope: QueryScope): Marks {
  const matches = matchPredicate(predicate, scope);
  const answers: (Promise<Column> | undefined)[] = [];
  return (chunk) => {
    const { key, load } = matches.mask(chunk);
    const asColumn = async (): Promise<Column> => ({ kind: 'number', values: await load() });
    function answer(): Promise<Column> {
      answers[chunk] ??= (matches.local ? asColumn() : scope.source.load({ key, load: asColumn })).catch(
        (error) => {
          answers[chunk] = undefined;
          throw error;
        },
      );
      return answers[chunk];
    }
    return { key, load: answer };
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
