import type { Vector, ViewCamera, Viewport } from '../projection/camera.ts';
import { composeView } from '../projection/view.ts';
import type { DrawScene } from '../raster/drawable.ts';
import type { Measurement } from '../room/records.ts';
import type { Scene } from '../scene/scene.ts';
import { drawCaption, drawLabels, drawMeasurements, drawScaleBar, type Palette } from './annotations.ts';
import { frameCamera, frameScreen, type Screen } from './framing.ts';
import { drawLegends } from './legends.ts';
import { element, FONT_SIZE, hexColour, withOwnIds } from './markup.ts';
import { checkSize, type PictureOptions, type PictureSize } from './options.ts';
import { scaleBarFor } from './scale-bar.ts';

/** Text and lines grow with a picture once its shorter side passes this. */
const NATURAL_SIDE = 720;

/** Everything in a picture, fixed at one moment. */
export interface Shot extends PictureSize {
  drawable: DrawScene;
  /** The scene's background, also where the picture leaves it out. */
  paper: Vector;
  /** The camera that was given or fitted, and the same with its lens widened to suit the picture. */
  viewpoint: ViewCamera;
  camera: ViewCamera;
  /** The picture's size over `pixelRatio`. */
  viewport: Viewport;
  pixelRatio: number;
  /** SVG elements in the viewport's units, or nothing. */
  annotations: string;
}

export interface Subject {
  scene: Scene;
  measurements: readonly Measurement[];
  caption?: string;
  /** How many times larger than other text the caption is. */
  captionScale?: number;
  /** What a viewer sees, all of which the picture then holds. */
  screen?: Screen;
  /** A camera that flies has no pivot for a scale bar to hold at. */
  flying?: boolean;
}

function paletteFor(paper: Vector): Palette {
  return { paper: hexColour(...paper), ink: paper[1] > 128 ? '#1c1f26' : '#eef0f4' };
}

/** Text and lines are as large on a picture of the screen's shape as they are on the screen. */
function pixelRatioFor({ width, height }: PictureSize, screen?: Viewport): number {
  const shorterSide = Math.min(width, height);
  if (!screen) return Math.max(1, shorterSide / NATURAL_SIDE);
  const screenSide = Math.max(NATURAL_SIDE, Math.min(screen.width, screen.height));
  return Math.max(1, shorterSide / screenSide, Math.min(width / screen.width, height / screen.height));
}

/** Composes a picture of a scene as it is now. Without a screen or a camera, the data is fitted beside its legends. */
export function composeShot(
  { scene, measurements, caption = '', captionScale, screen, flying }: Subject,
  options: Pick<PictureOptions, 'width' | 'height' | 'camera' | 'transparent' | 'annotations'>,
): Shot {
  const { width, height } = checkSize(options);
  const { drawable } = scene;
  const annotated = options.annotations !== false;
  const pixelRatio = pixelRatioFor({ width, height }, screen?.viewport);
  const size = { width: width / pixelRatio, height: height / pixelRatio };
  const paper = drawable.look.background ?? [255, 255, 255];
  const palette = paletteFor(paper);
  const legends = drawLegends(annotated ? scene.layers : [], size, palette.paper);
  const clearance = Math.min(legends.width, size.width / 3);
  const viewpoint = screen?.camera ?? options.camera ?? scene.fit({ ...size, width: size.width - clearance });
  const { camera, viewport } = screen
    ? frameScreen(scene, screen, size, clearance)
    : frameCamera(viewpoint, size, clearance);

  const view = composeView(camera, viewport, drawable.up);
  const bar = flying ? undefined : scaleBarFor(scene.layers, view.zoom);
  const marks = annotated
    ? drawLabels(scene.labels, view, palette) +
      drawMeasurements(measurements, scene, view, palette) +
      legends.markup +
      (bar ? drawScaleBar(bar, view, palette) : '') +
      drawCaption(caption, view, palette, bar ? 28 : 4, captionScale)
    : '';
  const lettering = {
    'font-family': 'DejaVu Sans, Verdana, sans-serif',
    'font-size': FONT_SIZE,
    fill: palette.ink,
  };
  return {
    width,
    height,
    drawable: options.transparent ? { ...drawable, look: { ...drawable.look, background: null } } : drawable,
    paper,
    viewpoint,
    camera,
    viewport,
    pixelRatio,
    annotations: marks && element('g', { id: 'annotations', ...lettering }, marks),
  };
}

/** As `composeShot`, once layers that are too large to hold have loaded the detail that this picture shows. */
export async function composeSharpShot(
  subject: Subject,
  options: Parameters<typeof composeShot>[1],
): Promise<Shot> {
  const { scene } = subject;
  const { drawable } = scene;
  const shot = composeShot(subject, options);
  scene.lookFrom(shot.camera, shot.viewport, shot.pixelRatio);
  await scene.settled();
  return scene.drawable === drawable ? shot : composeShot(subject, { ...options, camera: shot.viewpoint });
}

/** The same picture with no side longer than this. */
export function reduceShot(shot: Shot, longest: number): Shot {
  const pixelRatio = shot.pixelRatio * Math.min(1, longest / Math.max(shot.width, shot.height));
  const { width, height } = composeView(shot.camera, shot.viewport, shot.drawable.up, pixelRatio);
  return { ...shot, width, height, pixelRatio };
}

/** An SVG file of so many rows of the picture, from `top` down. Its content is in the viewport's units. */
export function svgDocument(
  { width, pixelRatio }: Shot,
  top: number,
  height: number,
  content: string[],
): string {
  const viewBox = [0, top, width, height].map((pixels) => pixels / pixelRatio).join(' ');
  const svg = element('svg', { xmlns: 'http://www.w3.org/2000/svg', width, height, viewBox }, ...content);
  return `${withOwnIds(svg)}\n`;
}
