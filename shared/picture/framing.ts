import type { ViewCamera, Viewport } from '../projection/camera.ts';
import { composeView, projectPoint } from '../projection/view.ts';
import { createRasteriser } from '../raster/rasteriser.ts';
import type { Scene } from '../scene/scene.ts';
import { FONT_SIZE, textWidth } from './markup.ts';
import type { PictureSize } from './options.ts';

/** A thumbnail this long, of the first levels, is enough to tell where the data lies. */
const THUMBNAIL_SIDE = 240;
const THUMBNAIL_LEVEL = 1;
/** In the screen's pixels. */
const MARGIN = 12;

/** What a viewer sees. */
export interface Screen {
  camera: ViewCamera;
  viewport: Viewport;
}

/** The least and the greatest of the screen's pixels along one axis. */
type Span = [number, number];

/** The columns and the rows of the screen that hold anything. */
function filledSpans({ drawable, labels }: Scene, { camera, viewport }: Screen): Span[] {
  const pixelRatio = THUMBNAIL_SIDE / Math.max(viewport.width, viewport.height);
  const clear = { ...drawable, look: { background: null, shading: 'plain', depthCue: 0 } } as const;
  const options = { pixelRatio, highestLevel: THUMBNAIL_LEVEL };
  const { pixels, width } = createRasteriser().draw(clear, camera, viewport, options);
  const sides = [viewport.width, viewport.height];
  const spans = sides.map((side): Span => [side, 0]);
  function hold(axis: number, middle: number, reach: number): void {
    const [least, most] = spans[axis];
    spans[axis] = [Math.min(least, middle - reach - MARGIN), Math.max(most, middle + reach + MARGIN)];
  }
  for (let pixel = 0; pixel < pixels.length / 4; pixel++) {
    if (pixels[4 * pixel + 3] === 0) continue;
    hold(0, ((pixel % width) + 0.5) / pixelRatio, 1 / pixelRatio);
    hold(1, (Math.floor(pixel / width) + 0.5) / pixelRatio, 1 / pixelRatio);
  }
  const view = composeView(camera, viewport, drawable.up);
  for (const { place, text } of labels) {
    const { x, y, visible } = projectPoint(view, place);
    if (!visible || x < 0 || y < 0 || x > view.width || y > view.height) continue;
    hold(0, x, textWidth(text) / 2);
    hold(1, y, FONT_SIZE / 2);
  }
  return spans.map(([least, most], axis) =>
    least < most ? [Math.max(0, least), Math.min(sides[axis], most)] : [0, sides[axis]],
  );
}

function widened(camera: ViewCamera, factor: number): ViewCamera {
  return { ...camera, fov: 2 * Math.atan(Math.tan(camera.fov / 2) * factor) };
}

/** Makes a camera span the part of a picture that is clear of the `clearance` at its right. */
export function frameCamera(camera: ViewCamera, size: PictureSize, clearance: number): Screen {
  const factor = Math.min(size.width, size.height) / Math.min(size.width - clearance, size.height);
  return { camera: widened(camera, factor), viewport: { ...size, shift: [clearance / 2, 0] } };
}

/**
 * Puts all that a screen shows on a picture of any shape, clear of the `clearance` at its right. The eye stays
 * where it is, so the perspective does too: only the lens widens, and only as far as it must.
 */
export function frameScreen(scene: Scene, screen: Screen, size: PictureSize, clearance: number): Screen {
  const { camera, viewport } = screen;
  const spans = filledSpans(scene, screen);
  // Data that runs off the screen runs under its legends too.
  const runsOff = spans[0][1] >= viewport.width;
  const free = [size.width - (runsOff ? 0 : clearance), size.height];
  const natural = Math.min(size.width, size.height) / Math.min(viewport.width, viewport.height);
  const scale = Math.min(natural, ...spans.map(([least, most], axis) => free[axis] / (most - least)));
  const { centreX, centreY } = composeView(camera, viewport, scene.drawable.up);
  const [x, y] = [centreX, centreY].map((pivot, axis) => {
    const [before, after] = [(pivot - spans[axis][0]) * scale, (spans[axis][1] - pivot) * scale];
    return Math.min(Math.max(free[axis] / 2, before), free[axis] - after);
  });
  return {
    camera: widened(camera, natural / scale),
    viewport: { ...size, shift: [size.width / 2 - x, size.height / 2 - y] },
  };
}
