import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { initWasm, Resvg } from '@resvg/resvg-wasm';
import { PNG } from 'pngjs';
import { drawBands } from '#shared/picture/bands';
import { type Shot, svgDocument } from '#shared/picture/shot';
import type { Rasteriser } from '#shared/raster/rasteriser';

/** Each byte less the one above: nearly as small as trying all five filters on each row, and far quicker. */
const FILTER_UP = 2;

function readPackaged(path: string): Promise<Buffer> {
  return readFile(createRequire(import.meta.url).resolve(path));
}

async function prepareLettering(): Promise<Uint8Array[]> {
  await initWasm(readPackaged('@resvg/resvg-wasm/index_bg.wasm'));
  return Promise.all(
    ['DejaVuSans', 'DejaVuSans-Bold'].map((face) => readPackaged(`dejavu-fonts-ttf/ttf/${face}.ttf`)),
  );
}

let fonts: Promise<Uint8Array[]> | undefined;

/** Premultiplied RGBA. */
export async function rasteriseSvg(svg: string): Promise<Uint8Array> {
  fonts ??= prepareLettering();
  const fontBuffers = await fonts;
  const parsed = new Resvg(svg, { font: { fontBuffers } });
  const image = parsed.render();
  const { pixels } = image;
  image.free();
  parsed.free();
  return pixels;
}

function paintOver(pixels: Uint8ClampedArray, premultiplied: Uint8Array): void {
  for (let at = 0; at < pixels.length; at += 4) {
    const cover = premultiplied[at + 3];
    if (cover === 0) continue;
    const beneath = pixels[at + 3] * (1 - cover / 255);
    for (let channel = at; channel < at + 3; channel++) {
      pixels[channel] = (premultiplied[channel] * 255 + pixels[channel] * beneath) / (cover + beneath);
    }
    pixels[at + 3] = cover + beneath;
  }
}

/** RGBA. A rasteriser that has drawn the scene before is quicker. */
export async function drawPixels(shot: Shot, rasteriser?: Rasteriser): Promise<Buffer> {
  const pixels = Buffer.alloc(shot.width * shot.height * 4);
  for (const band of drawBands(shot, rasteriser)) {
    if (!band) continue;
    if (shot.annotations) {
      paintOver(
        band.pixels,
        await rasteriseSvg(svgDocument(shot, band.top, band.height, [shot.annotations])),
      );
    }
    pixels.set(band.pixels, band.top * shot.width * 4);
  }
  return pixels;
}

export async function drawPng(shot: Shot): Promise<Uint8Array> {
  const png = Object.assign(new PNG(), {
    width: shot.width,
    height: shot.height,
    data: await drawPixels(shot),
  });
  return PNG.sync.write(png, { filterType: FILTER_UP });
}
