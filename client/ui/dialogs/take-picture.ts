import type { Steps } from '#shared/async/steps';
import { inTurns } from '#shared/async/time-slices';
import { drawBands } from '#shared/picture/bands';
import { PictureError, type PictureOptions } from '#shared/picture/options';
import { composeShot, reduceShot, type Shot, svgDocument } from '#shared/picture/shot';
import { drawSvg } from '#shared/picture/svg';
import type { Rasteriser } from '#shared/raster/rasteriser';
import type { OpenRoom } from '../../state/open-room.ts';

const SVG_TYPE = 'image/svg+xml';
/** The longer side of a preview, in pixels. */
const PREVIEW_SIDE = 800;

export interface PictureChoices
  extends Pick<PictureOptions, 'format' | 'width' | 'height' | 'transparent' | 'annotations'> {
  caption?: string;
}

async function decodeSvg(svg: string): Promise<HTMLImageElement> {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: SVG_TYPE }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  return image;
}

type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

function* paintBands(shot: Shot, context: Context, rasteriser?: Rasteriser): Steps {
  for (const band of drawBands(shot, rasteriser)) {
    if (band) context.putImageData(new ImageData(band.pixels, shot.width, band.height), 0, band.top);
    yield;
  }
}

export async function paintShot(
  shot: Shot,
  context: Context,
  signal: AbortSignal,
  rasteriser?: Rasteriser,
): Promise<void> {
  // Decoded first, so that a canvas on show never has the balls without their lettering.
  const lettering =
    shot.annotations && (await decodeSvg(svgDocument(shot, 0, shot.height, [shot.annotations])));
  await inTurns(paintBands(shot, context, rasteriser), signal);
  if (lettering) context.drawImage(lettering, 0, 0);
}

async function drawPng(shot: Shot, signal: AbortSignal): Promise<Blob> {
  const canvas = new OffscreenCanvas(shot.width, shot.height);
  const context = canvas.getContext('2d', { willReadFrequently: true });
  // Past its limit a browser may still give a context, which then keeps nothing.
  context?.fillRect(shot.width - 1, shot.height - 1, 1, 1);
  if (!context?.getImageData(shot.width - 1, shot.height - 1, 1, 1).data[3]) {
    throw new PictureError('This browser cannot make a picture so large. Choose a smaller size, or SVG.');
  }
  await paintShot(shot, context, signal);
  return canvas.convertToBlob({ type: 'image/png' });
}

/** What this viewer sees, private changes included. */
async function shotOf(room: OpenRoom, { caption, ...options }: PictureChoices): Promise<Shot> {
  const { scene } = room;
  // Under playback or a live stream the scene is always loading something.
  if (scene.progress.loaded < scene.progress.wanted && !scene.animated) await scene.settled();
  return composeShot(
    {
      scene,
      measurements: Object.values(room.document.peek().measurements),
      caption,
      screen: { camera: room.camera.peek(), viewport: room.viewport.peek() },
      flying: room.viewpoint.handling.peek() === 'fly',
    },
    options,
  );
}

/** Drawn by the same code as the server's pictures. */
export async function takePicture(
  room: OpenRoom,
  choices: PictureChoices,
  signal: AbortSignal,
): Promise<Blob> {
  const shot = await shotOf(room, choices);
  if (choices.format === 'png') return drawPng(shot, signal);
  return new Blob([await inTurns(drawSvg(shot), signal)], { type: SVG_TYPE });
}

/** The same picture as a small PNG. */
export async function previewPicture(
  room: OpenRoom,
  choices: PictureChoices,
  signal: AbortSignal,
): Promise<Blob> {
  return drawPng(reduceShot(await shotOf(room, choices), PREVIEW_SIDE), signal);
}
