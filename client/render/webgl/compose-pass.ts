import { type Shading, shadingFor } from '#shared/raster/light/shading';
import type { Frame } from './frame.ts';
import { COMPOSE, DARKNESS } from './shaders/screen.ts';
import { createTexture, drawInto } from './targets.ts';

function darken({ gpu, targets, uniforms }: Frame, { period, tapsPerPixel, strength, taps }: Shading): void {
  const { gl } = gpu;
  const sets = period * period;
  const tapTexture = createTexture(gl, gl.RGB32F, tapsPerPixel, sets);
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, tapsPerPixel, sets, gl.RGB, gl.FLOAT, taps);
  drawInto(gl, targets.darkness);
  gpu.cover(DARKNESS, uniforms, {
    depths: targets.textures.depths,
    taps: tapTexture,
    period,
    tapsPerPixel,
    strength,
  });
  gl.deleteTexture(tapTexture);
}

/** Turns the lit colours of the opaque pass into finished pixels. */
export function compose(frame: Frame, pixelRatio: number): void {
  const { gpu, targets, scene, view, uniforms } = frame;
  const { depths, lit, darkness } = targets.textures;
  const shading =
    scene.look.shading === 'plain' ? undefined : shadingFor(scene.look.shading, view, pixelRatio);
  if (shading) darken(frame, shading);
  drawInto(gpu.gl, targets.composed);
  gpu.cover(COMPOSE, uniforms, { depths, colours: lit, darkness, period: shading?.period ?? 0 });
}
