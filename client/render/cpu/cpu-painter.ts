import { composeView } from '#shared/projection/view';
import { countBalls, thinScene } from '../detail.ts';
import { type Costs, type Painter, resizeCanvas } from '../painter.ts';
import { cutIntoBands, evenOut } from './bands.ts';
import type { DrawJob } from './raster-worker.ts';
import { startRasteriser } from './remote-rasteriser.ts';

/** Smoothing takes four samples a pixel, so a large picture is done in bands to bound its memory. */
const PIXELS_PER_SMOOTH_BAND = 1 << 20;

/** Shading makes a pixel nearly as dear as a ball, since most balls are hidden or tiny. The times give 25 pictures a second. */
const COSTS: Costs = {
  pixelsPerBall: 1.5,
  firstAllowance: 800_000,
  targetMilliseconds: 30,
  limitMilliseconds: 40,
};
/** New frames commonly come at 30 a second, and each should show. */
const COSTS_WITH_NEW_DATA: Costs = { ...COSTS, targetMilliseconds: 24, limitMilliseconds: 33 };

/** A band also draws the pixels around it that its shading looks at, so more of them would gain little. */
const MOST_WORKERS = 4;
/** Each worker needs its own copy of the balls. Beside the first copy, the others hold at most so many, or about 200 MB. */
const MOST_SPARE_BALLS = 12_000_000;

/** While data arrives, half of the cores are left to load it. */
function countWorkers(balls: number, hasNewData: boolean): number {
  const cores = navigator.hardwareConcurrency >> Number(hasNewData);
  return Math.min(MOST_WORKERS, cores || 1, 1 + Math.floor(MOST_SPARE_BALLS / balls));
}

export function createCpuPainter(canvas: HTMLCanvasElement): Painter {
  // This keeps the canvas in main memory, where the pixels are, and away from a GPU that may be imitated.
  const context = canvas.getContext('2d', { willReadFrequently: true });
  if (!context) throw new Error('This browser gives no canvas to draw on.');
  const workers = [startRasteriser()];
  /** For each worker, the pixels of its last picture. */
  const spares: ArrayBuffer[] = [];
  /** Of a picture, for each worker. */
  let shares = [1];
  let hasNewData = false;

  /** Starts the workers that a drag will need, and has each draw a sample, so that its code is compiled by then. */
  function prepareForDrag(job: DrawJob): void {
    while (workers.length < countWorkers(0, false)) {
      const worker = startRasteriser();
      workers.push(worker);
      // A worker that failed says so again at its next picture.
      worker.draw({ ...job, scene: thinScene(job.scene, 1), smooth: false }).catch(() => {});
    }
  }

  return {
    longestSide: Infinity,
    get costs() {
      return hasNewData ? COSTS_WITH_NEW_DATA : COSTS;
    },
    async paint({ slicing, onShown, ...job }) {
      const { width, height } = composeView(job.camera, job.viewport, job.scene.up, job.pixelRatio);
      hasNewData = !workers[0].holds(job.scene);
      const atOnce = countWorkers(countBalls(job.scene.layers), hasNewData);
      while (workers.length < atOnce) workers.push(startRasteriser());
      if (shares.length !== atOnce) shares = Array(atOnce).fill(1);
      const rounds = job.smooth ? Math.ceil((width * height) / (atOnce * PIXELS_PER_SMOOTH_BAND)) : 1;
      const waiting = cutIntoBands(width, height, rounds > 1 ? Array(rounds * atOnce).fill(1) : shares);
      let milliseconds = 0;
      while (waiting.length > 0) {
        const bands = waiting.splice(0, atOnce);
        const drawn = await Promise.all(
          bands.map((region, at) =>
            workers[at].draw(
              { ...job, region, into: spares[at]?.byteLength ? spares[at] : undefined },
              slicing?.signal,
            ),
          ),
        );
        if (!drawn.every((picture) => picture !== null) || slicing?.signal.aborted) return milliseconds;
        resizeCanvas(canvas, width, height);
        for (const [at, { pixels }] of drawn.entries()) {
          context.putImageData(new ImageData(pixels, bands[at].width), bands[at].left, bands[at].top);
          spares[at] = pixels.buffer;
        }
        const times = drawn.map((picture) => picture.milliseconds);
        if (!slicing) shares = evenOut(shares, times);
        milliseconds += Math.max(...times);
      }
      onShown();
      if (job.smooth) prepareForDrag({ ...job, region: { left: 0, top: 0, width, height } });
      return milliseconds;
    },
    pick: workers[0].pick,
    keepOnly(scene) {
      for (const worker of workers) worker.keepOnly(scene);
    },
    dispose() {
      for (const worker of workers) worker.dispose();
    },
  };
}
