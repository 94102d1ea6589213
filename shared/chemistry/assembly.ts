import type { FrameSummary } from '../data/dataset.ts';
import type { Assembly } from '../data/description.ts';
import { findColumn } from '../data/fields.ts';
import type { Operator } from '../projection/camera.ts';

/** Copies share their memory, but each takes its own time to draw and to search. */
export const MOST_COPIES = 2000;

/** Balls that are drawn again elsewhere, from the same arrays. */
export interface Copy {
  /** What notes and measurements know it by. The balls where they lie have neither this nor an operator. */
  name?: string;
  operator?: Operator;
}

export interface CopiedChains {
  chains: string[];
  copies: Copy[];
}

function isIdentity(operator: Operator): boolean {
  return operator.every((value, at) => Math.abs(value - Number(at % 5 === 0)) < 1e-4);
}

export function hasCopies({ groups }: Assembly): boolean {
  return groups.some(({ operators }) => !operators.every(isIdentity));
}

/** Many an entry's assembly is just its deposited atoms, which is not worth a word. */
export function differsFromFile(assembly: Assembly, frame: FrameSummary): boolean {
  const listed = new Set(assembly.groups.flatMap(({ chains }) => chains));
  const column = findColumn(frame, assembly.column);
  return hasCopies(assembly) || (!!column && !column.classes?.every(({ label }) => listed.has(label)));
}

/** Chains that have the same operators are one group. A copy is named by its assembly and its operator's number. */
export function groupChains({ name, groups }: Assembly): CopiedChains[] {
  const numbered = new Map<string, Copy>();
  const byChain = new Map<string, Set<Copy>>();
  for (const { chains, operators } of groups)
    for (const operator of operators) {
      const key = isIdentity(operator) ? '' : operator.join();
      const copy = numbered.get(key) ?? (key ? { name: `${name}.${numbered.size + 1}`, operator } : {});
      numbered.set(key, copy);
      for (const chain of chains) byChain.set(chain, (byChain.get(chain) ?? new Set()).add(copy));
    }
  const alike = new Map<string, CopiedChains>();
  for (const [chain, [...copies]] of byChain) {
    const key = copies.map((copy) => copy.name ?? '.').join();
    alike.set(key, { chains: [...(alike.get(key)?.chains ?? []), chain], copies });
  }
  return [...alike.values()];
}
