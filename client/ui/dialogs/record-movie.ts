import {
  BufferTarget,
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  Quality,
} from 'mediabunny';
import { type MovieOptions, planMovie } from '#shared/picture/movie';
import { PictureError } from '#shared/picture/options';
import { createRasteriser } from '#shared/raster/rasteriser';
import { createScene } from '#shared/scene/create-scene';
import { theme } from '../../state/browser/theme.ts';
import { memoryBudget, type OpenRoom } from '../../state/open-room.ts';
import { paintShot } from './take-picture.ts';

const OTHER_WAY = 'or make the movie with Ballroom on the command line';

/** Browsers keep their encoders from pages on plain http, though not from a file. */
function noEncoder(): PictureError {
  return new PictureError(
    isSecureContext
      ? `This browser cannot encode a movie of this size. Try a smaller one or a current Chrome, Edge or Safari, ${OTHER_WAY}.`
      : `Browsers encode no movies at an http address. Save the HTML file under Share and make the movie from that, ${OTHER_WAY}.`,
  );
}

/** Records what this viewer sees, on a scene of its own, so that the room goes on. The canvas shows each picture. */
export async function recordMovie(
  room: OpenRoom,
  {
    canvas,
    onProgress,
    ...options
  }: MovieOptions & { canvas: HTMLCanvasElement; onProgress(share: number): void },
  signal: AbortSignal,
): Promise<Blob> {
  const { width, height } = options;
  const quality = new Quality('very-high');
  const codec = await getFirstEncodableVideoCodec(['avc', 'vp9', 'av1'], { width, height, quality });
  const context = Object.assign(canvas, { width, height }).getContext('2d', { willReadFrequently: true });
  if (!codec || !context) throw noEncoder();

  const scene = createScene({ readBlob: room.readBlob, memoryBudget: memoryBudget() });
  // Also ends a wait for data that an outage holds up.
  signal.addEventListener('abort', () => scene.dispose());
  const output = new Output({
    format: new Mp4OutputFormat({ fastStart: 'in-memory' }),
    target: new BufferTarget(),
  });
  try {
    const seen = {
      document: room.document.peek(),
      live: new Map(room.feed.datasets),
      now: room.client.now(),
    };
    const movie = await planMovie(
      scene,
      { ...seen, theme: theme.peek() },
      { ...options, camera: room.camera.peek() },
    );
    const source = new CanvasSource(canvas, { codec, quality });
    output.addVideoTrack(source, { frameRate: movie.fps });
    await output.start();
    const rasteriser = createRasteriser();
    let [drawn, written] = [0, 0];
    for await (const { shot, held } of movie.shots(signal)) {
      await paintShot(shot, context, signal, rasteriser);
      for (let copy = 0; copy < held && !signal.aborted; copy++)
        await source.add(written++ / movie.fps, 1 / movie.fps);
      onProgress(++drawn / movie.count);
    }
    signal.throwIfAborted();
    await output.finalize();
    return new Blob([output.target.buffer ?? ''], { type: 'video/mp4' });
  } finally {
    scene.dispose();
    if (output.state === 'started') await output.cancel();
  }
}
