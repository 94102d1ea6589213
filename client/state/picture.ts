import { drawBands } from '#shared/picture/bands';
import { PictureError, type PictureOptions } from '#shared/picture/options';
import { composeShot, type Shot, svgDocument } from '#shared/picture/shot';
import { drawSvg } from '#shared/picture/svg';
import type { Workspace } from './workspace.ts';

const SVG_TYPE = 'image/svg+xml';
/** How long drawing may hold up input. */
const TURN_MILLISECONDS = 40;

async function decodeSvg(svg: string): Promise<HTMLImageElement> {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: SVG_TYPE }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  return image;
}

async function drawPng(shot: Shot): Promise<Blob> {
  const canvas = new OffscreenCanvas(shot.width, shot.height);
  const context = canvas.getContext('2d');
  if (!context) throw new PictureError('This browser cannot make a picture so large. Choose a smaller size.');
  let turnStart = performance.now();
  for (const band of drawBands(shot)) {
    if (band) context.putImageData(new ImageData(band.pixels, shot.width, band.height), 0, band.top);
    if (performance.now() - turnStart < TURN_MILLISECONDS) continue;
    await new Promise((resolve) => setTimeout(resolve));
    turnStart = performance.now();
  }
  if (shot.annotations)
    context.drawImage(await decodeSvg(svgDocument(shot, 0, shot.height, [shot.annotations])), 0, 0);
  return canvas.convertToBlob({ type: 'image/png' });
}

/** What this viewer sees, private changes included, drawn by the same code as the server's pictures. */
export async function takePicture(
  { scene, document, camera }: Workspace,
  options: Pick<PictureOptions, 'format' | 'width' | 'height' | 'transparent' | 'annotations'>,
): Promise<Blob> {
  // Under playback or a live stream the scene is always loading something.
  if (scene.progress.loaded < scene.progress.wanted && !scene.animated) await scene.settled();
  const measurements = Object.values(document.peek().measurements);
  const shot = composeShot({ scene, measurements }, { ...options, camera: camera.peek() });
  return options.format === 'svg' ? new Blob([drawSvg(shot)], { type: SVG_TYPE }) : drawPng(shot);
}
