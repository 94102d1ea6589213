import type { Vector } from '../projection/camera.ts';
import { add, cross, length, mix, normalise, scale, subtract } from '../projection/vector.ts';
import { bondColours, type StickLinks } from './shape.ts';

/** A stick along part of the line between two members, or beside it. */
export interface Stroke {
  from: number;
  to: number;
  /** The shares of the line at which it starts and ends. */
  span: readonly [number, number];
  /** In ångströms, towards the member `beside`. */
  offset?: number;
  beside?: number;
}

/** The spans of so many dashes and of the equal gaps between them, from one share of a line to another. */
export function dashes(count: number, start: number, end: number): Stroke['span'][] {
  const step = (end - start) / (2 * count - 1);
  return Array.from({ length: count }, (_, dash) => [start + 2 * dash * step, start + (2 * dash + 1) * step]);
}

function strokeEnds(strokes: readonly Stroke[], positions: Float32Array): Float32Array {
  const placeOf = (ball: number): Vector => [
    positions[3 * ball],
    positions[3 * ball + 1],
    positions[3 * ball + 2],
  ];
  const ends = new Float32Array(6 * strokes.length);
  for (const [at, { from, to, span, offset = 0, beside = from }] of strokes.entries()) {
    const [start, end] = [placeOf(from), placeOf(to)];
    const line = normalise(subtract(end, start));
    // In a straight molecule, any side will do.
    const [normal = line] = [subtract(placeOf(beside), start), [0, 1, 0] as const, [1, 0, 0] as const]
      .map((towards) => cross(line, towards))
      .filter((product) => length(product) > 0.2);
    const shift = scale(cross(normalise(normal), line), offset);
    ends.set(
      span.flatMap((share) => add(mix(start, end, share), shift)),
      6 * at,
    );
  }
  return ends;
}

export function linkStrokes(strokes: readonly Stroke[], thickness?: number): StickLinks {
  const pairs = Uint32Array.from(strokes.flatMap(({ from, to }) => [from, to]));
  return {
    thickness,
    ends: (positions) => strokeEnds(strokes, positions),
    colours: (balls) => bondColours(pairs, balls),
  };
}
