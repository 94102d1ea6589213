import type { Vector } from '#shared/projection/camera';
import { mix } from '#shared/projection/vector';
import { projectPoint, toEyeSpace, type View } from '#shared/projection/view';
import type { Measured } from '#shared/room/geometry';
import { onScreen } from '../common/picture.ts';

/** The part of a line from 0 to 1 along which a value that runs evenly from `start` to `end` is positive. */
function positivePart(start: number, end: number): [from: number, to: number] {
  const crossing = start / (start - end);
  if (start < 0) return end < 0 ? [1, 0] : [crossing, 1];
  return [0, end < 0 ? crossing : 1];
}

type Spot = { x: number; y: number };

/** What shows of the lines through places. Each is cut where it passes the near plane or leaves the picture. */
function visibleLines(view: View, places: readonly Vector[]): [Spot, Spot][] {
  return places.slice(1).flatMap((place, at): [Spot, Spot][] => {
    const ends = [places[at], place];
    const [startDepth, endDepth] = ends.map((end) => toEyeSpace(view, end)[2] - view.nearest);
    const ahead = positivePart(startDepth, endDepth);
    if (ahead[0] > ahead[1]) return [];
    const [start, end] = ahead.map((share) => projectPoint(view, mix(ends[0], ends[1], share)));
    const inside = [
      positivePart(start.x, end.x),
      positivePart(start.y, end.y),
      positivePart(view.width - start.x, view.width - end.x),
      positivePart(view.height - start.y, view.height - end.y),
    ];
    const [from, to] = [
      Math.max(...inside.map(([share]) => share)),
      Math.min(...inside.map(([, share]) => share)),
    ];
    return from <= to ? [[between(start, end, from), between(start, end, to)]] : [];
  });
}

function between(start: Spot, end: Spot, share: number): Spot {
  return { x: start.x + (end.x - start.x) * share, y: start.y + (end.y - start.y) * share };
}

/** As SVG path data. */
export function linePath(view: View, places: readonly Vector[]): string {
  const text = ({ x, y }: Spot): string => `${x.toFixed(1)} ${y.toFixed(1)}`;
  return visibleLines(view, places)
    .map(([start, end]) => `M${text(start)}L${text(end)}`)
    .join('');
}

export function readingPath(view: View, { points, echo = [] }: Measured): string {
  return linePath(view, points) + linePath(view, echo);
}

/** A label stands above its spot, where it would hide a ball within this many pixels. It rises above those. */
const LABEL_REACH = 64;

/** At its anchor or, when that is off the picture, on what still shows of its lines. */
export function labelSpot(view: View, { anchor, points }: Measured): Spot | null {
  const spot = onScreen(view, anchor);
  const lines = visibleLines(view, points);
  if (!spot) return lines.length > 0 ? between(...lines[0], 0.5) : null;
  const hidden = lines.flat().filter(({ x, y }) => Math.hypot(x - spot.x, y - spot.y) < LABEL_REACH);
  return { x: spot.x, y: Math.min(spot.y, ...hidden.map(({ y }) => y)) };
}
