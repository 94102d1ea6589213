import type { Description } from '#shared/data/description';
import type { Frame } from '#shared/data/frame';
import { CutOff, FormatError, NoBalls } from './format-error.ts';
import { grouped, MAX_FRAMES } from './limits.ts';
import { mergeDescriptions } from './merge-descriptions.ts';
import type { ReadFrame, Source } from './reader.ts';

/** A run of a thousand dumps may have as many remarks, and the first few say enough. */
export const MOST_NOTICES = 10;

const SAMPLED_BALLS = 16;

/** The count and a few balls' coordinates, to know a frame again by. */
function sampleOf({ x, y, z }: Frame): number[] {
  const balls = Array.from({ length: SAMPLED_BALLS }, (_, at) => Math.floor((at * x.length) / SAMPLED_BALLS));
  return [x.length, ...balls.flatMap((ball) => [x[ball], y[ball], z[ball]])];
}

/**
 * A restart goes back to a checkpoint, and writes the frames since then once more. A file that goes back to the very
 * first frame is another run from the same structure. `samples` has the frames so far, by their times.
 */
function isRestart(samples: ReadonlyMap<number, number[]>, first: Frame): boolean {
  const [start] = samples.keys();
  if (first.time === undefined || (samples.size > 1 && first.time === start)) return false;
  const sample = sampleOf(first);
  return samples.get(first.time)?.every((value, at) => Math.abs(value - sample[at]) < 0.02) ?? false;
}

/** Reads files one after another as one trajectory, which the first of them describes. */
export async function* readSeries(
  sources: readonly Source[],
  readOne: (source: Source) => AsyncGenerator<ReadFrame, Description>,
): AsyncGenerator<ReadFrame, Description> {
  const [first, last] = [sources[0].name, sources[sources.length - 1].name];
  const notices = new Set([
    `Read ${grouped(sources.length)} files as one trajectory, from ${first} to ${last}.`,
  ]);
  let known: Description | undefined;
  const samples = new Map<number, number[]>();
  let latest = -Infinity;
  let frames = 0;

  function describe(later: Description): Description {
    known = {
      ...mergeDescriptions(known ?? later, later, false),
      notices: [...notices].slice(0, MOST_NOTICES),
    };
    return known;
  }

  for (const source of sources) {
    const reading = readOne(source);
    try {
      let step = await reading.next();
      const repeats = !step.done && isRestart(samples, step.value.frame);
      for (let before = -Infinity; repeats && !step.done; step = await reading.next()) {
        const { time = Infinity } = step.value.frame;
        if (time > latest || time <= before) break;
        before = time;
        notices.add('Frames whose times a restart repeats are shown once, from the earlier file.');
      }
      for (; !step.done; step = await reading.next()) {
        if (++frames > MAX_FRAMES)
          throw new FormatError(
            source.name,
            undefined,
            `the files are over the limit of ${grouped(MAX_FRAMES)} frames`,
          );
        const { frame } = step.value;
        if (frame.time !== undefined) samples.set(frame.time, sampleOf(frame));
        latest = frame.time ?? -Infinity;
        yield { frame, description: describe(step.value.description) };
      }
      for (const notice of step.value.notices) notices.add(`${source.name}: ${notice}`);
    } catch (error) {
      // A run that was stopped may have only begun its last file, and one that fills a box begins with no balls.
      const isUnwritten = error instanceof CutOff || error instanceof NoBalls;
      if (!isUnwritten || (source === sources.at(-1) && !known)) throw error;
      notices.add(`Left out ${error.message}.`);
    } finally {
      await reading.return(known as Description);
    }
  }
  return describe(known as Description);
}
