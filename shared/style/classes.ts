import { hasLasClasses } from '../data/class-names.ts';
import type { FrameSummary } from '../data/dataset.ts';
import { type Description, isFlat } from '../data/description.ts';
import { findColumn } from '../data/fields.ts';
import type { Calibration } from './calibration.ts';
import { fromHex, MISSING_COLOUR } from './colour.ts';
import { LAS_CLASS_COLOURS } from './las-classes.ts';
import { CLASS_COLOURS } from './palettes.ts';
import type { Colour } from './style.ts';

const UNKNOWN_ELEMENT = fromHex('#e88fc0');

export function elementColour({ chemistry }: Calibration, symbol: string): number {
  const element = chemistry?.findElement(symbol);
  return element ? fromHex(element.colour) : UNKNOWN_ELEMENT;
}

export function namesClusters(colour: Colour, description: Description): boolean {
  return colour.by === 'class' && (colour.names ?? isFlat(description));
}

function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let place = 0; place < text.length; place++)
    hash = Math.imul(hash ^ text.charCodeAt(place), 0x01000193);
  return hash >>> 0;
}

function classesIn(frame: FrameSummary, column: string): string[] {
  return findColumn(frame, column)?.classes?.map(({ label }) => label) ?? [];
}

function ownClasses({ frame, liveClasses }: Calibration, column: string): readonly string[] {
  return liveClasses?.get(column) ?? classesIn(frame, column);
}

/** Those of earlier tables in the same plot, and then the layer's own. */
export function classOrder(calibration: Calibration, column: string): string[] {
  const earlier = calibration.earlierClasses?.get(column) ?? [];
  return [...new Set([...earlier, ...ownClasses(calibration, column)])].filter((label) => label !== '');
}

/**
 * When live data brings a new class, its classes are ordered as a late joiner finds them, so that all see one colour.
 * With more classes than colours, a colour tells none of them apart, and the order stays.
 */
export function withClassesOf(frame: FrameSummary, calibration: Calibration): Calibration {
  const liveClasses = new Map(calibration.liveClasses);
  let isChanged = false;
  for (const { name } of frame.columns) {
    const known = ownClasses(calibration, name);
    const all = [...new Set([...classesIn(frame, name), ...known])];
    if (all.length === known.length || known.length >= CLASS_COLOURS.length) continue;
    liveClasses.set(name, all);
    isChanged = true;
  }
  return isChanged ? { ...calibration, liveClasses } : calibration;
}

/**
 * Colours classes by their `classOrder`, and others by their label alone. So a stored layer's class keeps its
 * colour, whichever frames a viewer happens to have seen.
 */
export function classColours(calibration: Calibration, column: string): (label: string) => number {
  const places = new Map(classOrder(calibration, column).map((label, place) => [label, place]));
  const taken = places.size < CLASS_COLOURS.length / 2 ? places.size : 0;
  const standard = hasLasClasses(calibration.description, column) ? LAS_CLASS_COLOURS : undefined;
  return (label) => {
    if (label === '') return MISSING_COLOUR;
    const seed = /^\d{1,9}$/.test(label) ? Number(label) : hashText(label);
    const place = places.get(label) ?? taken + (seed % (CLASS_COLOURS.length - taken));
    return standard?.get(label) ?? CLASS_COLOURS[place % CLASS_COLOURS.length];
  };
}
