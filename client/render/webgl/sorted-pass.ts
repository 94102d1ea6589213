import type { Steps } from '#shared/async/steps';
import { createMatrix } from '#shared/projection/matrix';
import { EyeBall, placeBall, RUN_BITS, RUN_LENGTH, type Run } from '#shared/raster/runs';
import { BALL_SHADERS } from './ball-pass.ts';
import { type Frame, placing } from './frame.ts';
import { choosePrimitive } from './spans.ts';
import { drawInto } from './targets.ts';

const BALLS_PER_STEP = 8192;

/** A centre in eye space, a radius, and a colour whose top byte is the opacity. */
const WORDS_PER_BALL = 5;

const floats = new Float32Array(WORDS_PER_BALL * BALLS_PER_STEP);
const words = new Uint32Array(floats.buffer);
const ball = new EyeBall();

const IN_EYE_SPACE = {
  ...placing(createMatrix()),
  radiusScale: 1,
  growth: 1,
  usesTiles: false,
  isBlending: true,
};

/**
 * Paints balls in the given order wherever they are in front of the opaque depth. For picking they are
 * numbered by their rank, counting from `firstNumber`.
 */
export function* paintSorted(
  frame: Frame,
  runs: readonly Run[],
  order: Uint32Array,
  firstNumber: number,
): Steps {
  const { gpu, targets, isPicking } = frame;
  const { gl, passingBuffer: buffer } = gpu;
  const stride = 4 * WORDS_PER_BALL;
  const attributes = [
    { buffer, floats: 3, stride, offset: 0 },
    { buffer, floats: 1, stride, offset: 12 },
    { buffer, stride, offset: 16 },
  ];
  for (let first = 0; first < order.length; first += BALLS_PER_STEP) {
    const numbers = order.subarray(first, first + BALLS_PER_STEP);
    const { radius, front } = gather(frame, runs, numbers);
    const primitive =
      choosePrimitive(radius, front, frame.view, frame.sizes) === 'quads' ? 'quads' : 'points';
    gpu.fill(buffer, floats.subarray(0, WORDS_PER_BALL * numbers.length), gl.STREAM_DRAW);
    if (isPicking) drawInto(gl, targets.opaque, { depth: 'test' });
    else drawInto(gl, targets.sorted, { depth: 'test', blend: 'over' });
    gpu.use(BALL_SHADERS[primitive], frame.uniforms, IN_EYE_SPACE, { firstNumber: firstNumber + first });
    gpu.draw(primitive, attributes, numbers.length);
    yield;
  }
}

/** One draw call reads one buffer, so balls of many batches and layers are copied into it in order. */
function gather(
  { view, sizes }: Frame,
  runs: readonly Run[],
  numbers: Uint32Array,
): { radius: number; front: number } {
  let radius = 0;
  let front = Infinity;
  for (let rank = 0; rank < numbers.length; rank++) {
    const run = runs[numbers[rank] >> RUN_BITS];
    const index = run.start + (numbers[rank] & (RUN_LENGTH - 1));
    placeBall(run, index, view, sizes, ball);
    const at = WORDS_PER_BALL * rank;
    floats[at] = ball.x;
    floats[at + 1] = ball.y;
    floats[at + 2] = ball.z;
    floats[at + 3] = ball.radius;
    words[at + 4] = (run.batch.colours[index] & 0xffffff) | (Math.ceil(255 * run.layer.opacity) << 24);
    radius = Math.max(radius, ball.radius);
    front = Math.min(front, ball.z - ball.radius);
  }
  return { radius, front };
}
