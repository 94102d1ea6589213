import type { FrameSummary } from '../data/dataset.ts';
import type { Description } from '../data/description.ts';
import { findColumn, presentColumns } from '../data/fields.ts';
import type { Column } from '../data/frame.ts';
import { mapClasses } from '../data/map-classes.ts';
import type { Calibration } from './calibration.ts';
import { HUE_BITS } from './colour.ts';
import type { FullStyle } from './defaults.ts';
import type { Painter } from './painters.ts';

const BACKBONE_RADIUS = 0.55;
const AMINO_ACIDS = new Set(
  `ALA ARG ASN ASP CYS GLN GLU GLY HIS ILE LEU LYS MET PHE PRO SER THR TRP TYR VAL
  MSE SEC PYL UNK HID HIE HIP HSD HSE HSP HISD HISE HISH CYX CYM ASH GLH LYN LYSH`.split(/\s+/),
);
const NUCLEOTIDE = /^([DR]?[ACGTUI][35]?|ADE|CYT|GUA|THY|URA)$/;
const WATERS = new Set(['HOH', 'WAT', 'SOL', 'DOD', 'H2O', 'TIP', 'TIP3', 'TIP4', 'SPC']);
/** Of its van der Waals radius: for a crystal's few waters, and for a box that is full of them. */
const WATER_SCALES = { few: 0.22, most: 0.09 };

const LIGAND = 0;
const CHAIN = 1;
const WATER = 2;

function partOf(label: string): number {
  const residue = label.trim().toUpperCase();
  return WATERS.has(residue) ? WATER : AMINO_ACIDS.has(residue) || NUCLEOTIDE.test(residue) ? CHAIN : LIGAND;
}

function classify(column: Column, convert: (label: string) => number): Uint32Array {
  const classes = new Uint32Array(column.values.length);
  mapClasses(column, classes, convert);
  return classes;
}

/** The columns that tell chains from ligands and water, if the frame has them. */
export function residueColumns(frame: FrameSummary, { roles }: Description): string[] | undefined {
  return presentColumns(frame, [roles.residueName, roles.atomName]);
}

function hideAllButTrace([residueNames, atomNames]: Column[], colours: Uint32Array): void {
  const parts = classify(residueNames, partOf);
  const traced = classify(atomNames, (name) => Number(['CA', 'P'].includes(name.trim())));
  for (let ball = 0; ball < parts.length; ball++)
    if (parts[ball] === WATER || (parts[ball] === CHAIN && !traced[ball])) colours[ball] &= HUE_BITS;
}

function shrinkIntoTrace([residueNames]: Column[], radii: Float32Array): void {
  const parts = classify(residueNames, partOf);
  for (let ball = 0; ball < parts.length; ball++)
    if (parts[ball] === CHAIN) radii[ball] = Math.min(radii[ball], BACKBONE_RADIUS / 2);
}

function shrinkWater([residueNames]: Column[], scale: number, radii: Float32Array): void {
  const parts = classify(residueNames, partOf);
  for (let ball = 0; ball < parts.length; ball++) if (parts[ball] === WATER) radii[ball] *= scale;
}

/**
 * Keeps chains from being buried when there are no bonds. A backbone stands for its chains, so their other
 * atoms and the water are hidden, while ligands and ions stay. Round space-filling chains, water is small.
 */
export function residuePainters(
  { bonds, backbone, size }: FullStyle,
  calibration: Calibration,
  frame: FrameSummary,
): { colours: Painter[]; radii: Painter<Float32Array>[] } {
  const fields = residueColumns(frame, calibration.description);
  if (!fields || bonds) return { colours: [], radii: [] };
  const [residueName] = fields;
  const counts = [0, 0, 0];
  for (const { label, count } of findColumn(calibration.frame, residueName)?.classes ?? [])
    counts[partOf(label)] += count;
  if (backbone && counts[CHAIN] > 0) {
    return {
      colours: [{ key: 'trace', fields, paint: hideAllButTrace }],
      radii: [{ key: 'trace', fields: [residueName], paint: shrinkIntoTrace }],
    };
  }
  if (size.by !== 'element' || counts[CHAIN] === 0 || counts[WATER] === 0) return { colours: [], radii: [] };
  const scale = counts[WATER] > counts[CHAIN] ? WATER_SCALES.most : WATER_SCALES.few;
  const paint: Painter<Float32Array>['paint'] = (columns, radii) => shrinkWater(columns, scale, radii);
  return { colours: [], radii: [{ key: `water:${scale}`, fields: [residueName], paint }] };
}

/** How many atoms are in each kind of residue. */
export type Composition = Record<'polymer' | 'ligand' | 'ion' | 'water', number>;

export function compositionOf({ frame, description }: Calibration): Composition {
  const counts = [0, 0, 0];
  for (const { label, count } of findColumn(frame, description.roles.residueName)?.classes ?? [])
    counts[partOf(label)] += count;
  return { polymer: counts[CHAIN], ligand: counts[LIGAND], ion: 0, water: counts[WATER] };
}
