import type { ChunkedFrame, FrameSummary } from '../data/dataset.ts';
import { type Description, isFlat } from '../data/description.ts';
import { boxCentre, boxSize } from '../projection/box.ts';
import type { Vector } from '../projection/camera.ts';
import { distance, length, mapAxes } from '../projection/vector.ts';
import { defaultStretch } from './stretch.ts';

/** What a layer's first frame settles for all the others, so that nothing jumps as they play. */
export interface Calibration {
  description: Description;
  frame: ChunkedFrame;
  pivot: Vector;
  stretch: Vector;
  /** Of a ball that has no radius of its own, in the world. */
  radius: number;
  /** Absent where the layer has neither elements nor residues, so that other rooms do without the tables. */
  chemistry?: typeof import('../chemistry/tables.ts');
  /** By column, the classes that live data has had, where they are more than its first frame's. */
  liveClasses?: ReadonlyMap<string, readonly string[]>;
  /** By column, the classes of the earlier tables in the same plot, whose colours this one's keep. */
  earlierClasses?: ReadonlyMap<string, readonly string[]>;
}

function defaultRadius(description: Description, { count, spacing }: FrameSummary, side: number): number {
  const { kind } = description;
  // Balls in one plane cover each other much sooner.
  if (isFlat(description)) return side * Math.min(0.012, 0.09 * Math.max(1, count) ** -0.37);
  const scatter = side * Math.min(0.02, 0.07 * Math.max(1, count) ** -0.28);
  if (kind === 'table' || !(spacing > 0)) return scatter;
  // Neighbours on a scanned surface overlap, which closes it. Particles only come close.
  return kind === 'scan' ? Math.min(spacing * 0.75, scatter * 1.2) : Math.min(spacing * 0.42, side / 12);
}

function namesAtoms({ roles }: Description): boolean {
  return (roles.element ?? roles.residueName) !== undefined;
}

export async function createCalibration(description: Description, frame: ChunkedFrame): Promise<Calibration> {
  const stretch = defaultStretch(description, frame);
  const side = Math.max(...mapAxes((axis) => boxSize(frame.core)[axis] * Math.abs(stretch[axis]))) || 1;
  return {
    description,
    frame,
    pivot: boxCentre(frame.core),
    stretch,
    radius: defaultRadius(description, frame, side),
    chemistry: namesAtoms(description) ? await import('../chemistry/tables.ts') : undefined,
  };
}

/** How many times more or fewer balls a calibration still suits. Past that, a late joiner would see other sizes. */
const MOST_GAIN = 4;
const MOST_LOSS = 16;

/** Whether a live layer's new data is still the thing that its calibration was made for. */
export function calibrationSuits(
  calibration: Calibration,
  description: Description,
  frame: FrameSummary,
): boolean {
  const shape = ({ kind, axes, roles }: Description): string => JSON.stringify([kind, axes, roles.element]);
  if (shape(description) !== shape(calibration.description)) return false;
  if (namesAtoms(description) && !calibration.chemistry) return false;
  if (frame.count === 0) return true;
  const gain = frame.count / calibration.frame.count;
  const growth = length(boxSize(frame.core)) / length(boxSize(calibration.frame.core));
  return !(gain > MOST_GAIN || gain < 1 / MOST_LOSS || growth < 0.01 || growth > 1000);
}

/** Float32 offsets this many times a frame's size from their origin still place it to a few parts in a million. */
const FARTHEST_ORIGIN = 32;

/** What a frame's drawn positions are offsets from: the pivot, unless the frame has wandered far from it. */
export function originFor({ pivot }: Calibration, { core, count }: FrameSummary): Vector {
  const centre = boxCentre(core);
  return count > 0 && distance(centre, pivot) > FARTHEST_ORIGIN * length(boxSize(core)) ? centre : pivot;
}
