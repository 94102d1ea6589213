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

/** A band also draws the rows around it that its shading looks at, so more of them would gain little. */
const MOST_WORKERS = 4;
/** Each worker needs its own copy of the balls, so only moving pictures of up to so many are shared out. */
const MOST_SHARED_BALLS = 3_000_000;

/** While data arrives, half of the cores are left to load it. */
function countWorkers(hasNewData: boolean): number {
  return Math.max(1, Math.min(MOST_WORKERS, navigator.hardwareConcurrency >> Number(hasNewData)));
}

export function createCpuPainter(canvas: HTMLCanvasElement): Painter {
  // This keeps the canvas in main memory, where the pixels are, and away from a GPU that may be imitated.
  const context = canvas.getContext('2d', { willReadFrequently: true });
  if (!context) throw new Error('This browser gives no canvas to draw on.');
  const workers = [startRasteriser()];
  /** For each worker, the pixels of its last picture. */
  const spares: ArrayBuffer[] = [];
  /** Of a moving picture's height, for each worker. */
  let shares = [1];
  let hasNewData = false;

  /** Starts the workers that a drag will need, and has each draw a sample, so that its code is compiled by then. */
  function prepareForDrag(job: DrawJob): void {
    while (workers.length < countWorkers(false)) {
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
      const isShared = !slicing && countBalls(job.scene.layers) <= MOST_SHARED_BALLS;
      hasNewData = !workers[0].holds(job.scene);
      const atOnce = isShared ? countWorkers(hasNewData) : 1;
      while (workers.length < atOnce) workers.push(startRasteriser());
      if (isShared && shares.length !== atOnce) shares = Array(atOnce).fill(1);
      const inTurn = job.smooth ? Math.ceil((width * height) / PIXELS_PER_SMOOTH_BAND) : 1;
      const waiting = cutIntoBands(width, height, isShared ? shares : Array(inTurn).fill(1));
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
          context.putImageData(new ImageData(pixels, width), 0, bands[at].top);
          spares[at] = pixels.buffer;
        }
        const times = drawn.map((picture) => picture.milliseconds);
        if (isShared) shares = evenOut(shares, times);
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
