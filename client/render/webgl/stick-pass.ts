import type { Steps } from '#shared/async/steps';
import { layerMatrix } from '#shared/projection/view';
import { splitIntoRuns } from '#shared/raster/runs';
import { type Frame, placing } from './frame.ts';
import { STICKS } from './shaders/sticks.ts';
import { drawInto } from './targets.ts';

/** Draws sticks and hairlines, which are opaque even in a translucent layer. */
export function* drawSticks({ gpu, targets, scene, view, uniforms }: Frame): Steps {
  const { gl } = gpu;
  for (const layer of scene.layers.filter(({ opacity }) => opacity > 0)) {
    const place = placing(layerMatrix(view, layer.transform, layer.origin), layer.cut);
    for (const { ends, colours, radius } of layer.sticks) {
      for (const { start, count } of splitIntoRuns(colours.length / 2)) {
        drawInto(gl, targets.opaque, { depth: 'write' });
        gpu.use(STICKS, uniforms, place, { stickRadius: radius });
        const attributes = [
          ...[0, 12].map((end) => ({
            buffer: gpu.bufferOf(ends),
            floats: 3,
            stride: 24,
            offset: 24 * start + end,
          })),
          ...[0, 4].map((end) => ({ buffer: gpu.bufferOf(colours), stride: 8, offset: 8 * start + end })),
        ];
        gpu.draw('quads', attributes, count);
        yield;
      }
    }
  }
}
