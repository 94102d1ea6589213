import type { Description } from '#shared/data/description';
import { isGeographic } from '#shared/data/lengths';
import { skipUnplaced } from '#shared/data/skip-unplaced';
import { isTile, mayBeTile } from '#shared/sync/pair-files';
import { CutOff, NoBalls } from './format-error.ts';
import { TABLE } from './formats.ts';
import { westOf, withLongitudesFrom } from './frames/longitudes.ts';
import type { Input } from './input/input.ts';
import { openInput } from './input/open-input.ts';
import { grouped, MAX_FRAMES } from './limits.ts';
import { mergeDescriptions } from './merge-descriptions.ts';
import { readSeries } from './read-series.ts';
import { readTiles } from './read-tiles.ts';
import type { ParsedFrame, ReadFrame, ReadOptions, Source } from './reader.ts';
import { longitudesOfTiles } from './readers/las/tiles.ts';
import { recognise } from './recognise.ts';
import { withTopology } from './topology.ts';

/**
 * Reads a file in one pass and yields each frame as soon as it is whole. Returns the final description, with
 * late notices such as a cut-off last frame. A bad file throws a `FormatError`; the source's own errors pass through.
 * Frames may share columns, so treat them as read-only.
 */
export async function* readFrames(
  source: Source,
  options: ReadOptions = {},
): AsyncGenerator<ReadFrame, Description> {
  const { parts = [], ...forEach } = options;
  if (parts.length > 0 && (isTile(source.name) || (await isPointTile(source)))) {
    const tiles = [source, ...parts];
    const asTile = { west: isTile(source.name) ? westOf(await longitudesOfTiles(tiles)) : undefined };
    return yield* readTiles(tiles, (tile) => readFrames(tile, { ...forEach, asTile }), options);
  }
  if (parts.length > 0)
    return yield* readSeries([source, ...parts], (part) =>
      readFrames(part, { ...forEach, batchRows: undefined }),
    );
  const input = await openInput(source);
  let known: ParsedFrame['description'] | undefined;
  let west = options.asTile?.west;
  let frames = 0;
  let balls = 0;
  let skipped = 0;
  try {
    for await (const given of await parseFrames(input, options)) {
      if (!known && !options.asTile && isGeographic(given.description)) west = westOf(given.frame.x);
      const parsed = west === undefined ? given : withLongitudesFrom(west, given);
      const frame = skipUnplaced(parsed.frame);
      if (balls + skipped === 0 && !parsed.unfinished && !options.asTile)
        for (const name of parsed.blank ?? []) frame.columns.delete(name);
      known = mergeDescriptions(known ?? parsed.description, parsed.description, frames === 0);
      if (!parsed.unfinished && ++frames > MAX_FRAMES)
        throw input.fail(`the file is over the limit of ${grouped(MAX_FRAMES)} frames`);
      balls += frame.x.length;
      skipped += frame.skipped ?? 0;
      yield { ...parsed, frame, description: { ...known, notices: [...input.notices] } };
    }
    while (input.checked && (await input.fill(1))) input.advance(Infinity);
    if (input.broken) throw input.cutOff('the gzip is cut off');
  } catch (error) {
    if (!(error instanceof CutOff) || frames === 0) throw error;
    input.notices.add(
      `The file is cut off after ${grouped(frames)} whole ${frames === 1 ? 'frame' : 'frames'}.`,
    );
  } finally {
    await input.close();
  }
  if (balls === 0 && skipped > 0) throw input.asWhole.fail('no row has three finite coordinates');
  if (!known || balls === 0) throw new NoBalls(source.name, undefined, 'the file holds no balls');
  if (skipped > 0)
    input.notices.add(
      `Skipped ${grouped(skipped)} ${skipped === 1 ? 'row' : 'rows'} with empty or non-finite coordinates.`,
    );
  return { ...known, notices: [...input.notices] };
}

async function isPointTile(source: Source): Promise<boolean> {
  if (!mayBeTile(source.name)) return false;
  const input = await openInput(source);
  return (await recognise(input).finally(() => input.close())) === TABLE;
}

async function parseFrames(input: Input, options: ReadOptions): Promise<AsyncIterable<ParsedFrame>> {
  const { name, part, read } = await recognise(input);
  if (part === 'topology')
    throw input.asWhole.fail(`${name} holds no coordinates; open it together with its DCD, XTC or TRR`);
  if (!options.topology) return read(input, options);
  if (part !== 'trajectory')
    throw input.asWhole.fail(`a topology is for DCD, XTC, TRR and NPY, and this file is ${name}`);
  return withTopology(read(input, options), input.name, options.topology);
}
