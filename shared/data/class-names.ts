import type { Description } from './description.ts';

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

/** The labels of the classes that are called so, as `Ground` or `2 Ground`, or else whose names end so, as in `vegetation`. */
export function classesNamed(description: Description, column: string, text: string): string[] {
  if (!hasLasClasses(description, column)) return [];
  const wanted = text.toLowerCase();
  const names = NAMES.map((name) => name.toLowerCase());
  const exact = names.findIndex((name, code) => wanted === name || wanted === `${code} ${name}`);
  if (exact >= 0) return [String(exact)];
  return names.flatMap((name, code) => (name.endsWith(` ${wanted}`) ? String(code) : []));
}
