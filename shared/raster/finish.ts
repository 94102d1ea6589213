/** Fills a row of the picture with the means of squares of four samples, the first of which is at `from`. */
export function averageSamples(samples: Int32Array, from: number, width: number, row: Int32Array): void {
  for (let column = 0; column < row.length; column++) {
    const at = from + 2 * column;
    const a = samples[at];
    const b = samples[at + 1];
    const c = samples[at + width];
    const d = samples[at + width + 1];
    const redBlue = (a & 0xff00ff) + (b & 0xff00ff) + (c & 0xff00ff) + (d & 0xff00ff) + 0x20002;
    const greenAlpha =
      ((a >> 8) & 0xff00ff) + ((b >> 8) & 0xff00ff) + ((c >> 8) & 0xff00ff) + ((d >> 8) & 0xff00ff) + 0x20002;
    row[column] = ((redBlue >> 2) & 0xff00ff) | ((greenAlpha << 6) & ~0xff00ff);
  }
}

/** PNG and ImageData hold colours that are not multiplied by their alpha. */
export function unpremultiply(pixels: Uint8ClampedArray): void {
  for (let at = 0; at < pixels.length; at += 4) {
    const alpha = pixels[at + 3];
    if (alpha === 0 || alpha === 255) continue;
    for (let channel = at; channel < at + 3; channel++) pixels[channel] = (pixels[channel] * 255) / alpha;
  }
}
