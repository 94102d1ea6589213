import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type { MovieKind } from '#shared/picture/movie';
import { type PictureOptions, parseSize } from '#shared/picture/options';
import type { UpAxis } from '#shared/projection/camera';
import type { TableChoices } from '#shared/protocol/imports';
import { applyChanges } from '#shared/room/apply';
import { checkFfmpeg } from '../../pictures/ffmpeg.ts';
import { createPhotographer } from '../../pictures/photographer.ts';
import { parseFrames } from '../input/frame-range.ts';
import { isLink } from '../input/sources.ts';
import { subjectOfFiles, subjectOfLink } from '../input/subject.ts';
import { choicesOf } from '../input/table-options.ts';
import { createProgress } from '../output/progress.ts';
import { renderMovie } from '../output/render-movie.ts';
import { interruption, print } from '../output/terminal.ts';

export interface RenderOptions extends TableChoices, Pick<PictureOptions, 'view' | 'transparent'> {
  dark?: boolean;
  output: string;
  size: string;
  frames?: string;
  movie?: MovieKind;
  fps?: number;
  up?: UpAxis;
}

function formatOf({ output, movie, fps, transparent }: RenderOptions): PictureOptions['format'] | 'mp4' {
  const format = extname(output).slice(1).toLowerCase();
  if (format === 'mp4') {
    if (transparent)
      throw new Error('An MP4 cannot be transparent. Use --frames for numbered PNGs, which can.');
    if (fps && (fps < 1 || fps > 120)) throw new Error('--fps takes a number from 1 to 120.');
    checkFfmpeg();
    return format;
  }
  if (movie || fps) throw new Error(`${output}: a movie's name must end in .mp4.`);
  if (format === 'png' || format === 'svg') return format;
  throw new Error(`${output}: the picture's name must end in .png or .svg, or a movie's in .mp4.`);
}

function numbered(output: string, frame: number): string {
  return output.replace(/(?=\.\w+$)/, `-${String(frame).padStart(4, '0')}`);
}

export async function render(inputs: string[], options: RenderOptions): Promise<void> {
  const { output, frames, view, transparent, movie: kind, fps } = options;
  const theme = options.dark ? 'dark' : 'light';
  const format = formatOf(options);
  const look = { ...parseSize(options.size), view, transparent, theme } as const;
  const range = frames === undefined ? undefined : parseFrames(frames);

  const signal = interruption();
  const progress = createProgress();
  const lastFrame = range?.[1] ?? (format === 'mp4' && kind !== 'turn' ? Infinity : 0);
  const subject = isLink(inputs[0])
    ? await subjectOfLink(inputs[0], signal)
    : await subjectOfFiles(inputs, {
        ...choicesOf(options),
        lastFrame,
        holdsFirst: lastFrame === 0,
        progress,
        signal,
      }).finally(progress.clear);
  // V8 would spend longer on optimising the lettering's WebAssembly than on running it. Any change of a flag voids
  // the compiled code that Node has for its own modules, so this waits until they are loaded.
  setFlagsFromString('--wasm-tiering-budget=200000000');
  // A starting camera was set for the room's own up axis.
  if (options.up)
    subject.document = applyChanges(subject.document, [
      { type: 'settings', fields: { up: options.up, camera: null } },
    ]);
  if (format === 'mp4') {
    const wanted = { ...look, output, kind, fps, frames: range };
    await renderMovie(subject, wanted, signal).finally(subject.close);
    return print(output);
  }
  const photographer = createPhotographer(subject.readBlob);
  try {
    await mkdir(dirname(output), { recursive: true });
    let camera: PictureOptions['camera'];
    for (let frame = range?.[0] ?? 0, last = frame; frame <= last; frame++) {
      const taken = await photographer.take(subject, { ...look, format, camera, frame: range && frame });
      signal.throwIfAborted();
      // A camera fitted afresh to each frame would make the movie shake.
      camera = taken.camera;
      last = Math.min(range?.[1] ?? 0, taken.frameCount - 1);
      const path = frames?.includes(':') ? numbered(output, frame) : output;
      await writeFile(path, taken.bytes);
      print(path);
    }
  } finally {
    photographer.dispose();
    await subject.close();
  }
}
