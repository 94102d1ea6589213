import type { ViewCamera, Viewport } from '../projection/camera.ts';
import { composeView } from '../projection/view.ts';
import type { DrawScene } from '../raster/drawable.ts';
import type { Measurement } from '../room/records.ts';
import type { Scene } from '../scene/scene.ts';
import { drawCaption, drawLabels, drawMeasurements, type Palette } from './annotations.ts';
import { drawLegends, FONT_SIZE } from './legends.ts';
import { element, hexColour } from './markup.ts';
import { checkSize, type PictureOptions, type PictureSize } from './options.ts';

/** Text and lines grow with a picture once its shorter side passes this. */
const NATURAL_SIDE = 720;

/** Everything in a picture, fixed at one moment. */
export interface Shot extends PictureSize {
  drawable: DrawScene;
  camera: ViewCamera;
  /** The picture's size over `pixelRatio`. */
  viewport: Viewport;
  pixelRatio: number;
  /** SVG elements in the picture's pixels, or nothing. */
  annotations: string;
}

export interface Subject {
  scene: Scene;
  measurements: readonly Measurement[];
  caption?: string;
}

function paletteFor({ look }: DrawScene): Palette {
  const paper = look.background ?? [255, 255, 255];
  return { paper: hexColour(...paper), ink: paper[1] > 128 ? '#1c1f26' : '#eef0f4' };
}

/** Composes a picture of a scene as it is now. Without a camera, the data is fitted beside its legends. */
export function composeShot(
  { scene, measurements, caption = '' }: Subject,
  options: Pick<PictureOptions, 'width' | 'height' | 'camera' | 'transparent' | 'annotations'>,
): Shot {
  const { width, height } = checkSize(options);
  const { drawable } = scene;
  const annotated = options.annotations !== false;
  const pixelRatio = Math.max(1, Math.min(width, height) / NATURAL_SIDE);
  const size = { width: width / pixelRatio, height: height / pixelRatio };
  const palette = paletteFor(drawable);
  const legends = drawLegends(
    annotated ? scene.layers.flatMap(({ legends }) => legends) : [],
    size,
    palette.paper,
  );
  const clearance = Math.min(legends.width, Math.max(0, size.width - size.height));
  const viewport: Viewport = { ...size, shift: [clearance / 2, 0] };
  const camera = options.camera ?? scene.fit({ ...size, width: size.width - clearance });

  const view = composeView(camera, viewport, drawable.up);
  const marks = annotated
    ? drawLabels(scene.labels, view, palette) +
      drawMeasurements(measurements, scene, view, palette) +
      legends.markup +
      drawCaption(caption, view, palette)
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
    camera,
    viewport,
    pixelRatio,
    annotations:
      marks && element('g', { id: 'annotations', transform: `scale(${pixelRatio})`, ...lettering }, marks),
  };
}

/** An SVG file of so many rows of the picture, from `top` down. */
export function svgDocument({ width }: Shot, top: number, height: number, content: string[]): string {
  const viewBox = `0 ${top} ${width} ${height}`;
  return `${element('svg', { xmlns: 'http://www.w3.org/2000/svg', width, height, viewBox }, ...content)}\n`;
}
