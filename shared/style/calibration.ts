import type { ChunkedFrame, FrameSummary } from '../data/dataset.ts';
import type { Description } from '../data/description.ts';
import { boxCentre, boxSize } from '../projection/box.ts';
import type { Vector } from '../projection/camera.ts';
import { distance, length, mapAxes } from '../projection/vector.ts';

/** What a layer's first frame settles for all the others, so that nothing jumps as they play. */
export interface Calibration {
  description: Description;
  frame: ChunkedFrame;
  pivot: Vector;
  stretch: Vector;
  /** Of a ball that has no radius of its own, in the world. */
  radius: number;
}

const MAP_AXIS = /^(east|north|elev|height|alt|depth|up)/;

/** What is left of an axis name without the part that tells it from its fellows: `pc` of `PC2`. */
function axisFamily(name: string): string {
  const lower = name
    .toLowerCase()
    .replace(/[([].*/, '')
    .trim();
  if (MAP_AXIS.test(lower)) return '';
  return lower
    .replace(/[\d\W_]+$/, '')
    .replace(/^[xyz](?![a-z]{3})|[xyz]$/, '')
    .replace(/[\W_]/g, '');
}

/** Whether a table's axes measure different things, by their names or their sizes. */
function hasUnlikeAxes({ axes }: Description, size: Vector): boolean {
  const [longest, middle, shortest] = size.toSorted((a, b) => b - a);
  if (new Set(axes.map(axisFamily)).size > 1) return true;
  return (middle > 0 && longest > 12 * middle) || (shortest > 0 && longest > 1000 * shortest);
}

function defaultRadius({ kind }: Description, { count, spacing }: FrameSummary, side: number): number {
  const scatter = side * Math.min(0.02, 0.07 * Math.max(1, count) ** -0.28);
  if (kind === 'table' || !(spacing > 0)) return scatter;
  // Neighbours on a scanned surface overlap, which closes it. Particles only come close.
  return kind === 'scan' ? Math.min(spacing * 0.75, scatter * 1.2) : Math.min(spacing * 0.42, side / 12);
}

export function createCalibration(description: Description, frame: ChunkedFrame): Calibration {
  const size = boxSize(frame.core);
  const side = Math.max(...size) || 1;
  const stretched = description.kind === 'table' && hasUnlikeAxes(description, size);
  return {
    description,
    frame,
    pivot: boxCentre(frame.core),
    stretch: mapAxes((axis) => (stretched && size[axis] > 0 ? side / size[axis] : 1)),
    radius: defaultRadius(description, frame, side),
  };
}

/** Fewer balls say little about the ones to come. */
const FAIR_SAMPLE = 100;

/** Whether a live layer's new data is still the thing that its calibration was made for. */
export function calibrationSuits(
  calibration: Calibration,
  description: Description,
  frame: FrameSummary,
): boolean {
  const shape = ({ kind, axes }: Description): string => JSON.stringify([kind, axes]);
  if (shape(description) !== shape(calibration.description)) return false;
  if (frame.count === 0) return true;
  const outgrown = calibration.frame.count < FAIR_SAMPLE && frame.count > 4 * calibration.frame.count;
  const growth = length(boxSize(frame.core)) / length(boxSize(calibration.frame.core));
  return !outgrown && !(growth < 0.01 || growth > 1000);
}

/** Float32 offsets this many times a frame's size from their origin still place it to a few parts in a million. */
const FARTHEST_ORIGIN = 32;

/** What a frame's drawn positions are offsets from: the pivot, unless the frame has wandered far from it. */
export function originFor({ pivot }: Calibration, { core, count }: FrameSummary): Vector {
  const centre = boxCentre(core);
  return count > 0 && distance(centre, pivot) > FARTHEST_ORIGIN * length(boxSize(core)) ? centre : pivot;
}
