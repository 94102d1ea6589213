import type { Vector } from '../projection/camera.ts';
import { distance, mapAxes, subtract } from '../projection/vector.ts';
import type { Description } from './description.ts';
import type { Positions } from './frame.ts';

export type Units = Pick<Description, 'unit' | 'axisUnits' | 'scale'>;

export const DEGREE = '°';
const RADIANS = Math.PI / 180;
/** Of WGS 84, from which other modern ellipsoids differ by a few parts in 100,000. */
const EQUATOR_RADIUS = 6_378_137;
const ECCENTRICITY_SQUARED = 6.694_379_990_14e-3;

export function isGeographic({ axisUnits }: Units): boolean {
  return axisUnits?.[0] === DEGREE;
}

/** How long one of the file's units is along each axis, in the description's `unit`. */
export function axisScale({ scale }: Units): Vector {
  return scale ?? [1, 1, 1];
}

/** The earth's radii of curvature, in metres. */
function curvature(latitude: number): { eastward: number; northward: number } {
  const squeeze = 1 - ECCENTRICITY_SQUARED * Math.sin(latitude * RADIANS) ** 2;
  const eastward = EQUATOR_RADIUS / Math.sqrt(squeeze);
  return { eastward, northward: (eastward * (1 - ECCENTRICITY_SQUARED)) / squeeze };
}

/** The metres in a degree of longitude and of latitude. */
export function degreeLengths(latitude: number): [number, number] {
  const { eastward, northward } = curvature(latitude);
  return [eastward * Math.cos(latitude * RADIANS) * RADIANS, northward * RADIANS];
}

function fromEarthCentre([longitude, latitude]: Vector, height = 0): Vector {
  const { eastward } = curvature(latitude);
  const fromAxis = (eastward + height) * Math.cos(latitude * RADIANS);
  return [
    fromAxis * Math.cos(longitude * RADIANS),
    fromAxis * Math.sin(longitude * RADIANS),
    (eastward * (1 - ECCENTRICITY_SQUARED) + height) * Math.sin(latitude * RADIANS),
  ];
}

/** The shortest way over the ground, as metres east and north where it starts. */
function overGround(from: Vector, to: Vector): [number, number] {
  const [start, end] = [fromEarthCentre(from), fromEarthCentre(to)];
  const [x, y, z] = subtract(end, start);
  const [longitude, latitude] = [from[0] * RADIANS, from[1] * RADIANS];
  const east = y * Math.cos(longitude) - x * Math.sin(longitude);
  const north =
    z * Math.cos(latitude) - (x * Math.cos(longitude) + y * Math.sin(longitude)) * Math.sin(latitude);
  const { eastward, northward } = curvature((from[1] + to[1]) / 2);
  const diameter = 2 * Math.sqrt(eastward * northward);
  const arc = diameter * Math.asin(Math.min(1, distance(start, end) / diameter));
  const bearing = Math.atan2(east, north);
  return [arc * Math.sin(bearing), arc * Math.cos(bearing)];
}

/** The way from one of a file's positions to another, in the description's `unit`. */
export function trueOffset(units: Units, from: Vector, to: Vector): Vector {
  const scaled = mapAxes((axis) => (to[axis] - from[axis]) * axisScale(units)[axis]);
  return isGeographic(units) ? [...overGround(from, to), scaled[2]] : scaled;
}

/** Positions whose differences are lengths in the description's `unit`. Longitude and latitude go onto the globe. */
export function inTrueLengths(units: Units, positions: Positions): Positions {
  if (!units.scale) return positions;
  const { scale } = units;
  const [x, y, z] = [positions.x, positions.y, positions.z].map((values) => new Float64Array(values));
  const onGlobe = isGeographic(units);
  for (let ball = 0; ball < x.length; ball++) {
    z[ball] *= scale[2];
    if (onGlobe) [x[ball], y[ball], z[ball]] = fromEarthCentre([x[ball], y[ball], 0], z[ball]);
  }
  return { x, y, z };
}
