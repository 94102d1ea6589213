import type { Steps } from '#shared/async/steps';
import { RUN_BITS, type Run } from '#shared/raster/runs';
import { type Frame, placing } from './frame.ts';
import { DISCS, POINTS, QUADS } from './shaders/balls.ts';
import { FARTHEST_IN_TILE } from './shaders/screen.ts';
import { dealIntoWaves, type Span } from './spans.ts';
import { drawInto } from './targets.ts';

export const BALL_SHADERS = { discs: DISCS, points: POINTS, quads: QUADS };

const BALLS_PER_STEP = 1 << 17;

/** Draws the opaque balls, lit but not yet shaded or faded. */
export function* drawOpaqueBalls(frame: Frame, runs: readonly Run[], spans: readonly Span[]): Steps {
  const { gpu, targets, uniforms } = frame;
  for (const [waveNumber, wave] of dealIntoWaves(spans, frame.view).entries()) {
    if (waveNumber > 0) {
      drawInto(gpu.gl, targets.tiles, { depth: 'replace' });
      gpu.cover(FARTHEST_IN_TILE, uniforms, { depths: targets.textures.depths });
    }
    for (const primitive of ['discs', 'points', 'quads'] as const) {
      const waiting = wave.filter((span) => span.primitive === primitive).reverse();
      while (waiting.length > 0) {
        drawInto(gpu.gl, targets.opaque, { depth: 'write' });
        gpu.use(BALL_SHADERS[primitive], uniforms, { usesTiles: waveNumber > 0, isBlending: false });
        drawSome(frame, runs, waiting);
        yield;
      }
    }
  }
}

/** Takes a step's worth of spans off the end of a list. */
function drawSome({ gpu, sizes }: Frame, runs: readonly Run[], waiting: Span[]): void {
  let drawn = 0;
  let placed: Run['layer'] | undefined;
  while (drawn < BALLS_PER_STEP) {
    const span = waiting.pop();
    if (!span) break;
    const { layer, batch, start, matrix, growth, grownShare } = runs[span.runNumber];
    if (layer !== placed)
      gpu.set({
        ...placing(matrix, layer.cut),
        radiusScale: layer.radiusScale,
        grownRadius: sizes.grownRadius * grownShare,
      });
    placed = layer;
    gpu.set({ growth, firstNumber: span.runNumber * 2 ** RUN_BITS + span.place });
    const first = start + span.place;
    const { positions, radii, colours } = batch;
    const attributes = [
      { buffer: gpu.bufferOf(positions), floats: 3, stride: 12, offset: 12 * first },
      typeof radii === 'number'
        ? radii
        : { buffer: gpu.bufferOf(radii), floats: 1, stride: 4, offset: 4 * first },
      { buffer: gpu.bufferOf(colours), stride: 4, offset: 4 * first },
    ];
    gpu.draw(span.primitive === 'quads' ? 'quads' : 'points', attributes, span.count);
    drawn += span.count;
  }
}
