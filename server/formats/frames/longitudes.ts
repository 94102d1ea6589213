import type { NumberArray } from '#shared/data/frame';
import type { ParsedFrame } from '../reader.ts';
import { extreme } from './assemble.ts';

function countedFrom(west: number, longitudes: ArrayLike<number>): Float64Array {
  return Float64Array.from(longitudes, (value) => value - 360 * Math.floor((value - west) / 360));
}

/** Where to count longitudes from, if they lie on half the globe and the file's count breaks inside that half. */
export function westOf(longitudes: NumberArray): number | undefined {
  if (extreme(longitudes, 1) - extreme(longitudes, -1) <= 180) return undefined;
  return [0, -180].find((west) => {
    const counted = countedFrom(west, longitudes);
    return extreme(counted, 1) - extreme(counted, -1) < 180;
  });
}

/** Draws a map in one piece. The file's own longitudes become a column, for hover, filters and exports. */
export function withLongitudesFrom(west: number, parsed: ParsedFrame): ParsedFrame {
  const { frame, description } = parsed;
  const [name, y, z] = description.axes;
  const axis = `${name} (${west} to ${west + 360})`;
  const columns = new Map(frame.columns).set(name, { kind: 'number', values: frame.x });
  const axisChoices = description.axisChoices?.map((choice) => (choice === name ? axis : choice));
  return {
    ...parsed,
    frame: { ...frame, x: countedFrom(west, frame.x), columns },
    description: { ...description, axes: [axis, y, z], ...(axisChoices && { axisChoices }) },
  };
}
