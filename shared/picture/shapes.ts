import type { Vector } from '../projection/camera.ts';
import { createDepthSorter } from '../projection/depth-sort.ts';
import { applyMatrix } from '../projection/matrix.ts';
import { distance, mix } from '../projection/vector.ts';
import { layerMatrix, pixelsPerUnit, type View } from '../projection/view.ts';
import type { DrawLayer, DrawScene } from '../raster/drawable.ts';
import { EyeBall, isWithin, listRuns, placeBall, RUN_BITS, RUN_LENGTH } from '../raster/runs.ts';
import type { Sizes } from '../raster/sizing.ts';
import { createBallSorter } from '../raster/sorted-order.ts';

/** A flat stand-in for a ball, or for half a stick, in pixels. */
export interface Shape {
  x: number;
  y: number;
  /** In eye space. */
  z: number;
  radius: number;
  colour: number;
  opacity: number;
  /** A stick's other end. */
  to?: { x: number; y: number };
}

/** Hairlines are cut into this many pieces, so that each sorts well among the balls. */
const HAIRLINE_PIECES = 16;
/** A bond starts this many of its radii from its atom's middle, which is about where it leaves the ball. */
const STICK_INSET = 1.5;

/**
 * Whether a disc adds anything to a picture that is being filled from near to far. It is judged at the
 * middles of pixels, which bounds a figure's size by its area and not by its count of balls.
 */
function createCoverage({ width, height }: View): (shape: Shape) => boolean {
  const clearness = new Float32Array(width * height).fill(1);
  return ({ x, y, radius, opacity }) => {
    let shows = false;
    for (
      let row = Math.max(0, Math.ceil(y - radius - 0.5));
      row < Math.min(height, y + radius - 0.5);
      row++
    ) {
      const reach = Math.sqrt(Math.max(0, radius ** 2 - (row + 0.5 - y) ** 2));
      for (
        let column = Math.max(0, Math.ceil(x - reach - 0.5));
        column < Math.min(width, x + reach - 0.5);
        column++
      ) {
        shows ||= clearness[row * width + column] > 1 / 255;
        clearness[row * width + column] *= 1 - opacity;
      }
    }
    return shows;
  };
}

function onPicture(view: View, [x, y, z]: Vector): { x: number; y: number } {
  const scale = pixelsPerUnit(view, z);
  return { x: view.centreX + x * scale, y: view.centreY + y * scale };
}

function ballShapes(scene: DrawScene, view: View, sizes: Sizes): Shape[] {
  const runs = listRuns(scene, view).map((run) => ({ ...run, sorted: true }));
  const order = createBallSorter().sort(runs, view, sizes);
  const shows = createCoverage(view);
  const ball = new EyeBall();
  const shapes: Shape[] = [];
  for (let rank = order.length - 1; rank >= 0; rank--) {
    const run = runs[order[rank] >>> RUN_BITS];
    const index = run.start + (order[rank] % RUN_LENGTH);
    placeBall(run, index, view, sizes, ball);
    if (!view.orthographic && ball.z <= ball.radius) continue;
    const scale = pixelsPerUnit(view, ball.z);
    const shape = {
      x: view.centreX + ball.x * scale,
      y: view.centreY + ball.y * scale,
      z: ball.z,
      radius: Math.max(sizes.leastRadius, ball.radius * scale),
      colour: run.batch.colours[index],
      opacity: run.layer.opacity,
    };
    if (shows(shape)) shapes.push(shape);
  }
  return shapes.reverse();
}

function stickShapes(layer: DrawLayer, view: View, sizes: Sizes): Shape[] {
  const matrix = layerMatrix(view, layer.transform, layer.origin);
  const shapes: Shape[] = [];
  for (const { ends, colours, radius } of layer.sticks) {
    const endAt = (end: number): Vector =>
      applyMatrix(matrix, [ends[3 * end], ends[3 * end + 1], ends[3 * end + 2]]);
    const pieces = radius === 0 ? HAIRLINE_PIECES : 2;
    for (let end = 0; end < colours.length; end += 2) {
      if (layer.cut && !(isWithin(layer.cut, ends, 3 * end) && isWithin(layer.cut, ends, 3 * end + 3)))
        continue;
      const [first, last] = [endAt(end), endAt(end + 1)];
      const inset = Math.min(0.2, (STICK_INSET * radius) / distance(first, last) || 0);
      for (let piece = 0; piece < pieces; piece++) {
        const colour = colours[piece < pieces / 2 ? end : end + 1];
        const from = mix(first, last, Math.max(inset, piece / pieces));
        const to = mix(first, last, Math.min(1 - inset, (piece + 1) / pieces));
        if (colour >>> 24 === 0 || Math.min(from[2], to[2]) <= view.nearest) continue;
        const z = (from[2] + to[2]) / 2;
        const width = Math.max(sizes.lineWidth / 2, radius * pixelsPerUnit(view, z));
        shapes.push({
          ...onPicture(view, from),
          to: onPicture(view, to),
          z,
          radius: width,
          colour,
          opacity: 1,
        });
      }
    }
  }
  return shapes;
}

/** The balls that show and the sticks, far to near. The balls keep the shared sort's order. */
export function sortedShapes(scene: DrawScene, view: View, sizes: Sizes): Shape[] {
  const shapes = [
    ballShapes(scene, view, sizes),
    ...scene.layers.map((layer) => stickShapes(layer, view, sizes)),
  ].flat();
  const depths = Float32Array.from(shapes, ({ z }) => z - view.focalLength);
  return Array.from(createDepthSorter().sort(depths, -Infinity), (index) => shapes[index]);
}
