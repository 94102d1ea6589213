import { composeView } from '#shared/projection/view';
import type { Region } from '#shared/raster/depth-buffer';
import { type Painter, resizeCanvas } from '../painter.ts';
import { startRasteriser } from './remote-rasteriser.ts';

/** Smoothing takes four samples a pixel, so a large picture is done in bands to bound its memory. */
const PIXELS_PER_SMOOTH_BAND = 1 << 20;

function cutIntoBands(width: number, height: number, count: number): Region[] {
  const edge = (band: number): number => Math.round((height * band) / count);
  return Array.from({ length: count }, (_, band) => ({
    left: 0,
    top: edge(band),
    width,
    height: edge(band + 1) - edge(band),
  }));
}

export function createCpuPainter(canvas: HTMLCanvasElement): Painter {
  // This keeps the canvas in main memory, where the pixels are, and away from a GPU that may be imitated.
  const context = canvas.getContext('2d', { willReadFrequently: true });
  if (!context) throw new Error('This browser gives no canvas to draw on.');
  const rasteriser = startRasteriser();
  let spare: ArrayBuffer | undefined;

  return {
    longestSide: Infinity,
    async paint({ slicing, onShown, ...job }) {
      const { width, height } = composeView(job.camera, job.viewport, job.scene.up, job.pixelRatio);
      const bandCount = job.smooth ? Math.ceil((width * height) / PIXELS_PER_SMOOTH_BAND) : 1;
      for (const region of cutIntoBands(width, height, bandCount)) {
        const into = spare?.byteLength ? spare : undefined;
        const picture = await rasteriser.draw({ ...job, region, into }, slicing?.signal);
        if (!picture || slicing?.signal.aborted) return;
        resizeCanvas(canvas, width, height);
        context.putImageData(new ImageData(picture.pixels, region.width, region.height), 0, region.top);
        spare = picture.pixels.buffer;
      }
      onShown();
    },
    pick: rasteriser.pick,
    keepOnly: rasteriser.keepOnly,
    dispose: rasteriser.dispose,
  };
}
