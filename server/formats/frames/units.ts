import { isFlat } from '#shared/data/description';
import type { Frame } from '#shared/data/frame';
import { DEGREE, degreeLengths, type Units } from '#shared/data/lengths';
import { quote } from '../format-error.ts';
import type { Input } from '../input/input.ts';
import { type Axes, extreme } from './assemble.ts';
import { plainName } from './axes.ts';

export interface LengthUnit {
  symbol: string;
  metres: number;
}

export const METRE: LengthUnit = { symbol: 'm', metres: 1 };
const KILOMETRE: LengthUnit = { symbol: 'km', metres: 1000 };
export const FOOT: LengthUnit = { symbol: 'ft', metres: 0.3048 };
export const SURVEY_FOOT: LengthUnit = { symbol: 'US ft', metres: 1200 / 3937 };

const NAMED_UNITS: [RegExp, LengthUnit][] = [
  [/^(m|met(er|re)s?|masl)$/, METRE],
  [/^(km|kilomet(er|re)s?)$/, KILOMETRE],
  [/^(ft|feet)$/, FOOT],
  [/^cm$/, { symbol: 'cm', metres: 1e-2 }],
  [/^mm$/, { symbol: 'mm', metres: 1e-3 }],
  [/^([uµμ]m|microns?)$/, { symbol: 'µm', metres: 1e-6 }],
  [/^nm$/, { symbol: 'nm', metres: 1e-9 }],
];
const LONGITUDE = /\b(longitude|long|lon|lng)\b/;
const LATITUDE = /\b(latitude|lat)\b/;
const HEIGHT = /\b(elevation|elev|ele|height|altitude|alt|depth|h|z)\b/;

/** Lengths in the unit of x and y, with heights converted to it. */
export function gridUnits(across: LengthUnit, up = across): Units {
  const ratio = up.metres / across.metres;
  // The two feet differ by two parts in a million, and files mix their names freely.
  if (Math.abs(ratio - 1) < 1e-5) return { unit: across.symbol };
  return { unit: across.symbol, axisUnits: [across.symbol, across.symbol, up.symbol], scale: [1, 1, ratio] };
}

/** Longitude and latitude in metres. A third axis without a unit is no length, and adds nothing to one. */
export function globeUnits(latitude: number, up: LengthUnit | undefined): Units {
  return {
    unit: METRE.symbol,
    axisUnits: [DEGREE, DEGREE, up?.symbol ?? ''],
    scale: [...degreeLengths(latitude), up?.metres ?? 0],
  };
}

/** As in `depth (km)` or `z_um`. */
function unitInName(name: string): LengthUnit | undefined {
  const last = /[\s_([.]([\p{L}]+)[)\]]?$/u.exec(name)?.[1].toLowerCase() ?? '';
  return NAMED_UNITS.find(([pattern]) => pattern.test(last))?.[1];
}

/** What the names of a table's coordinates say of their units. */
export function unitsByName(input: Input, frame: Frame, axes: Axes): Units {
  const [x, y, z] = axes.map(unitInName);
  const [longitude, latitude, height] = axes.map(plainName);
  if (!LONGITUDE.test(longitude) || !LATITUDE.test(latitude))
    return x && x === y && (z || isFlat({ axes })) ? gridUnits(x, z) : {};
  const [south, north] = [extreme(frame.y, -1), extreme(frame.y, 1)];
  if (!(south >= -90 && north <= 90 && south <= north)) return {};
  let up = z;
  if (!up && HEIGHT.test(height)) {
    // Catalogues of earthquakes give depth in kilometres without saying so.
    const quakes = [...frame.columns.keys()].some((name) => /^(mag|magnitude)$/.test(plainName(name)));
    up = quakes && height === 'depth' ? KILOMETRE : METRE;
    input.notices.add(
      `Took ${quote(axes[2])} to be in ${up.symbol}. A unit in brackets after its name would say otherwise.`,
    );
  }
  return globeUnits((south + north) / 2, up);
}
