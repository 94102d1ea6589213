import { isPeriodic } from '../chemistry/cell.ts';
import type { FrameSummary } from '../data/dataset.ts';
import type { Description } from '../data/description.ts';
import { findColumn, presentColumns } from '../data/fields.ts';
import { cross, dot } from '../projection/vector.ts';
import type { DataSource } from '../query/data-source.ts';
import type { Calibration } from './calibration.ts';
import { compositionOf } from './composition.ts';
import type { Style } from './style.ts';

/** Where balls are drawn and how many times: a style's fields with their defaults, less what the data does not allow. */
export interface Periodicity {
  images: NonNullable<Style['images']>;
  whole: boolean;
  centre: string | null;
  align: NonNullable<Style['align']> | null;
  repeat: NonNullable<Style['repeat']>;
  faces: boolean;
  assembly: string | false;
}

export const IMAGE_FLAGS = ['ix', 'iy', 'iz'];
/** A crystal's cell has no more atoms than this, nor more cubic ångströms for each. */
export const CRYSTAL = { atoms: 10_000, volume: 150 };
/** Making molecules whole waits for every atom, and in a live layer finds the bonds in each frame. */
const MOST_MADE_WHOLE = { stored: 500_000, live: 30_000 };

/** A cell that is full of matter, and is no snapshot of a run in water. */
export function isCrystal(calibration: Calibration, frame: FrameSummary = calibration.frame): boolean {
  const { cell, count, time } = frame;
  if (calibration.description.kind !== 'molecule' || !isPeriodic(cell) || time !== undefined) return false;
  const { polymer, water } = compositionOf(frame, calibration);
  const [a, b, c] = cell.vectors;
  const volume = Math.abs(dot(a, cross(b, c)));
  return polymer === 0 && water < count / 2 && count <= CRYSTAL.atoms && volume < CRYSTAL.volume * count;
}

/** LAMMPS puts a `u` on coordinates that it has unwrapped already. */
export function hasImageFlags(frame: FrameSummary, { axes, scaledAxes = axes }: Description): boolean {
  return presentColumns(frame, IMAGE_FLAGS) !== undefined && !scaledAxes[0].endsWith('u');
}

export function assemblyShown({ assemblies = [] }: Description, wanted: Style['assembly']): string | false {
  const assembly = assemblies.find(({ name }) => name === wanted) ?? assemblies[0];
  return wanted !== false && assembly !== undefined && assembly.name;
}

/** `bonded` says whether bonds are drawn, which makes them known where the file has only elements. */
export function resolvePeriodicity(
  style: Pick<Style, keyof Periodicity>,
  {
    dataset: { description, frameCount },
    first,
    live,
    calibration,
  }: DataSource & { calibration: Calibration },
  bonded: boolean,
): Periodicity {
  const { roles } = description;
  const periodic = isPeriodic(first.cell);
  const crystal = frameCount === 1 && !live && isCrystal(calibration, first);
  const knowsBonds = bonded || first.bonds !== undefined || !!findColumn(first, roles.residueNumber);
  const wanted = style.images ?? (crystal ? 'wrap' : 'file');
  const possible = wanted === 'flags' ? hasImageFlags(first, description) : wanted !== 'continuity' || !live;
  return {
    images: periodic && possible ? wanted : 'file',
    whole:
      periodic && (style.whole ?? (knowsBonds && first.count <= MOST_MADE_WHOLE[live ? 'live' : 'stored'])),
    centre: style.centre?.trim() || null,
    align: (frameCount > 1 && style.align?.query.trim() && style.align) || null,
    repeat: (periodic && style.repeat) || [1, 1, 1],
    faces: periodic && (style.faces ?? crystal),
    assembly: assemblyShown(description, style.assembly),
  };
}

export function movesBalls({ images, whole, centre, align }: Periodicity): boolean {
  return images !== 'file' || whole || centre !== null || align !== null;
}

export function makesCopies({ repeat, faces, assembly }: Periodicity): boolean {
  return assembly !== false || faces || repeat.some((count) => count > 1);
}
