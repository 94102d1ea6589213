import { composeView, type View } from '#shared/projection/view';
import { type BallPick, pickBall } from '#shared/raster/pick';
import { sizesFor } from '#shared/raster/sizing';
import { type Painter, type PaintJob, type PickJob, resizeCanvas } from '../painter.ts';
import { closeContext } from '../webgl-context.ts';
import type { Steps } from './frame.ts';
import { Gpu } from './gpu.ts';
import { PRESENT } from './shaders/screen.ts';
import { createStudio, readNumbers } from './studio.ts';
import { drawInto } from './targets.ts';

/** With the middle, which is already on the canvas, each fifth of a pixel's width and height has one sample. */
const SMOOTHING_OFFSETS = [
  [0.2, 0.4],
  [-0.2, -0.4],
  [0.4, -0.2],
  [-0.4, 0.2],
];

function shifted(view: View, [x, y]: readonly number[]): View {
  return { ...view, centreX: view.centreX - x, centreY: view.centreY - y };
}

function runAtOnce<Result>(steps: Steps<Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

export function createWebglPainter(gl: WebGL2RenderingContext): Painter {
  const gpu = new Gpu(gl);
  const pictures = createStudio(gpu);
  const picks = createStudio(gpu);
  let lastPick: Promise<unknown> = Promise.resolve();

  function* paintInSteps({ scene, camera, viewport, pixelRatio, smooth }: PaintJob): Steps {
    const whole = composeView(camera, viewport, scene.up, pixelRatio);
    const { width, height } = whole;
    const sizes = sizesFor(whole, pixelRatio);
    const plan = yield* pictures.plan({ scene, view: whole, sizes, pixelRatio, isPicking: false });
    for (const [index, offset] of (smooth ? SMOOTHING_OFFSETS : [[0, 0]]).entries()) {
      // A slice ends between samples, since each shades every pixel.
      if (index > 0) yield Infinity;
      const frame = yield* pictures.draw(plan, shifted(whole, offset));
      resizeCanvas(gl.canvas, width, height);
      drawInto(gl, { framebuffer: null, width, height }, smooth ? { blend: 1 / (index + 2) } : {});
      gpu.cover(PRESENT, frame.uniforms, { colours: frame.targets.textures.composed });
    }
  }

  /** Lets the GPU catch up after each slice, so that a new drag never waits behind much. */
  async function paint(job: PaintJob): Promise<void> {
    let balls = 0;
    for (const drawn of paintInSteps(job)) {
      balls += drawn;
      if (!job.slicing || balls < job.slicing.ballsPerSlice) continue;
      balls = 0;
      await gpu.finish();
      if (job.slicing.signal.aborted || gl.isContextLost()) return;
    }
    if (!gl.isContextLost()) job.onShown();
    await gpu.finish();
  }

  async function pick({
    scene,
    camera,
    viewport,
    pixelRatio,
    region,
    ...point
  }: PickJob): Promise<BallPick | null> {
    const whole = composeView(camera, viewport, scene.up, pixelRatio);
    const { left, top, width, height } = region;
    const view = { ...shifted(whole, [left, top]), width, height };
    const sizes = sizesFor(whole, pixelRatio);
    const plan = runAtOnce(picks.plan({ scene, view, sizes, pixelRatio, isPicking: true }));
    runAtOnce(picks.draw(plan, view));
    const numbers = readNumbers(plan, await gpu.readPixels(width, height));
    const [x, y] = [point.x * pixelRatio - left, point.y * pixelRatio - top];
    return pickBall(numbers, x, y, point.reach * pixelRatio);
  }

  /** A lost context fails in many ways, and all are mended by opening a new one. */
  function unlessLost(error: unknown): null {
    if (gl.isContextLost()) return null;
    throw error;
  }

  return {
    async paint(job) {
      await paint(job).catch(unlessLost);
    },
    pick(job) {
      // A pick needs its sorted order until its pixels are back, so picks take turns.
      const result = lastPick.then(() => pick(job)).catch(unlessLost);
      lastPick = result.catch(() => {});
      return result;
    },
    keepOnly: (scene) => gpu.keepOnly(scene),
    dispose: () => closeContext(gl),
  };
}
