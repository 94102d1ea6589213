import type { Description } from '#shared/data/description';
import { isGeographic } from '#shared/data/lengths';
import { skipUnplaced } from '#shared/data/skip-unplaced';
import { isTile, mayBeTile } from '#shared/sync/pair-files';
import { CutOff, NoBalls } from './format-error.ts';
import { TABLE } from './formats.ts';
import { westOf, withLongitudesFrom } from './frames/longitudes.ts';
import type { Input } from './input/input.ts';
import { KeptPipe } from './input/kept-pipe.ts';
import { openInput } from './input/open-input.ts';
import { grouped, MAX_FRAMES } from './limits.ts';
import { mergeDescriptions } from './merge-descriptions.ts';
import { readSeries } from './read-series.ts';
import { readTiles } from './read-tiles.ts';
import type { Hindsight, ParsedFrame, ReaderOptions, ReadFrame, ReadOptions, Source } from './reader.ts';
import { longitudesOfTiles } from './readers/las/tiles.ts';
import { recognise } from './recognise.ts';
import { withTopology } from './topology.ts';

/**
 * Reads a file and yields each frame as soon as it is whole. Returns the final description, with
 * late notices such as a cut-off last frame. A bad file throws a `FormatError`; the source's own errors pass through.
 * Frames may share columns, so treat them as read-only.
 */
export async function* readFrames(
  source: Source,
  options: ReadOptions = {},
): AsyncGenerator<ReadFrame, Description> {
  const sources = [source, ...(options.parts ?? [])].map((each) =>
    each.size === undefined && !each.keep ? new KeptPipe(each, options.scratchDirectory) : each,
  );
  const hindsight: Hindsight = { isLate: false, isText: new Map() };
  try {
    for (let restarts = false, hasYielded = false; ; restarts = hasYielded) {
      hindsight.isLate = false;
      const reading = readSources(sources, { ...options, parts: undefined, hindsight });
      try {
        let step = await reading.next();
        // A reading that has learnt something late still goes to its end, so that the next has nothing left to learn.
        for (; !step.done; step = await reading.next()) {
          if (hindsight.isLate) continue;
          yield restarts ? { ...step.value, restarts } : step.value;
          [restarts, hasYielded] = [false, true];
        }
        if (!hindsight.isLate) return step.value;
      } finally {
        await reading.return(undefined as never);
      }
    }
  } finally {
    for (const each of sources) if (each instanceof KeptPipe) each.close();
  }
}

async function* readSources(
  sources: readonly Source[],
  options: ReaderOptions,
): AsyncGenerator<ReadFrame, Description> {
  const [first] = sources;
  if (sources.length === 1) return yield* readFile(first, options);
  if (!isTile(first.name) && !(await isPointTile(first)))
    return yield* readSeries(sources, (part) => readFrames(part, { ...options, batchRows: undefined }));
  if (isTile(first.name)) options.hindsight.west ??= westOf(await longitudesOfTiles(sources));
  return yield* readTiles(sources, (tile) => readFile(tile, { ...options, asTile: true }), options);
}

async function* readFile(source: Source, options: ReaderOptions): AsyncGenerator<ReadFrame, Description> {
  const input = await openInput(source);
  let known: ParsedFrame['description'] | undefined;
  let { west } = options.hindsight;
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
    if (source instanceof KeptPipe) source.closeUnlessKept();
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
  source.keep?.();
  const input = await openInput(source);
  return (await recognise(input).finally(() => input.close())) === TABLE;
}

async function parseFrames(input: Input, options: ReaderOptions): Promise<AsyncIterable<ParsedFrame>> {
  const { name, part, read } = await recognise(input);
  if (part === 'topology')
    throw input.asWhole.fail(`${name} holds no coordinates; open it together with its DCD, XTC or TRR`);
  if (!options.topology) return read(input, options);
  if (part !== 'trajectory')
    throw input.asWhole.fail(`a topology is for DCD, XTC, TRR and NPY, and this file is ${name}`);
  return withTopology(read(input, options), input.name, options.topology);
}
