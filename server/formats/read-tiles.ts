import type { Description } from '#shared/data/description';
import { FormatError } from './format-error.ts';
import { mergeDescriptions, readFrames } from './read-frames.ts';
import type { ReadFrame, ReadOptions, Source } from './reader.ts';

function unitsOf({ unit, axisUnits }: Description): string | undefined {
  return axisUnits ? [...new Set(axisUnits)].join(' and ') : unit;
}

/** Reads the tiles of one scan as the batches of one still, so their rows count on from file to file. */
export async function* readTiles(
  tiles: readonly Source[],
  options: ReadOptions,
): AsyncGenerator<ReadFrame, Description> {
  let known: Description | undefined;
  const notices: string[] = [];
  /** The columns that have said something in some tile. */
  const used = new Set<string>();
  const blank = new Set<string>();
  for (const tile of tiles) {
    const frames = readFrames(tile, { ...options, keepsBlank: true });
    try {
      let next = await frames.next();
      for (; !next.done; next = await frames.next()) {
        const { frame, description, unfinished, blank: own = [] } = next.value;
        const [units, earlier] = [unitsOf(description), known && unitsOf(known)];
        if (units && earlier && units !== earlier) {
          const cause = `it is in ${units}, and ${tiles[0].name} in ${earlier}; open them one after the other`;
          throw new FormatError(tile.name, undefined, cause);
        }
        known = { ...mergeDescriptions(known ?? description, description, true), notices };
        for (const name of frame.columns.keys()) (own.includes(name) ? blank : used).add(name);
        yield {
          frame,
          description: known,
          unfinished: unfinished || tile !== tiles.at(-1),
          blank: [...blank].filter((name) => !used.has(name)),
        };
      }
      notices.push(...next.value.notices.filter((notice) => !notices.includes(notice)));
    } finally {
      await frames.return(known as Description);
    }
  }
  return known as Description;
}
