import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import { type PictureOptions, parseSize } from '#shared/picture/options';
import type { Columns } from '#shared/protocol/imports';
import { createPhotographer } from '../pictures/photographer.ts';
import { createProgress } from './progress.ts';
import { isLink, subjectOfFiles, subjectOfLink } from './subject.ts';
import { interruption, print } from './terminal.ts';

export interface RenderOptions extends Pick<PictureOptions, 'view' | 'transparent'> {
  dark?: boolean;
  output: string;
  size: string;
  frames?: string;
  columns?: Columns;
}

/** `A:B` includes both ends, and either may be left out. A single number is that frame alone. */
function parseFrames(text: string): { first: number; last: number } {
  const [, first, colon, last] = /^(\d*)(:?)(\d*)$/.exec(text) ?? [];
  const range = { first: Number(first), last: colon ? Number(last || Infinity) : Number(first) };
  if (text && range.first <= range.last) return range;
  throw new Error(`"${text}" is not a range of frames. Write it like 0:99, with the first frame as 0.`);
}

function formatOf(output: string): PictureOptions['format'] {
  const format = extname(output).slice(1).toLowerCase();
  if (format === 'png' || format === 'svg') return format;
  throw new Error(`${output}: the picture's name must end in .png or .svg.`);
}

function numbered(output: string, frame: number): string {
  return output.replace(/(?=\.\w+$)/, `-${String(frame).padStart(4, '0')}`);
}

export async function render(inputs: string[], options: RenderOptions): Promise<void> {
  const { output, frames, view, transparent, columns } = options;
  const theme = options.dark ? 'dark' : 'light';
  const picture: PictureOptions = {
    format: formatOf(output),
    ...parseSize(options.size),
    view,
    transparent,
    theme,
  };
  const range = frames === undefined ? undefined : parseFrames(frames);
  if (inputs.length > 1 && inputs.some(isLink)) throw new Error('Give either files or one link.');
  const signal = interruption();
  const progress = createProgress();
  const subject = isLink(inputs[0])
    ? await subjectOfLink(inputs[0])
    : await subjectOfFiles(inputs, { columns, lastFrame: range?.last ?? 0, progress, signal }).finally(
        progress.clear,
      );
  const photographer = createPhotographer(subject.readBlob);
  try {
    await mkdir(dirname(output), { recursive: true });
    let camera: PictureOptions['camera'];
    for (let frame = range?.first ?? 0, last = frame; frame <= last; frame++) {
      const taken = await photographer.take(subject, { ...picture, camera, frame: range && frame });
      signal.throwIfAborted();
      // A camera fitted afresh to each frame would make the movie shake.
      camera = taken.camera;
      last = Math.min(range?.last ?? 0, taken.frameCount - 1);
      const path = frames?.includes(':') ? numbered(output, frame) : output;
      await writeFile(path, taken.bytes);
      print(path);
    }
  } finally {
    photographer.dispose();
    await subject.close();
  }
}
