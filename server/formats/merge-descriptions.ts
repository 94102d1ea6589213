import type { ParsedFrame } from './reader.ts';

/** The first frame describes a file. Later ones may bring columns that it lacked. */
export function mergeDescriptions(
  first: ParsedFrame['description'],
  later: ParsedFrame['description'],
  isSameFrame: boolean,
): ParsedFrame['description'] {
  return {
    ...first,
    roles: { ...later.roles, ...first.roles },
    assemblies: first.assemblies ?? later.assemblies,
    // The first batch of a still may be too dark to show how bright its colours get.
    colourMax:
      isSameFrame && (later.colourMax ?? 0) > (first.colourMax ?? 0)
        ? later.colourMax
        : (first.colourMax ?? later.colourMax),
  };
}
