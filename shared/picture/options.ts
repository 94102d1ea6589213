import type { ViewCamera } from '../projection/camera.ts';

const MAX_PICTURE_SIDE = 16_384;
const MAX_PICTURE_PIXELS = 8192 * 8192;

export interface PictureSize {
  width: number;
  height: number;
}

export interface PictureOptions extends PictureSize {
  format: 'png' | 'svg';
  transparent?: boolean;
  theme?: 'light' | 'dark';
  /** A saved view, by name or id. It gives the camera, frame, styles and caption. */
  view?: string;
  /** From 0. Otherwise the view's, or the one that the room is at. */
  frame?: number;
  /** Otherwise the view's, or the one that a new viewer gets. */
  camera?: ViewCamera;
  /** False leaves out legends, labels, measurements, the scale bar and the caption. */
  annotations?: boolean;
}

/** The options ask for a picture that cannot be made. */
export class PictureError extends Error {
  override name = 'PictureError';
}

export function checkSize({ width, height }: PictureSize): PictureSize {
  const fits = [width, height].every(
    (side) => Number.isInteger(side) && side >= 1 && side <= MAX_PICTURE_SIDE,
  );
  if (fits && width * height <= MAX_PICTURE_PIXELS) return { width, height };
  throw new PictureError(
    `A picture cannot be ${width}x${height}. Keep each side from 1 to ${MAX_PICTURE_SIDE} pixels, and the whole within the area of 8192x8192.`,
  );
}

export function parseSize(text: string): PictureSize {
  const [, width, height] = /^(\d+)[x×](\d+)$/i.exec(text.trim()) ?? [];
  if (!width) throw new PictureError(`"${text.slice(0, 40)}" is not a picture size. Write it like 1280x720.`);
  return checkSize({ width: Number(width), height: Number(height) });
}
