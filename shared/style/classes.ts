import { findElement } from '../chemistry/elements.ts';
import type { ColumnSummary } from '../data/dataset.ts';
import { numbersOf } from '../data/fields.ts';
import type { Column } from '../data/frame.ts';
import { fromHex, MISSING_COLOUR } from './colour.ts';
import { CLASS_COLOURS, LAS_CLASS_COLOURS } from './palettes.ts';

/** Whole numbers in a span up to this are looked up in a table. */
const TABLE_SPAN = 4096;
/** Bounds what is remembered of a column whose values all differ. */
const MOST_REMEMBERED = 4096;

/** Writes `convert(label)` for each ball, working it out once for each class. A missing number's label is ''. */
export function mapClasses(
  column: Column,
  out: Uint32Array | Float32Array,
  convert: (label: string) => number,
): void {
  if (column.kind === 'text') {
    const byLabel = Float64Array.from(column.labels, convert);
    const { values } = column;
    for (let ball = 0; ball < values.length; ball++) out[ball] = byLabel[values[ball]];
    return;
  }
  const others = new Map<number | bigint, number>();
  const convertOther = (value: number | bigint): number => {
    const result = others.get(value) ?? convert(Number.isNaN(value) ? '' : String(value));
    if (others.size < MOST_REMEMBERED) others.set(value, result);
    return result;
  };
  const values = numbersOf(column);
  const small = new Float64Array(Math.min(TABLE_SPAN, values.length)).fill(Number.NaN);
  for (let ball = 0; ball < values.length; ball++) {
    const slot = values[ball] | 0;
    if (slot !== values[ball] || slot < 0 || slot >= small.length) {
      out[ball] = convertOther(column.values[ball]);
      continue;
    }
    if (Number.isNaN(small[slot])) small[slot] = convert(String(slot));
    out[ball] = small[slot];
  }
}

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
