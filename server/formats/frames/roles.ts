import { findElement } from '#shared/chemistry/elements';
import type { Description, Roles } from '#shared/data/description';
import type { Column, NumberArray } from '#shared/data/frame';
import { firstLabel, labelCount } from '#shared/data/packed-labels';
import { relabel } from '../columns/text-builder.ts';
import { plainName } from './axes.ts';

const MAX_CLASSES = 1000;
/** A column with more texts than this, such as dates, gives the colours only if no other can. */
const LEGIBLE_CLASSES = 30;
/** So few whole numbers are labels whatever they are. More must be numbered without gaps. */
const FEW_LABELS = 12;
const AMOUNTS =
  /\b(n|num|number|counts?|total|age|year|time|frame|step|intensity|score|size|red|green|blue|[rgbxyz])\b/;
const CLASS_NAMES =
  /^(.* )?(type|class|classification|cluster|clusters|label|category|group|species|kind|phase|leiden|louvain)( id| name)?$/;
const COLOUR_NAMES = ['r|red', 'g|green', 'b|blue'].map(
  (name) => new RegExp(`^(diffuse |colou?r |rgb )?(${name})f?$`),
);
const VELOCITY_NAMES = ['x|0', 'y|1', 'z|2'].map(
  (axis) => new RegExp(`^(v|vel|velo|velocity|velocities) ?(${axis})$`),
);
const HEX_COLOUR = /^(#[\da-f]{3}|#[\da-f]{6}|)$/i;

/** Guesses what columns mean from their names and values. Element symbols are put in their usual case. */
export function guessRoles(
  columns: Map<string, Column>,
  kind?: Description['kind'],
): Pick<Description, 'roles' | 'colourMax'> {
  const entries = [...columns].map(([name, column]) => ({ name, plain: plainName(name), column }));
  const find = (pattern: RegExp, test: (column: Column) => boolean = () => true): string | undefined =>
    entries.find(({ plain, column }) => pattern.test(plain) && test(column))?.name;
  const triple = (patterns: RegExp[]): string[] => {
    const names = patterns.flatMap((pattern) => find(pattern, isNumbers) ?? []);
    return names.length === 3 ? names : [];
  };
  const colours = triple(COLOUR_NAMES);
  const colourMax = colourScale(colours.map((name) => columns.get(name)?.values as NumberArray));
  const [red, green, blue] = colourMax ? colours : [];
  const [velocityX, velocityY, velocityZ] = triple(VELOCITY_NAMES);
  const element = find(/^(element|elem|symbol|species|atom)( symbol)?$/, isElements);
  const symbols = element && columns.get(element);
  if (symbols && symbols.kind === 'text') columns.set(element, relabel(symbols, usualSymbol));
  const roles: Roles = {
    id:
      find(/^(id|uid|uuid|identifier)$/) ??
      find(
        /^(?!(point )?source)(.+ id|(point|particle|atom|cell|sample|object)id|barcode|serial)$/,
        mayBeUnique,
      ) ??
      find(/^(index|unnamed 0|name)$/, mayBeUnique),
    element,
    radius: find(/^(radius|radii|rad)$/, isNumbers),
    diameter: find(/^(diameter|diam)$/, isNumbers),
    red,
    green,
    blue,
    hexColour: find(/^/, isHexColours),
    category:
      find(CLASS_NAMES, isClasses) ??
      find(/^/, (column) => isTextClasses(column, LEGIBLE_CLASSES)) ??
      find(/^/, (column) => isTextClasses(column, MAX_CLASSES)) ??
      (kind === 'table'
        ? entries.find(({ name, column }) => column.kind === 'number' && holdsLabels(name, column.values))
            ?.name
        : undefined),
    velocityX,
    velocityY,
    velocityZ,
  };
  return { roles: definedRoles(roles), ...(colourMax && { colourMax }) };
}

function definedRoles(roles: Roles): Roles {
  return Object.fromEntries(Object.entries(roles).filter(([, name]) => name !== undefined));
}

export function usualSymbol(label: string): string {
  return findElement(label) ? label[0].toUpperCase() + label.slice(1).toLowerCase() : label;
}

/** The value of full colour. Many programs put 8-bit colour in 16-bit fields, or write zeros for none. */
function colourScale(channels: readonly NumberArray[]): number | undefined {
  let max = 0;
  for (const values of channels) {
    // Past this, no later value of an unsigned type can change the answer.
    const enough = values instanceof Uint8Array ? 1 : values instanceof Uint16Array ? 255 : Infinity;
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      if (value < 0) return undefined;
      if (value > max) max = value;
      if (max > enough) break;
    }
  }
  return max > 0 ? [1, 255, 65535].find((full) => max < full + 1) : undefined;
}

function isNumbers(column: Column): boolean {
  return column.kind === 'number';
}

function isElements(column: Column): boolean {
  return (
    column.kind === 'text' &&
    labelCount(column) < MAX_CLASSES &&
    column.labels.every((label) => findElement(label))
  );
}

function isHexColours(column: Column): boolean {
  return (
    column.kind === 'text' &&
    HEX_COLOUR.test(firstLabel(column) ?? '') &&
    column.labels.some(Boolean) &&
    column.labels.every((label) => HEX_COLOUR.test(label))
  );
}

function isClasses(column: Column): boolean {
  if (column.kind === 'text') return labelCount(column) > 1 && labelCount(column) <= MAX_CLASSES;
  if (column.kind === 'bigint') return false;
  const { values } = column;
  if (values instanceof Uint8Array) return values.some((value) => value !== values[0]);
  return wholeClasses(values).length > 1;
}

/** The distinct values, or none if they are too many or not all whole. */
export function wholeClasses(values: ArrayLike<number>): number[] {
  const seen = new Set<number>();
  for (let index = 0; index < values.length; index++) {
    if (Number.isNaN(values[index]) || (index > 0 && values[index] === values[index - 1])) continue;
    if (values[index] % 1 !== 0 || seen.add(values[index]).size > MAX_CLASSES) return [];
  }
  return [...seen];
}

/** Whether a column's numbers name classes, as those of clusters do, and measure nothing. */
export function holdsLabels(name: string, values: ArrayLike<number>): boolean {
  const plain = plainName(name);
  if (CLASS_NAMES.test(plain)) return wholeClasses(values).length > 0;
  const classes = AMOUNTS.test(plain) ? [] : wholeClasses(values);
  if (classes.length < 2 || classes.length * 3 > values.length) return false;
  return classes.length <= FEW_LABELS || areNumbered(classes);
}

/** Whether classes are numbered from -1, 0 or 1, with hardly a gap. */
export function areNumbered(classes: readonly number[]): boolean {
  const [least, most] = [Math.min(...classes), Math.max(...classes)];
  return Math.abs(least) <= 1 && classes.length > 0.9 * (most - least);
}

function isTextClasses(column: Column, most: number): boolean {
  if (column.kind !== 'text' || !isClasses(column) || isHexColours(column)) return false;
  return column.labels.length <= Math.min(most, column.values.length / 2);
}

/** Looks only at the first rows. The dataset's writer checks them all. */
function mayBeUnique({ values }: Column): boolean {
  const first = values.subarray(0, 1000);
  return new Set<number | bigint>(first).size === first.length;
}
