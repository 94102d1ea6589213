import { pixelsPerUnit, type View } from '#shared/projection/view';
import type { Cut, DrawScene } from '#shared/raster/drawable';
import { depthCueSpan } from '#shared/raster/light/lighting';
import type { Sizes } from '#shared/raster/sizing';
import type { Gpu, Uniforms } from './gpu.ts';
import type { Targets } from './targets.ts';

/** What every pass of one picture works on. */
export interface Frame {
  gpu: Gpu;
  targets: Targets;
  scene: DrawScene;
  view: View;
  sizes: Sizes;
  /** Balls are drawn in the colours of their numbers. */
  isPicking: boolean;
  uniforms: Uniforms;
}

export function createFrame(parts: Omit<Frame, 'uniforms'>): Frame {
  const { scene, view, sizes, isPicking, targets } = parts;
  const { start, end } = depthCueSpan(view, scene.bounds);
  const { background, depthCue } = scene.look;
  const uniforms = {
    ...sizes,
    pictureSize: [view.width, view.height],
    pictureCentre: [view.centreX, view.centreY],
    focalPixels: pixelsPerUnit(view, 1),
    perspective: Number(!view.orthographic),
    nearest: view.nearest,
    // Depth is finest within this distance of the near cut.
    depthScale: Math.max(view.focalLength, end - view.nearest),
    background: background ? [...background.map((channel) => channel / 255), 1] : [0, 0, 0, 0],
    depthCue: [start, depthCue / (end - start), depthCue],
    isPicking,
    tiles: targets.textures.tiles,
  };
  return { ...parts, uniforms };
}

const FAR = 3e38;

/** Places what is drawn next: a matrix to eye space, and the box outside which nothing shows. */
export function placing(matrix: ArrayLike<number>, cut?: Cut): Uniforms {
  return {
    toEye: Float32Array.from(matrix),
    cutTurn: cut?.turn?.filter((_, at) => at % 4 < 3) ?? [1, 0, 0, 0, 1, 0, 0, 0, 1],
    cutMin: cut?.min ?? [-FAR, -FAR, -FAR],
    cutMax: cut?.max ?? [FAR, FAR, FAR],
  };
}
