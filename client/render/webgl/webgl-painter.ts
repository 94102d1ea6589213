import { complete, type Steps } from '#shared/async/steps';
import { inTurns } from '#shared/async/time-slices';
import { composeView, type View } from '#shared/projection/view';
import type { DrawScene } from '#shared/raster/drawable';
import { type BallPick, pickBall } from '#shared/raster/pick';
import { sizesFor } from '#shared/raster/sizing';
import { nullIfAborted, type Painter, type PaintJob, type PickJob, resizeCanvas } from '../painter.ts';
import { closeContext, longestSideOf } from '../webgl-context.ts';
import { Gpu } from './gpu.ts';
import { createRenderPasses, readNumbers } from './render-passes.ts';
import { PRESENT } from './shaders/screen.ts';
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

export function createWebglPainter(gl: WebGL2RenderingContext): Painter {
  const gpu = new Gpu(gl);
  const pictures = createRenderPasses(gpu);
  const picks = createRenderPasses(gpu);
  let kept: DrawScene | undefined;
  let lastPick: Promise<unknown> = Promise.resolve();

  function* paintInSteps({ scene, camera, viewport, pixelRatio, smooth, onShown }: PaintJob): Steps {
    const whole = composeView(camera, viewport, scene.up, pixelRatio);
    const { width, height } = whole;
    const sizes = sizesFor(whole, pixelRatio);
    const plan = yield* pictures.plan({ scene, whole, view: whole, sizes, pixelRatio, isPicking: false });
    for (const [index, offset] of (smooth ? SMOOTHING_OFFSETS : [[0, 0]]).entries()) {
      const frame = yield* pictures.draw(plan, shifted(whole, offset));
      resizeCanvas(gl.canvas, width, height);
      drawInto(gl, { framebuffer: null, width, height }, smooth ? { blend: 1 / (index + 2) } : {});
      gpu.cover(PRESENT, frame.uniforms, { colours: frame.targets.textures.composed });
      // Each sample shades every pixel, which is enough for one slice.
      gpu.backlog = Infinity;
      if (smooth) yield;
    }
    if (!gl.isContextLost()) onShown();
  }

  /** Lets the GPU catch up after each slice, so that a new drag never waits behind much. */
  async function paint(job: PaintJob): Promise<number> {
    const { slicing } = job;
    const start = performance.now();
    if (slicing) {
      const { signal, ballsPerSlice } = slicing;
      const catchUp = (): unknown => gpu.backlog >= ballsPerSlice && gpu.finish();
      await inTurns(paintInSteps(job), signal, catchUp).catch(nullIfAborted(signal));
    } else complete(paintInSteps(job));
    if (gpu.backlog > 0) await gpu.finish();
    return performance.now() - start;
  }

  async function pick(job: PickJob): Promise<BallPick | null> {
    const { scene, camera, viewport, pixelRatio, region } = job;
    const whole = composeView(camera, viewport, scene.up, pixelRatio);
    const { left, top, width, height } = region;
    const view = { ...shifted(whole, [left, top]), width, height };
    const sizes = sizesFor(whole, pixelRatio);
    const plan = complete(picks.plan({ scene, whole, view, sizes, pixelRatio, isPicking: true }));
    complete(picks.draw(plan, view));
    // Thinning a crowd makes arrays that are in no scene.
    if (kept) gpu.keepOnly(kept);
    const numbers = readNumbers(plan, await gpu.readPixels(width, height));
    const [x, y] = [job.x * pixelRatio - left, job.y * pixelRatio - top];
    return pickBall(numbers, x, y, job.reach * pixelRatio);
  }

  /** A driver that fails is treated as a lost context, which ends with the CPU renderer if it keeps failing. */
  function giveUp(error: unknown): null {
    if (!gl.isContextLost()) console.warn('WebGL failed.', error);
    closeContext(gl);
    return null;
  }

  return {
    costs: { pixelsPerBall: 6, firstAllowance: 2_000_000, targetMilliseconds: 20, limitMilliseconds: 27 },
    longestSide: longestSideOf(gl),
    paint: async (job) => (await paint(job).catch(giveUp)) ?? 0,
    pick(job) {
      // A pick needs its sorted order until its pixels are back, so picks take turns.
      const result = lastPick.then(() => pick(job)).catch(giveUp);
      lastPick = result;
      return result;
    },
    keepOnly(scene) {
      kept = scene;
      gpu.keepOnly(scene);
    },
    dispose: () => closeContext(gl),
  };
}
