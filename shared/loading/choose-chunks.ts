import { dequal } from 'dequal';
import type { Chunk, FrameSummary } from '../data/dataset.ts';
import { GROWTH } from '../data/levels.ts';
import { boxCentre, boxSize } from '../projection/box.ts';
import { boxOnScreen, overlapOf } from '../projection/box-on-screen.ts';
import type { Box, ObjectTransform, Vector } from '../projection/camera.ts';
import { mapAxes, ZERO } from '../projection/vector.ts';
import { layerMatrix, type View } from '../projection/view.ts';
import { ballsIn, chunksWithin } from './budget.ts';

/** A still with more balls than this follows the camera however much memory there is. */
export const MOST_LOADED_WHOLE = 20_000_000;
/** The even sample that stays loaded wherever the camera looks, so that a quick turn never shows nothing. */
const SURROUNDINGS = 200_000;
/** In pixels. A chunk whose balls lie closer on the picture than this would add nothing to it. */
const LEAST_GAP = 1;
/** Balls reach into the picture from beyond its edge. As a share of its shorter side. */
const MARGIN = 0.03;
/** A chunk of a flight line is a hundred times longer than wide, and may pass close by the eye without showing. */
const MOST_HALVINGS = 10;

/** How a viewer sees one layer. */
export interface LayerSight {
  view: View;
  transform: ObjectTransform;
  /** In the file's coordinates. */
  cut?: Box;
}

/** The chunks of a frame to draw. */
export interface Choice {
  /** The most urgent first. */
  chunks: number[];
  balls: number;
  /**
   * Set where they were chosen for a camera: the gaps between balls while each chunk is missing, and after them the
   * gaps that remain, as shares of the picture's shorter side.
   */
  gaps?: number[];
  /** Equal keys mean the same picture. */
  key: string;
}

/** The densest even sample of at most `limit` balls, or else the first level. */
function chooseEvenly(frame: FrameSummary, limit: number): Choice {
  const length = chunksWithin(frame, limit);
  return {
    chunks: Array.from({ length }, (_, chunk) => chunk),
    balls: ballsIn(frame, length),
    key: String(length),
  };
}

/** Whether the frame is too large to load whole, and says where its chunks are. */
function followsCamera({ count, chunks }: FrameSummary, limit: number): boolean {
  return (
    count > Math.min(limit, MOST_LOADED_WHOLE) && chunks.every(({ level, bounds }) => level === 0 || bounds)
  );
}

/** How far apart a chunk's balls are on the picture, in pixels, where they are nearest. Zero if none can show. */
function createGapMeasure({ view, transform, cut }: LayerSight): (chunk: Chunk) => number {
  const matrix = layerMatrix(view, transform, ZERO);
  const sidesOf = (box: Box): number[] =>
    boxSize(box).map((side, axis) => Math.abs(side * transform.stretch[axis]));
  const margin = MARGIN * Math.min(view.width, view.height);

  /** The pixels for each unit at the nearest that shows of a box. One that reaches far off the picture is halved. */
  function scaleOf(box: Box, halvings: number): number {
    const shown = boxOnScreen(box, matrix, view);
    if (!shown || shown.right < -margin || shown.bottom < -margin) return 0;
    if (shown.left > view.width + margin || shown.top > view.height + margin) return 0;
    const isCompact = shown.right - shown.left + shown.bottom - shown.top < (view.width + view.height) / 2;
    if (isCompact || halvings === 0) return shown.scale;
    const sides = sidesOf(box);
    const longest = sides.indexOf(Math.max(...sides));
    const middle = boxCentre(box)[longest];
    const cutAt = (corner: Vector): Vector => mapAxes((axis) => (axis === longest ? middle : corner[axis]));
    const lower = scaleOf({ min: box.min, max: cutAt(box.max) }, halvings - 1);
    // The other half can be no more than twice as near.
    if (lower > shown.scale / 2) return shown.scale;
    return Math.max(lower, scaleOf({ min: cutAt(box.min), max: box.max }, halvings - 1));
  }

  return ({ bounds, count }) => {
    const shown = bounds && cut ? overlapOf(bounds, cut) : bounds;
    const scale = shown ? scaleOf(shown, MOST_HALVINGS) : 0;
    if (!bounds || scale === 0) return 0;
    const [longest, middle] = sidesOf(bounds).sort((a, b) => b - a);
    // Balls that all lie on a line, or in one place, still show once the camera is close.
    return Math.max(Math.sqrt((longest * middle) / count), longest / count || 1 / view.zoom) * scale;
  };
}

/** How many times wider than usual the gaps are that a chunk fills. An import under way still lacks some levels. */
function createLeapMeasure({ chunks }: FrameSummary): (chunk: Chunk) => number {
  const finest: number[] = [];
  for (const { level, stride } of chunks) finest[level] = Math.min(finest[level] ?? Infinity, stride);
  return ({ level, stride }) => Math.sqrt(Math.max(1, (finest[level - 1] ?? 0) / (GROWTH * stride)));
}

/** The chunks in sight whose balls are furthest apart on the picture, up to `limit` balls, after a small even sample. */
function chooseInSight(frame: FrameSummary, limit: number, sight?: LayerSight): Choice {
  const even = chooseEvenly(frame, Math.min(SURROUNDINGS, limit / 8));
  const surroundings = even.chunks.length;
  if (!sight) return frame.count > MOST_LOADED_WHOLE ? even : chooseEvenly(frame, limit);
  const [gapOf, leapOf] = [createGapMeasure(sight), createLeapMeasure(frame)];
  const candidates = frame.chunks
    .map((chunk, index) => ({ index, gap: index < surroundings ? 0 : gapOf(chunk) * leapOf(chunk) }))
    .filter(({ gap }) => gap >= LEAST_GAP)
    .sort((a, b) => b.gap - a.gap);
  let { chunks, balls } = even;
  for (const { index } of candidates) {
    if (balls + frame.chunks[index].count > limit) break;
    balls += frame.chunks[index].count;
    chunks.push(index);
  }
  const side = Math.min(sight.view.width, sight.view.height);
  // In steps, so that a camera that moves a little leaves the picture's arrays and sizes alone.
  const gapAt = (place: number): number =>
    place < surroundings
      ? 1
      : Math.SQRT2 ** Math.round(2 * Math.log2(candidates[place - surroundings]?.gap ?? LEAST_GAP)) / side;
  const gaps = Array.from({ length: chunks.length + 1 }, (_, place) => gapAt(place));
  return { chunks, balls, gaps, key: `${chunks.toSorted((a, b) => a - b)}/${gaps.at(-1)}` };
}

/** Chooses the chunks of one layer's frames. It is asked often, and remembers its last answer. */
export class Chooser {
  #last: { frame: FrameSummary; limit: number; sight?: LayerSight; choice: Choice } | undefined;

  /** Without a way to get the `sight`, the choice is an even sample. */
  choose(frame: FrameSummary, limit: number, getSight?: () => LayerSight | undefined): Choice {
    if (!getSight || !followsCamera(frame, limit)) return chooseEvenly(frame, limit);
    const [last, sight] = [this.#last, getSight()];
    if (last?.frame === frame && last.limit === limit && dequal(last.sight, sight)) return last.choice;
    this.#last = { frame, limit, sight, choice: chooseInSight(frame, limit, sight) };
    return this.#last.choice;
  }
}
