import { pixelsPerUnit, type View } from '../../projection/view.ts';
import { Sphere } from '../../raster/balls/sphere.ts';
import { EMPTY } from '../../raster/depth/depth-buffer.ts';
import type { Drawing } from '../../raster/drawing.ts';
import { CUT_LIGHT, FACING_LIGHT, litPixel, packLight } from '../../raster/light/lights.ts';
import { EyeBall, placeBall, RUN_BITS, RUN_LENGTH } from '../../raster/runs.ts';
import { isFlat, relief } from '../../raster/sizing.ts';
import { element, round } from '../markup.ts';
import type { Paints } from './paints.ts';
import type { SvgShape, Tone } from './shape.ts';

/** An outline that is longer than it is wide by fewer samples is drawn as a circle. */
const ROUND_ENOUGH = 0.6;
const MOSAIC_SQUARES = 48;

const ball = new EyeBall();
const sphere = new Sphere();

/** Puts the ball into `ball`, and returns its colour. */
function place({ runs, view, sizes }: Drawing, number: number): number {
  const run = runs[number >> RUN_BITS];
  const index = run.start + (number & (RUN_LENGTH - 1));
  placeBall(run, index, view, sizes, ball);
  return run.batch.colours[index];
}

function isDisc({ view, sizes }: Drawing): boolean {
  return isFlat(
    ball.z - ball.radius,
    ball.radius * pixelsPerUnit(view, ball.z),
    view.nearest,
    sizes.flatRadius,
  );
}

export function ballDepth(drawing: Drawing, number: number): number {
  place(drawing, number);
  return isDisc(drawing) ? ball.z - ball.radius : ball.z;
}

/** The attributes of a circle about the ball's x and y, at a depth. */
function circleAt(view: View, z: number, radius: number): Record<string, number> {
  const scale = pixelsPerUnit(view, z);
  return { cx: view.centreX + ball.x * scale, cy: view.centreY + ball.y * scale, r: radius * scale };
}

/** Off the axis, perspective stretches the outline outwards. The stretch has no turn, so the light stays in place. */
function outline(view: View): Record<string, number | string> {
  const { x, y, z, radius } = ball;
  if (view.orthographic) return circleAt(view, z, radius);
  const ahead = z * z - radius * radius;
  const r = radius * pixelsPerUnit(view, Math.sqrt(ahead));
  const stretch = Math.sqrt(1 + (x * x + y * y) / ahead) - 1;
  const { cx, cy } = circleAt(view, ahead / z, radius);
  if (r * stretch < ROUND_ENOUGH) return { cx, cy, r };
  const share = stretch / (x * x + y * y);
  const [across, both, down] = [x * x, x * y, y * y].map((term) => Number((share * term).toFixed(4)));
  const back = [-across * cx - both * cy, -both * cx - down * cy].map(round);
  const matrix = [(1 + across).toFixed(4), both, both, (1 + down).toFixed(4), ...back];
  return { cx, cy, r, transform: `matrix(${matrix.join(' ')})` };
}

/** Where a small translucent ball shows is judged as if it were this sphere too. */
export function ballSurface(drawing: Drawing, number: number): Sphere {
  const { view, sizes } = drawing;
  place(drawing, number);
  if (isDisc(drawing)) ball.radius = Math.max(ball.radius, sizes.leastRadius / pixelsPerUnit(view, ball.z));
  sphere.cover(ball, drawing);
  sphere.trace(ball, view);
  return sphere;
}

/** Beside the eye, a ball's outline does not close and no gradient fits it. So it is made of lit squares. */
function mosaic(view: View, fillOf: (light: number) => string): string {
  const { left, top, right, bottom } = sphere.patch;
  const side = Math.ceil(Math.max(right - left, bottom - top) / MOSAIC_SQUARES);
  let markup = '';
  for (let y = top; y < bottom; y += side) {
    for (let x = left; x < right; x += side) {
      const corners = [0, 1, 2, 3].map((corner) => [x + side * (corner & 1), y + side * (corner >> 1)]);
      const [column, row] =
        corners.find(([across, down]) => sphere.closenessAt(across, down) !== EMPTY) ?? [];
      if (column === undefined) continue;
      const closeness = sphere.closenessAt(column, row);
      const normalX = ((column - view.centreX) / closeness - ball.x) / ball.radius;
      const normalY = ((row - view.centreY) / closeness - ball.y) / ball.radius;
      const fill = fillOf(closeness < sphere.cut ? packLight(normalX, normalY, 1) : CUT_LIGHT);
      markup += element('rect', { x, y, width: side + 1, height: side + 1, fill });
    }
  }
  return markup;
}

export function ballShape(drawing: Drawing, number: number, tone: Tone, paints: Paints): SvgShape {
  const { view, sizes } = drawing;
  const colour = place(drawing, number);
  const { z, radius } = ball;
  const flat = (light: number): string => paints.of(litPixel(colour, light), tone).colour;
  if (isDisc(drawing)) {
    const { cx, cy, r } = circleAt(view, z, radius);
    return {
      markup: element('circle', { cx, cy, r: Math.max(r, sizes.leastRadius), fill: flat(FACING_LIGHT) }),
    };
  }
  const surface = ballSurface(drawing, number);
  const beyondCut = z - view.nearest;
  if (!view.orthographic && z < 1.05 * radius) {
    return { surface, markup: mosaic(view, flat), overshoots: true };
  }
  let markup: string;
  if (relief(radius * pixelsPerUnit(view, z), sizes) < 0.5) {
    markup = element('circle', { ...outline(view), fill: flat(FACING_LIGHT) });
  } else {
    const paint = paints.of(colour, tone);
    const shape = outline(view);
    markup =
      element('circle', { ...shape, fill: paint.colour }) +
      element('circle', { ...shape, fill: paints.ball(), 'fill-opacity': paint.relief });
  }
  if (Math.abs(beyondCut) >= radius) return { surface, markup };
  const faceRadius = Math.sqrt(radius ** 2 - beyondCut ** 2);
  const face = element('circle', { ...circleAt(view, view.nearest, faceRadius), fill: flat(CUT_LIGHT) });
  // The rim that the eye sees lies about a plane through the centre, tilted the more the ball is off the axis.
  const rimReach = view.orthographic ? 0 : (radius * (Math.hypot(ball.x, ball.y) + radius)) / Math.abs(z);
  if (beyondCut < -rimReach) return { surface, markup: face };
  return { surface, markup: markup + face, overshoots: beyondCut < rimReach };
}
