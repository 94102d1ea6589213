import type { TableChoices } from '#shared/protocol/imports';
import type { Pair } from '#shared/sync/pair-files';
import { type ReadFrame, readFrames, type Source } from '../../formats/index.ts';
import type { Progress } from '../output/progress.ts';
import { say } from '../output/terminal.ts';
import { choicesOf } from './table-options.ts';

interface Reading extends TableChoices {
  signal: AbortSignal;
  progress?: Progress;
}

/** For a room whose layers are frames in memory. */
export function noBlobs(): Promise<never> {
  return Promise.reject(new Error('Files have no stored data.'));
}

/** A layer's frames with their numbers, straight from its files. It prints the files' notices. */
export async function* readUpTo(
  lastFrame: number,
  { file, parts, topology }: Pair<Source>,
  options: Reading,
): AsyncGenerator<[number, ReadFrame]> {
  const reading = readFrames(file, { ...choicesOf(options), parts, topology });
  // One frame more is read than is wanted, since a file's last notices come only with its end.
  let next = await reading.next();
  for (let index = 0; !next.done && index <= lastFrame; index++) {
    options.signal.throwIfAborted();
    yield [index, next.value];
    next = await reading.next();
  }
  options.progress?.clear();
  if (next.done) for (const notice of next.value.notices) say(`${file.name}: ${notice}`);
  else await reading.return(next.value.description);
}
