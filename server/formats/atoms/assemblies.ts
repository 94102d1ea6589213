import type { Assembly } from '#shared/data/description';
import type { Frame } from '#shared/data/frame';

/** Over all of an entry's assemblies. The largest capsids have under 2,000. */
export const MAX_OPERATORS = 20_000;

/** The atoms of each chain. A frame without the column has one chain, with no name. */
function chainSizes({ x, columns }: Frame, name: string): Map<string, number> {
  const column = columns.get(name);
  if (column?.kind !== 'text') return new Map([['', x.length]]);
  const counts = new Uint32Array(column.labels.length);
  for (let row = 0; row < x.length; row++) counts[column.values[row]]++;
  return new Map(column.labels.map((label, code) => [label, counts[code]]));
}

function countCopies({ groups }: Assembly, sizes: ReadonlyMap<string, number>): number {
  const atomsOf = (chains: readonly string[]): number =>
    chains.reduce((sum, chain) => sum + (sizes.get(chain) ?? 0), 0);
  return groups.reduce((sum, { chains, operators }) => sum + atomsOf(chains) * operators.length, 0);
}

export function assemblyBalls(assembly: Assembly, frame: Frame): number {
  return countCopies(assembly, chainSizes(frame, assembly.column));
}

/** Those that are whole and have atoms. An edited file often keeps the header of chains that it has lost. */
export function presentAssemblies(assemblies: readonly Assembly[], frame: Frame): Assembly[] | undefined {
  if (assemblies.length === 0) return undefined;
  const sizes = chainSizes(frame, assemblies[0].column);
  const isWhole = (operator: number[]): boolean => operator.filter(Number.isFinite).length === 12;
  const present = assemblies.filter(
    (assembly) =>
      assembly.groups.every(({ operators }) => operators.every(isWhole)) && countCopies(assembly, sizes) > 0,
  );
  return present.length > 0 ? present : undefined;
}
