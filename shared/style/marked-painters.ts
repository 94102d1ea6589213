import { arrayLike } from '../data/columns.ts';
import type { Column } from '../data/frame.ts';
import { type Marks, maskOf } from './ball-marks.ts';
import { HUE_BITS, mixColours } from './colour.ts';
import type { Painter } from './painters.ts';

/** In 256ths. A little of the ball's own colour stays, so that structure still shows within a selection. */
const HIGHLIGHT_WEIGHT = 224;
/** In 256ths. Enough that no colour of the data can be taken for a selection's. */
const DIM_WEIGHT = 196;
const HIGHLIGHT_GROWTH = 0.5;

/** Without a branch, which marks through the middle of the data would mispredict half the time. */
function copyMarked(from: Int32Array, mask: Uint8Array, to: Int32Array): void {
  for (let ball = 0; ball < to.length; ball++) to[ball] ^= (to[ball] ^ from[ball]) & -mask[ball];
}

const bitsOf = ({ buffer }: Uint32Array | Float32Array): Int32Array => new Int32Array(buffer);

/** Paints only the marked balls, over what is there. */
export function paintWithin<Out extends Uint32Array | Float32Array>(
  painter: Painter<Out>,
  marks: Marks | undefined,
): Painter<Out> {
  if (!marks) return painter;
  return {
    key: `within:${painter.key}`,
    fields: [marks, ...painter.fields],
    paint([marked, ...columns], out) {
      const mask = maskOf(marked);
      if (!mask.includes(1)) return;
      const own = arrayLike(out, out.length);
      painter.paint(columns, own);
      copyMarked(bitsOf(own), mask, bitsOf(out));
    },
  };
}

function hideUnmarked([marked]: Column[], colours: Uint32Array): void {
  const [mask, bits] = [maskOf(marked), bitsOf(colours)];
  for (let ball = 0; ball < bits.length; ball++) bits[ball] &= HUE_BITS | -mask[ball];
}

export function showOnly(marks: Marks): Painter {
  return {
    key: 'show',
    fields: [marks],
    paint: hideUnmarked,
    clears: ([marked]) => !maskOf(marked).includes(1),
  };
}

/** For each ball, the last of the masks that has it, counted from 1. */
function holdersOf(masks: Uint8Array[]): Uint8Array | Uint16Array {
  if (masks.length === 1) return masks[0];
  const holders = new Uint16Array(masks[0].length);
  for (const [place, mask] of masks.entries())
    for (let ball = 0; ball < mask.length; ball++)
      holders[ball] ^= (holders[ball] ^ (place + 1)) & -mask[ball];
  return holders;
}

function tint(
  colours: Int32Array,
  holders: Uint8Array | Uint16Array,
  tints: Int32Array,
  weights: Int32Array,
): void {
  for (let ball = 0; ball < colours.length; ball++)
    colours[ball] = mixColours(colours[ball], tints[holders[ball]], weights[holders[ball]]);
}

/** Selected balls take the colour of the last selection that has them, and the rest fade towards `dimmed`. */
export function highlight(selections: readonly { marks: Marks; colour: number }[], dimmed: number): Painter {
  const tints = Int32Array.from([dimmed, ...selections.map(({ colour }) => colour)]);
  const weights = Int32Array.from(tints, (_, place) => (place === 0 ? DIM_WEIGHT : HIGHLIGHT_WEIGHT));
  return {
    key: `highlight:${tints}`,
    fields: selections.map(({ marks }) => marks),
    paint(marked, colours) {
      tint(bitsOf(colours), holdersOf(marked.map(maskOf)), tints, weights);
    },
  };
}

/** A larger ball also reaches nearer to the eye, so that in a flat plot it shows over those that overlap it. */
export function enlarge(marks: Marks): Painter<Float32Array> {
  return {
    key: 'enlarge',
    fields: [marks],
    paint([marked], radii) {
      const mask = maskOf(marked);
      for (let ball = 0; ball < radii.length; ball++) radii[ball] *= 1 + HIGHLIGHT_GROWTH * mask[ball];
    },
  };
}
