import type { MovieOptions } from '#shared/picture/movie';
import { planMovie } from '#shared/picture/movie';
import { createRasteriser } from '#shared/raster/rasteriser';
import { createScene } from '#shared/scene/create-scene';
import { encodeMovie } from '../../pictures/ffmpeg.ts';
import { findView, MEMORY_BUDGET } from '../../pictures/photographer.ts';
import { drawPixels } from '../../pictures/png.ts';
import type { Subject } from '../input/subject.ts';
import { createProgress } from './progress.ts';
import { writeWhole } from './write-whole.ts';

interface Wanted extends Omit<MovieOptions, 'view'> {
  output: string;
  theme: 'light' | 'dark';
  /** By name or id. */
  view?: string;
}

export async function renderMovie(
  { document, live, now = Date.now(), readBlob }: Subject,
  { output, theme, view: name, ...options }: Wanted,
  signal: AbortSignal,
): Promise<void> {
  const scene = createScene({ readBlob, memoryBudget: MEMORY_BUDGET });
  const progress = createProgress();
  try {
    const view = name === undefined ? undefined : findView(document, name);
    const movie = await planMovie(scene, { document, live, now, theme }, { ...options, view });
    async function* pictures(): AsyncGenerator<Uint8Array> {
      const rasteriser = createRasteriser();
      let drawn = 0;
      for await (const { shot, held } of movie.shots(signal)) {
        const pixels = await drawPixels(shot, rasteriser);
        progress.show(`picture ${++drawn} of ${movie.count}`, drawn / movie.count);
        for (let copy = 0; copy < held; copy++) yield pixels;
      }
    }
    await writeWhole(output, (path) =>
      encodeMovie(pictures(), { ...options, fps: movie.fps }, path).finally(() => {
        progress.clear();
        // Ctrl-C reaches ffmpeg too, and its complaint would hide the cause.
        signal.throwIfAborted();
      }),
    );
  } finally {
    scene.dispose();
  }
}
