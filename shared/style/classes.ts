import { findElement } from '../chemistry/elements.ts';
import type { ColumnSummary } from '../data/dataset.ts';
import { fromHex, MISSING_COLOUR } from './colour.ts';
import { CLASS_COLOURS, LAS_CLASS_COLOURS } from './palettes.ts';

const UNKNOWN_ELEMENT = fromHex('#e88fc0');

export function elementColour(symbol: string): number {
  const element = findElement(symbol);
  return element ? fromHex(element.colour) : UNKNOWN_ELEMENT;
}

function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let place = 0; place < text.length; place++)
    hash = Math.imul(hash ^ text.charCodeAt(place), 0x01000193);
  return hash >>> 0;
}

/**
 * Colours classes by their order in the layer's first frame, and later ones by their label alone. So a class
 * keeps its colour, whichever frames a viewer happens to have seen.
 */
export function classColours(first: ColumnSummary | undefined, isScan: boolean): (label: string) => number {
  const named = (first?.classes ?? []).filter(({ label }) => label !== '');
  const places = new Map(named.map(({ label }, place) => [label, place]));
  const taken = places.size < CLASS_COLOURS.length / 2 ? places.size : 0;
  const standard = isScan && first?.name.toLowerCase() === 'classification' ? LAS_CLASS_COLOURS : undefined;
  return (label) => {
    if (label === '') return MISSING_COLOUR;
    const seed = /^\d{1,9}$/.test(label) ? Number(label) : hashText(label);
    const place = places.get(label) ?? taken + (seed % (CLASS_COLOURS.length - taken));
    return standard?.get(label) ?? CLASS_COLOURS[place % CLASS_COLOURS.length];
  };
}
