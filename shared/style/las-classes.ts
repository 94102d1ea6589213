import type { Description } from '../data/description.ts';
import { fromHex } from './colour.ts';

/** What surveyors expect of the standard LAS classes: brown ground, green vegetation, blue water. */
export const LAS_CLASS_COLOURS: ReadonlyMap<string, number> = new Map(
  'b4b7bd 9da3ad b08552 a6d96a 5cb85c 22823f e8794a e040c8 e23b3b 3d8de0 8a5fb0 666b75 f2e266 f2c230 c98f2b f7a6a0 55c7cf b0308c'
    .split(' ')
    .map((colour, code) => [String(code), fromHex(colour)]),
);

/** Of LAS 1.4. Codes 8 and 12, which it reserves, have the meanings of earlier versions. */
const NAMES = [
  'Never classified',
  'Unclassified',
  'Ground',
  'Low vegetation',
  'Medium vegetation',
  'High vegetation',
  'Building',
  'Low noise',
  'Model key point',
  'Water',
  'Rail',
  'Road surface',
  'Overlap',
  'Wire guard',
  'Wire conductor',
  'Transmission tower',
  'Wire connector',
  'Bridge deck',
  'High noise',
  'Overhead structure',
  'Ignored ground',
  'Snow',
  'Temporal exclusion',
];

export function hasLasClasses({ kind }: Description, column: string): boolean {
  return kind === 'scan' && column.toLowerCase() === 'classification';
}

/** A class as people know it, such as `2 Ground`. Filters and exports use its label alone. */
export function className(description: Description, column: string, label: string): string {
  const name = hasLasClasses(description, column) && /^\d+$/.test(label) && NAMES[Number(label)];
  return name ? `${label} ${name}` : label;
}
