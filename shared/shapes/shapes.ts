import type { ChunkedFrame } from '../data/dataset.ts';
import type { Description } from '../data/description.ts';
import { SHAPE_NAMES, type ShapeName } from '../style/style.ts';
import { ballAndStick } from './ball-and-stick.ts';
import { balls } from './balls.ts';
import { cartoon } from './cartoon.ts';
import { contacts } from './contacts.ts';
import type { Shape } from './shape.ts';
import { sticks } from './sticks.ts';
import { trace } from './trace.ts';

/** A new shape is one more file here, a line in this table and a name in `SHAPE_NAMES`. */
export const SHAPES: Record<ShapeName, Shape> = {
  balls,
  sticks,
  'ball-and-stick': ballAndStick,
  trace,
  cartoon,
  contacts,
};

/** The shapes that a frame can be drawn in. */
export function shapesFor(frame: ChunkedFrame, description: Description): ShapeName[] {
  return SHAPE_NAMES.filter((name) => SHAPES[name].suits(frame, description));
}

export function drawsBonds(shape: ShapeName): boolean {
  return shape === 'sticks' || shape === 'ball-and-stick';
}
