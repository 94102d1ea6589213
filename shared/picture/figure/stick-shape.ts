import { pixelsPerUnit, type View } from '../../projection/view.ts';
import { closenessAt, EMPTY, Patch } from '../../raster/depth/depth-buffer.ts';
import { clipPatch } from '../../raster/depth/visibility.ts';
import type { Drawing } from '../../raster/drawing.ts';
import { FACING_LIGHT, litPixel } from '../../raster/light/lights.ts';
import { RUN_BITS, RUN_LENGTH } from '../../raster/runs.ts';
import { Capsule } from '../../raster/sticks/capsule.ts';
import { element, round } from '../markup.ts';
import type { Paints } from './paints.ts';
import type { Point, SvgShape, Tone } from './shape.ts';

const capsule = new Capsule();
const patch = new Patch();

/** Puts the stick into `capsule`, and returns the colours of its halves. */
function place({ runs, stickRuns }: Drawing, number: number): number[] {
  const { batch, start, matrix } = stickRuns[(number >> RUN_BITS) - runs.length];
  const index = start + (number & (RUN_LENGTH - 1));
  capsule.place(batch, index, matrix);
  return [batch.colours[2 * index], batch.colours[2 * index + 1]];
}

export function stickDepth(drawing: Drawing, number: number): number {
  place(drawing, number);
  return capsule.z + capsule.alongZ / 2;
}

/** The shares of the stick's length between which it lies beyond this z. */
function sharesBeyond(z: number): [from: number, to: number] {
  const crossing = Math.max(0, Math.min(1, (z - capsule.z) / capsule.alongZ || 0));
  if (capsule.alongZ === 0) return [0, 1];
  return capsule.alongZ > 0 ? [crossing, 1] : [0, crossing];
}

function pointAt(view: View, share: number): Point & { radius: number; z: number } {
  const z = Math.max(view.nearest / 2, capsule.z + capsule.alongZ * share);
  const scale = pixelsPerUnit(view, z);
  return {
    x: view.centreX + (capsule.x + capsule.alongX * share) * scale,
    y: view.centreY + (capsule.y + capsule.alongY * share) * scale,
    radius: capsule.radius * scale,
    z,
  };
}

/** Along x, from a start that bulges by so much of its radius (−1 is round) to a round end. */
function tubePath(from: number, startRadius: number, bulge: number, to: number, endRadius: number): string {
  const [x0, r0, x1, r1] = [from, startRadius, to, endRadius].map(round);
  const start = `A${round(Math.abs(bulge) * r0)} ${r0} 0 0 ${bulge < 0 ? 1 : 0} ${x0} ${-r0}`;
  return `M${x0} ${-r0}L${x1} ${-r1}A${r1} ${r1} 0 0 1 ${x1} ${r1}L${x0} ${r0}${start}z`;
}

export function stickShape(drawing: Drawing, number: number, tone: Tone, paints: Paints): SvgShape {
  const { view, buffer } = drawing;
  const [first, second] = place(drawing, number).map((colour) => paints.of(colour, tone));
  const [from, to] = sharesBeyond(view.nearest - capsule.radius);
  const [start, middle, end] = [from, Math.max(from, Math.min(to, 0.5)), to].map((share) =>
    pointAt(view, share),
  );
  const along = ({ x, y }: Point): number => Math.hypot(x - start.x, y - start.y);
  const angle = Math.atan2(end.y - start.y, end.x - start.x);
  const slope = capsule.alongZ / Math.sqrt(capsule.squaredLength) || 0;
  const d = tubePath(0, start.radius, -1, along(end), end.radius);
  const secondHalf = tubePath(along(middle), middle.radius, slope, along(end), end.radius);
  const markup = element(
    'g',
    { transform: `translate(${round(start.x)} ${round(start.y)}) rotate(${round((angle * 180) / Math.PI)})` },
    element('path', { d, fill: first.colour }),
    first.colour === second.colour ? '' : element('path', { d: secondHalf, fill: second.colour }),
    element('path', {
      d,
      fill: paints.stick(angle, slope),
      'fill-opacity': (first.relief + second.relief) / 2,
    }),
  );
  const reach = Math.max(start.radius, end.radius) + 1;
  const [left, right] = [Math.min(start.x, end.x) - reach, Math.max(start.x, end.x) + reach];
  const [top, bottom] = [Math.min(start.y, end.y) - reach, Math.max(start.y, end.y) + reach];
  clipPatch(patch, { left, top, right, bottom }, buffer);
  function closenessOfStick(column: number, row: number): number {
    const z = capsule.hit(view, column, row);
    return z > view.nearest ? closenessAt(view, z) : EMPTY;
  }
  const overshoots = Math.min(start.z, end.z) - capsule.radius < view.nearest;
  return { surface: { patch, closenessAt: closenessOfStick }, markup, overshoots };
}

/** In a close-up, a line may be millions of times as long as the picture. */
function sharesOnPicture(start: Point, end: Point, { width, height }: View): [from: number, to: number] {
  const crossings = (from: number, to: number, side: number): number[] =>
    from === to ? [0, 1] : [-from / (to - from), (side - from) / (to - from)].sort((a, b) => a - b);
  const [across, down] = [crossings(start.x, end.x, width), crossings(start.y, end.y, height)];
  return [Math.max(0, across[0], down[0]), Math.min(1, across[1], down[1])];
}

/** A stick too thin to light, as lines along those stretches of it that show. */
export function hairlineMarkup(drawing: Drawing, id: number, { kept }: Tone, paints: Paints): string {
  const { view, buffer, sizes } = drawing;
  const colours = place(drawing, id >> 1);
  const [from, to] = sharesBeyond(view.nearest);
  const halves = colours.map((colour, half) => {
    const [first, last] = [Math.max(from, half / 2), Math.min(to, (half + 1) / 2)];
    if (first >= last) return '';
    const [start, end] = [pointAt(view, first), pointAt(view, last)];
    const steps = Math.ceil(Math.max(Math.abs(end.x - start.x), Math.abs(end.y - start.y), 1));
    const at = (step: number): number[] => [
      start.x + ((end.x - start.x) * step) / steps,
      start.y + ((end.y - start.y) * step) / steps,
    ];
    let d = '';
    const [enters, leaves] = sharesOnPicture(start, end, view);
    const lastStep = Math.ceil(leaves * steps);
    for (let step = Math.floor(enters * steps), drawing = false; step <= lastStep; step++) {
      const [x, y] = at(step + 0.5);
      const shows = step < lastStep && buffer.idAt(Math.floor(x), Math.floor(y)) === id;
      if (shows !== drawing) d += `${shows ? 'M' : 'L'}${at(step).map(round).join(' ')}`;
      drawing = shows;
    }
    const stroke = paints.of(litPixel(colour, FACING_LIGHT), { kept, z: (start.z + end.z) / 2 }).colour;
    return d && element('path', { d, stroke, 'stroke-width': sizes.lineWidth });
  });
  return halves.join('');
}
