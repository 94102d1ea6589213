import { hcl, rgb } from 'd3-color';
import {
  interpolateCividis,
  interpolateGreys,
  interpolateInferno,
  interpolatePlasma,
  interpolateRdBu,
  interpolateTurbo,
  interpolateViridis,
} from 'd3-scale-chromatic';
import { fromHex, packColour, toHex } from './colour.ts';
import type { COLOUR_MAPS } from './style.ts';

export type ColourMap = (typeof COLOUR_MAPS)[number];

/** Each map with the part of it that is used: black and white ends would vanish into a background. */
const MAPS: Record<ColourMap, [interpolate: (share: number) => string, start: number, end: number]> = {
  viridis: [interpolateViridis, 0.06, 1],
  turbo: [interpolateTurbo, 0.07, 0.95],
  plasma: [interpolatePlasma, 0.05, 0.97],
  inferno: [interpolateInferno, 0.17, 0.96],
  cividis: [interpolateCividis, 0.08, 1],
  'blue-red': [interpolateRdBu, 0.95, 0.05],
  grey: [interpolateGreys, 0.82, 0.08],
};

export const RAMP_STEPS = 256;
const LEGEND_STOPS = 18;

const ramps = new Map<ColourMap, Uint32Array>();

function packCss(colour: string): number {
  const { r, g, b } = rgb(colour).clamp();
  return packColour(r, g, b);
}

/** Packed colours from the lowest value to the highest. */
export function ramp(map: ColourMap): Uint32Array {
  const [interpolate, start, end] = MAPS[map];
  const colours =
    ramps.get(map) ??
    Uint32Array.from({ length: RAMP_STEPS }, (_, step) =>
      packCss(interpolate(start + ((end - start) * step) / (RAMP_STEPS - 1))),
    );
  ramps.set(map, colours);
  return colours;
}

/** Evenly spaced `#rrggbb` stops, for a gradient. */
export function rampStops(map: ColourMap): string[] {
  const stride = (RAMP_STEPS - 1) / (LEGEND_STOPS - 1);
  return Array.from({ length: LEGEND_STOPS }, (_, stop) => toHex(ramp(map)[stop * stride]));
}

const FIRST_CLASSES = '4c8dea f59331 3fb573 e8545a a678de 3cc4cf f0cb3c ee82bb a9764f a2c944 5b5fc7 8fa3b5';
const GOLDEN_ANGLE = 137.508;
/** Lightness and chroma, in turn, so that classes of a like hue still differ. */
const TONES = [
  [78, 50],
  [57, 56],
  [68, 66],
  [86, 34],
  [50, 42],
];

/** Chosen colours for the first classes, then hues that keep landing in the widest gap. */
export const CLASS_COLOURS: Uint32Array = Uint32Array.from([
  ...FIRST_CLASSES.split(' ').map(fromHex),
  ...Array.from({ length: 244 }, (_, place) => {
    const [lightness, chroma] = TONES[place % TONES.length];
    return packCss(hcl(place * GOLDEN_ANGLE + 20, chroma, lightness).formatHex());
  }),
]);

/** From blue at a chain's start to red at its end, as is the custom. */
export const SEQUENCE_MAP: ColourMap = 'turbo';

/** In the order of `STRUCTURES`, and then for all that is no protein. */
export const STRUCTURE_COLOURS = [
  { name: 'Coil', colour: '#b9c2cc' },
  { name: 'Helix', colour: '#e8547a' },
  { name: 'Strand', colour: '#f5c231' },
  { name: 'Other', colour: '#8f7be0' },
];
