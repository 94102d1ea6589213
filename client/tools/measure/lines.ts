import type { Vector } from '#shared/projection/camera';
import { mix } from '#shared/projection/vector';
import { projectPoint, toEyeSpace, type View } from '#shared/projection/view';

/** The part of a line from 0 to 1 along which a value that runs evenly from `start` to `end` is positive. */
function positivePart(start: number, end: number): [from: number, to: number] {
  const crossing = start / (start - end);
  if (start < 0) return end < 0 ? [1, 0] : [crossing, 1];
  return [0, end < 0 ? crossing : 1];
}

/** SVG path data for lines through places. Each is cut where it passes the near plane or leaves the picture. */
export function linePath(view: View, places: readonly Vector[]): string {
  let path = '';
  for (let at = 1; at < places.length; at++) {
    const ends = [places[at - 1], places[at]];
    const [startDepth, endDepth] = ends.map((end) => toEyeSpace(view, end)[2] - view.nearest);
    const ahead = positivePart(startDepth, endDepth);
    if (ahead[0] > ahead[1]) continue;
    const [start, end] = ahead.map((share) => projectPoint(view, mix(ends[0], ends[1], share)));
    // Browsers work out every dash of a line, also along the million pixels that lie off the picture.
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
    const spot = (share: number): string =>
      `${(start.x + (end.x - start.x) * share).toFixed(1)} ${(start.y + (end.y - start.y) * share).toFixed(1)}`;
    if (from <= to) path += `M${spot(from)}L${spot(to)}`;
  }
  return path;
}
