import type { Description } from '#shared/data/description';
import { skipUnplaced } from '#shared/data/skip-unplaced';
import { isTile, mayBeTile } from '#shared/sync/pair-files';
import { CutOff, FormatError } from './format-error.ts';
import { TABLE } from './formats.ts';
import { westOf, withLongitudesFrom } from './frames/longitudes.ts';
import type { Input } from './input/input.ts';
import { openInput } from './input/open-input.ts';
import { grouped, MAX_FRAMES } from './limits.ts';
import { mergeDescriptions } from './merge-descriptions.ts';
import { readSeries } from './read-series.ts';
import { readTiles } from './read-tiles.ts';
import type { ParsedFrame, ReadFrame, ReadOptions, Source } from './reader.ts';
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
  if (parts.length > 0 && (isTile(source.name) || (await isPointTile(source))))
    return yield* readTiles(
      [source, ...parts],
      (tile) => readFrames(tile, { ...forEach, keepsBlank: true }),
      options,
    );
  if (parts.length > 0)
    return yield* readSeries([source, ...parts], (part) =>
      readFrames(part, { ...forEach, batchRows: undefined }),
    );
  const input = await openInput(source);
  let known: ParsedFrame['description'] | undefined;
  let west: number | undefined;
  let frames = 0;
  let balls = 0;
  let skipped = 0;
  try {
    for await (const given of await parseFrames(input, options)) {
      // Tiles would each count in their own way.
      if (!known && !options.keepsBlank) west = westOf(given);
      const parsed = west === undefined ? given : withLongitudesFrom(west, given);
      const frame = skipUnplaced(parsed.frame);
      if (balls + skipped === 0 && !parsed.unfinished && !options.keepsBlank)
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
  if (!known || balls === 0) {
    throw new FormatError(
      source.name,
      undefined,
      skipped > 0 ? 'no row has three finite coordinates' : 'the file holds no balls',
    );
  }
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
  if (part === 'topology') {
    throw new FormatError(
      input.name,
      undefined,
      `${name} holds no coordinates; open it together with its DCD, XTC or TRR`,
    );
  }
  if (!options.topology) return read(input, options);
  if (part !== 'trajectory') {
    throw new FormatError(
      input.name,
      undefined,
      `a topology is for DCD, XTC, TRR and NPY, and this file is ${name}`,
    );
  }
  return withTopology(read(input, options), input.name, options.topology);
}
