import type { FrameSummary, Piece } from '../data/dataset.ts';
import type { Column } from '../data/frame.ts';
import { copyMask, createMask, intersect, invert, type Mask, unite } from '../query/masks.ts';

/** Some of a frame's balls, as a column of 1s and 0s for each chunk. Where it is optional, none means every ball. */
export type Marks = (chunk: number) => Piece<Column>;

export function maskOf({ values }: Column): Mask {
  return values as Mask;
}

export function markNothing({ chunks }: FrameSummary): Marks {
  return (chunk) => ({
    key: `nothing:${chunks[chunk].count}`,
    load: async () => ({ kind: 'number', values: createMask(chunks[chunk].count) }),
  });
}

function derive(name: string, inputs: Marks[], work: (copy: Mask, others: Mask[]) => Mask): Marks {
  return (chunk) => {
    const pieces = inputs.map((marks) => marks(chunk));
    return {
      key: `${name}(${pieces.map(({ key }) => key)})`,
      async load() {
        const [first, ...others] = (await Promise.all(pieces.map(({ load }) => load()))).map(maskOf);
        return { kind: 'number', values: work(copyMask(first), others) };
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
