import type { Description } from '#shared/data/description';
import type { Frame } from '#shared/data/frame';
import { CutOff, FormatError } from './format-error.ts';
import { grouped, MAX_FRAMES } from './limits.ts';
import type { ReadFrame, Source } from './reader.ts';

/** A run of a thousand dumps may have as many remarks, and the first few say enough. */
export const MOST_NOTICES = 10;

/** A restart writes the frame that it starts from once more. */
function repeats(earlier: Frame, frame: Frame): boolean {
  const isNear = (axis: 'x' | 'y' | 'z'): boolean =>
    frame[axis].every((value, ball) => Math.abs(value - earlier[axis][ball]) < 0.02);
  const isSameMoment =
    frame.time !== undefined && frame.time === earlier.time && frame.x.length === earlier.x.length;
  return isSameMoment && isNear('x') && isNear('y') && isNear('z');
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
  let latest: Frame | undefined;
  let frames = 0;

  function describe(later: Description): Description {
    known = {
      ...(known ?? later),
      roles: { ...later.roles, ...known?.roles },
      notices: [...notices].slice(0, MOST_NOTICES),
    };
    return known;
  }

  for (const source of sources) {
    const reading = readOne(source);
    try {
      let step = await reading.next();
      if (!step.done && latest && repeats(latest, step.value.frame)) {
        notices.add('A frame that ends one file and starts the next is shown once.');
        step = await reading.next();
      }
      for (; !step.done; step = await reading.next()) {
        if (++frames > MAX_FRAMES)
          throw new FormatError(
            source.name,
            undefined,
            `the files are over the limit of ${grouped(MAX_FRAMES)} frames`,
          );
        latest = step.value.frame;
        yield { frame: latest, description: describe(step.value.description) };
      }
      for (const notice of step.value.notices) notices.add(`${source.name}: ${notice}`);
    } catch (error) {
      // A run that was stopped may have only begun its last file, and one that fills a box begins with no balls.
      const isUnwritten =
        error instanceof CutOff || /: the file (is empty|holds no balls)$/.test(String(error));
      if (!isUnwritten || (source === sources.at(-1) && !known)) throw error;
      notices.add(`Left out ${(error as Error).message}.`);
    } finally {
      await reading.return(known as Description);
    }
  }
  return describe(known as Description);
}
