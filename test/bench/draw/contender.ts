import type { ViewCamera } from '#shared/projection/camera';
import { median } from '../suite.ts';
import { type BenchScene, cameraAt, VIEWPORT } from './scenes.ts';

/** A renderer in a benchmark's page, with its scene loaded. */
export interface Contender {
  /** Returns, or resolves, only when the picture is complete. */
  draw(camera: ViewCamera): void | Promise<void>;
  /** Read straight after a `draw`. */
  canvas: HTMLCanvasElement;
  dispose(): void;
}

export interface Timing {
  /** The median of a frame. */
  milliseconds: number;
  /** For each cell of a grid, the share of its pixels that balls cover in the first frame. */
  coverage: number[];
}

const CELL = 40;
/** A peer that takes seconds for a frame is not asked for the least number of them. */
const FRAMES = { least: 3, most: 45, milliseconds: 1500, millisecondsForLeast: 4000 };
const WARM_UP = { most: 180, milliseconds: 500 };

function measureCoverage(canvas: HTMLCanvasElement): number[] {
  const { width, height } = VIEWPORT;
  const context = new OffscreenCanvas(width, height).getContext('2d');
  if (!context) throw new Error('This browser has no 2D canvas.');
  context.drawImage(canvas, 0, 0, width, height);
  return coverageOf(new Uint32Array(context.getImageData(0, 0, width, height).data.buffer), 0);
}

export function coverageOf(pixels: Uint32Array, background: number): number[] {
  const { width, height } = VIEWPORT;
  const coverage = new Array((width / CELL) * (height / CELL)).fill(0);
  pixels.forEach((pixel, at) => {
    const cell = Math.floor(at / width / CELL) * (width / CELL) + Math.floor((at % width) / CELL);
    if ((pixel ^ background) & 0xffffff) coverage[cell] += 1 / CELL ** 2;
  });
  return coverage;
}

/** Warms a contender up, times it along the orbit, and disposes of it. */
export async function timeOrbit(contender: Contender, scene: BenchScene, closer = 1): Promise<Timing> {
  const warmUntil = performance.now() + WARM_UP.milliseconds;
  await contender.draw(cameraAt(scene, 0, closer));
  const coverage = measureCoverage(contender.canvas);
  for (let frame = 1; frame < WARM_UP.most && performance.now() < warmUntil; frame++) {
    await contender.draw(cameraAt(scene, -frame, closer));
  }
  const times: number[] = [];
  const first = performance.now();
  const allowed = (): number =>
    times.length < FRAMES.least ? FRAMES.millisecondsForLeast : FRAMES.milliseconds;
  while (times.length < FRAMES.most && performance.now() - first < allowed()) {
    const start = performance.now();
    await contender.draw(cameraAt(scene, times.length + 1, closer));
    times.push(performance.now() - start);
  }
  contender.dispose();
  return { milliseconds: median(times), coverage };
}

/** Throws unless two renderers put balls in the same parts of the picture. */
export function checkSamePicture(label: string, ours: Timing, peer: Timing, least = 0.7): void {
  const total = (pick: (ours: number, peer: number) => number): number =>
    ours.coverage.reduce((sum, share, cell) => sum + pick(share, peer.coverage[cell]), 0);
  const overlap = total(Math.min) / total(Math.max);
  if (!(overlap > least)) throw new Error(`${label}: the pictures overlap by only ${overlap.toFixed(2)}.`);
}
