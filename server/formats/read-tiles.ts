import type { Description } from '#shared/data/description';
import type { Frame } from '#shared/data/frame';
import { chainFrames } from '#shared/data/join-frames';
import { isGeographic } from '#shared/data/lengths';
import { extent } from '#shared/data/summary';
import { FormatError, NoBalls } from './format-error.ts';
import { westOf } from './frames/longitudes.ts';
import { checkSize, grouped } from './limits.ts';
import { mergeDescriptions } from './merge-descriptions.ts';
import { MOST_NOTICES } from './read-series.ts';
import type { ReaderOptions, ReadFrame, Source } from './reader.ts';

type Reading = AsyncGenerator<ReadFrame, Description>;

function unitsOf({ unit, axisUnits }: Description): string | undefined {
  return axisUnits ? [...new Set(axisUnits)].join(' and ') : unit;
}

/** Reads the tiles of one scan as one still, in batches if those are asked for. Rows count on from file to file. */
export async function* readTiles(
  tiles: readonly Source[],
  readOne: (tile: Source) => Reading,
  { batchRows, hindsight }: ReaderOptions,
): Reading {
  const notices = new Set([`Read ${grouped(tiles.length)} files as the tiles of one scan.`]);
  const held: Frame[] = [];
  /** Whether each column has been blank in every tile. */
  const isBlank = new Map<string, boolean>();
  const blank = (): string[] => [...isBlank.keys()].filter((name) => isBlank.get(name));
  const longitudes: number[] = [];
  let known: Description | undefined;
  for (const tile of tiles) {
    const place = { fail: (cause: string): FormatError => new FormatError(tile.name, undefined, cause) };
    const frames = readOne(tile);
    try {
      let next = await frames.next();
      for (; !next.done; next = await frames.next()) {
        const { frame, description, blank: own = [] } = next.value;
        const [units, earlier] = [unitsOf(description), known && unitsOf(known)];
        if (units && earlier && units !== earlier)
          throw place.fail(
            `it is in ${units}, and ${tiles[0].name} in ${earlier}; open them one after the other`,
          );
        known = { ...mergeDescriptions(known ?? description, description, true), notices: [...notices] };
        if (isGeographic(known) && frame.x.length > 0) longitudes.push(...extent(frame.x));
        for (const name of frame.columns.keys())
          isBlank.set(name, own.includes(name) && (isBlank.get(name) ?? true));
        if (batchRows) yield { frame, description: known, unfinished: true, blank: blank() };
        else held.push(frame);
        checkSize(
          place,
          held.reduce((sum, { x }) => sum + x.length, 0),
        );
      }
      for (const notice of next.value.notices) notices.add(`${tile.name}: ${notice}`);
    } catch (error) {
      // A grid of tiles has empty ones at its edges.
      if (!(error instanceof NoBalls) || (tile === tiles.at(-1) && !known)) throw error;
      notices.add(`Left out ${error.message}.`);
    } finally {
      await frames.return(known as Description);
    }
  }
  // Pipes and point text have no headers that could have told this beforehand.
  const west = hindsight.west === undefined ? westOf(Float64Array.from(longitudes)) : undefined;
  if (west !== undefined) Object.assign(hindsight, { west, isLate: true });
  const description = { ...(known as Description), notices: [...notices].slice(0, MOST_NOTICES) };
  const none = new Float64Array();
  const frame = batchRows ? { x: none, y: none, z: none, columns: new Map() } : chainFrames(held);
  for (const name of blank()) frame.columns.delete(name);
  yield { frame, description, blank: blank() };
  return description;
}
