/** The top byte of a packed colour that is on show. */
export const SHOWN = 0xff000000;
/** Keeps a packed colour's red, green and blue, which hides it. */
export const HUE_BITS = 0x00ffffff;

/** Each channel from 0 to 255. Red goes in the lowest byte, as renderers take it. */
export function packColour(red: number, green: number, blue: number): number {
  return (red | (green << 8) | (blue << 16) | SHOWN) >>> 0;
}

/** For a value that is missing or makes no sense. */
export const MISSING_COLOUR = packColour(150, 152, 158);

/** Reads `#rgb` or `#rrggbb`. */
export function fromHex(text: string): number {
  const digits = /^#?([0-9a-f]{3}|[0-9a-f]{6})$/i.exec(text.trim())?.[1];
  if (!digits) return MISSING_COLOUR;
  const value = Number.parseInt(digits.length === 3 ? digits.replace(/./g, '$&$&') : digits, 16);
  return packColour(value >> 16, (value >> 8) & 255, value & 255);
}

export function toHex(colour: number): string {
  const value = ((colour & 255) << 16) | (colour & 0xff00) | ((colour >> 16) & 255);
  return `#${value.toString(16).padStart(6, '0')}`;
}

/** The colour `weight` 256ths of the way from one to another. It is shown if `from` is. */
export function mixColours(from: number, to: number, weight: number): number {
  const redAndBlue = ((from & 0xff00ff) * (256 - weight) + (to & 0xff00ff) * weight) >>> 8;
  const green = ((from & 0xff00) * (256 - weight) + (to & 0xff00) * weight) >>> 8;
  return ((redAndBlue & 0xff00ff) | (green & 0xff00) | (from & SHOWN)) >>> 0;
}
