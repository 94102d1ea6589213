import { complete, type Steps } from '../async/steps.ts';
import type { ViewCamera, Viewport } from '../projection/camera.ts';
import { composeView, type View } from '../projection/view.ts';
import { OpaquePass } from './balls/opaque-pass.ts';
import { createBallSorter } from './balls/sorted-order.ts';
import { paintSorted } from './balls/sorted-pass.ts';
import { DepthBuffer, type Region } from './depth/depth-buffer.ts';
import type { DrawScene } from './drawable.ts';
import type { Drawing } from './drawing.ts';
import { averageSamples, unpremultiply } from './finish.ts';
import { Darkness, shadingReach } from './light/darkness.ts';
import { type Canvas, createLightTable, Haze } from './light/lights.ts';
import { Shader } from './light/shade.ts';
import { type Shading, shadingFor } from './light/shading.ts';
import { paintSheets } from './meshes/mesh-pass.ts';
import { type BallPick, pickBall } from './pick.ts';
import { sizesFor } from './sizing.ts';
import { drawSolids, type SolidOptions } from './solids.ts';

export type { BallPick, Region };

export interface DrawOptions extends SolidOptions {
  /** Pixels of the picture for each unit of the viewport (default 1). */
  pixelRatio?: number;
  /** Smooths edges by taking four samples a pixel. */
  smooth?: boolean;
  /** Draws only this part of the picture. Parts join with no seam. */
  region?: Region;
  /** Takes the pixels, if it is large enough. */
  into?: ArrayBuffer;
}

export interface Picture {
  width: number;
  height: number;
  /** RGBA, row by row, as in `ImageData`. */
  pixels: Uint8ClampedArray<ArrayBuffer>;
  /** How many balls it stands for, shown or not. */
  drawn: number;
}

/** The CPU renderer. It owns its buffers and reuses them, so it works on one picture at a time. */
export interface Rasteriser {
  draw(scene: DrawScene, camera: ViewCamera, viewport: Viewport, options?: DrawOptions): Picture;
  /** The same, pausing after every few milliseconds of work. A picture may be dropped at any pause. */
  drawInSteps(...request: Parameters<Rasteriser['draw']>): Steps<Picture>;
  /**
   * The ball at a point of the last picture, or else the nearest within `reach`, in units of its viewport.
   * Null also while a picture is unfinished.
   */
  pick(x: number, y: number, reach?: number): BallPick | null;
}

const PIXELS_PER_STEP = 1 << 16;

function* eachRow({ top, width, height }: Region, work: (row: number) => void): Steps {
  const rowsPerStep = Math.ceil(PIXELS_PER_STEP / width);
  for (let row = top; row < top + height; row++) {
    work(row);
    if ((row + 1) % rowsPerStep === 0) yield;
  }
}

/** The samples behind a region, and those around it that its shading looks at. */
function sampledRegion(region: Region, samples: number, margin: number, view: View): Region {
  const left = Math.max(0, region.left * samples - margin);
  const top = Math.max(0, region.top * samples - margin);
  const right = Math.min(view.width, (region.left + region.width) * samples + margin);
  const bottom = Math.min(view.height, (region.top + region.height) * samples + margin);
  return { left, top, width: right - left, height: bottom - top };
}

export function createRasteriser(): Rasteriser {
  const buffer = new DepthBuffer();
  const opaquePass = new OpaquePass();
  const sorter = createBallSorter();
  const lights = createLightTable();
  const haze = new Haze();
  const shader = new Shader();
  const darkness = new Darkness();
  let spareSamples = new Int32Array(0);
  let finished: { drawing: Drawing; ratio: number } | undefined;

  /** Colours the rows of `shown`. Those of the buffer around it are only looked at. */
  function* shade(
    drawing: Drawing,
    canvas: Canvas,
    shown: Region,
    shading: Shading | undefined,
    depthCue: number,
  ): Steps {
    shader.clear(drawing);
    darkness.clear(drawing, shading);
    if (shading) {
      const measured = sampledRegion(shown, 1, shading.period, drawing.view);
      yield* eachRow(measured, (row) => darkness.measureRow(drawing, shading, row));
    }
    yield* eachRow(shown, (row) => {
      const start = (row - buffer.top) * buffer.width;
      canvas.pixels.fill(haze.background, start, start + buffer.width);
      shader.lightRow(drawing, canvas, row);
      if (shading || depthCue > 0) darkness.veilRow(drawing, canvas.pixels, haze, row);
    });
  }

  function* drawInSteps(
    scene: DrawScene,
    camera: ViewCamera,
    viewport: Viewport,
    options: DrawOptions = {},
  ): Steps<Picture> {
    finished = undefined;
    const { pixelRatio = 1, into } = options;
    const samples = options.smooth ? 2 : 1;
    const ratio = pixelRatio * samples;
    const whole = composeView(camera, viewport, scene.up, pixelRatio);
    const view = composeView(camera, viewport, scene.up, ratio);
    view.width = whole.width * samples;
    view.height = whole.height * samples;
    const region = options.region ?? { left: 0, top: 0, width: whole.width, height: whole.height };
    const { width, height } = region;
    const shading = scene.look.shading === 'plain' ? undefined : shadingFor(scene.look.shading, view, ratio);
    const sampled = sampledRegion(region, samples, shading ? shadingReach(shading) : 0, view);
    const sizes = sizesFor(view, ratio);

    buffer.clear(sampled);
    const drawing = yield* drawSolids(scene, { view, sizes, buffer }, opaquePass, options);
    const { runs } = drawing;

    const bytes = into && into.byteLength >= 4 * width * height ? into : new ArrayBuffer(4 * width * height);
    const output = new Int32Array(bytes, 0, width * height);
    const direct = sampled.width * sampled.height === output.length;
    if (!direct && spareSamples.length < buffer.ids.length) spareSamples = new Int32Array(buffer.ids.length);
    const canvas = { pixels: direct ? output : spareSamples, lights, haze };
    haze.prepare(scene, view);
    yield* shade(drawing, canvas, sampledRegion(region, samples, 0, view), shading, scene.look.depthCue);
    yield* paintSheets(drawing, canvas);
    const order = yield* sorter.sortInSteps(runs, view, sizes);
    yield* paintSorted(drawing, canvas, order, !options.bruteForce);

    for (let row = 0; row < height && !direct; row++) {
      const from = buffer.origin + ((region.top + row) * buffer.width + region.left) * samples;
      if (samples === 1) output.set(spareSamples.subarray(from, from + width), row * width);
      else averageSamples(spareSamples, from, buffer.width, output.subarray(row * width, (row + 1) * width));
    }
    const pixels = new Uint8ClampedArray(bytes, 0, 4 * width * height);
    if (!scene.look.background) unpremultiply(pixels);
    finished = { drawing, ratio };
    return { width, height, pixels, drawn: runs.reduce((sum, run) => sum + run.count, 0) };
  }

  return {
    drawInSteps,
    draw: (...request) => complete(drawInSteps(...request)),
    pick(x, y, reach = 0) {
      if (!finished) return null;
      const { drawing, ratio } = finished;
      return pickBall(
        { ...drawing, numberAt: (column, row) => buffer.idAt(column, row) >> 1 },
        x * ratio,
        y * ratio,
        reach * ratio,
      );
    },
  };
}
