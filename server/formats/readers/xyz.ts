import { ELEMENTS, findElement } from '#shared/chemistry/elements';
import { textColumn } from '#shared/data/columns';
import type { Cell, Column } from '#shared/data/frame';
import { AtomLines } from '../atoms/atom-lines.ts';
import { guessElement, isBeadName, isVirtualSite } from '../atoms/atom-names.ts';
import { isTooCrowded } from '../atoms/complete-elements.ts';
import { addElementsOfMasses } from '../atoms/masses.ts';
import { readTitle } from '../atoms/title-values.ts';
import { relabel } from '../columns/text-builder.ts';
import { quote } from '../format-error.ts';
import { distinctNames, frameOf, numbersOf, XYZ } from '../frames/assemble.ts';
import { cellOfVectors } from '../frames/cell.ts';
import { parsedFrameOf } from '../frames/named-fields.ts';
import { usualSymbol } from '../frames/roles.ts';
import type { Input } from '../input/input.ts';
import { checkSize } from '../limits.ts';
import type { ParsedFrame } from '../reader.ts';
import { words } from '../text/characters.ts';
import { parseNumber } from '../text/decimal.ts';
import type { Fields } from '../text/fields.ts';
import type { Lines } from '../text/lines.ts';
import { type RowField, readRows, rowFields } from '../text/rows.ts';

const COUNT_LINE = /^\s*(\d+)(\s+[^-+.\d\s].*|\s*)$/;

/** Tells atoms from point text, which may also be named `.xyz` and start with a count. */
export function resemblesXyz(lines: readonly string[]): boolean {
  const [count, comment, first] = lines.slice(lines.findIndex((line) => line.trim()));
  if (first === undefined || !COUNT_LINE.test(count)) return false;
  if (/\b(properties|lattice)\s*=/i.test(comment) || Number(count) === 0) return true;
  const numbers = (line: string): number =>
    words(line).filter((word) => !Number.isNaN(parseNumber(word))).length;
  if (/^\s*[a-z*]/i.test(first)) return numbers(first) > 0;
  // A second whole number, or a name, shows that the first is no element but counts the atoms.
  if (/^\s*\d+\s+(\d+(\s+\S*\.\S+){3}\s*$|[a-z])/i.test(first) && Number(words(first)[0]) <= 2) return false;
  return /^\s*\d{1,3}\s/.test(first) && numbers(first) >= 4 && numbers(comment) !== words(first).length;
}

/** XYZ, and extended XYZ, whose comment line gives each frame's columns and cell. */
export async function* readXyz(input: Input): AsyncGenerator<ParsedFrame> {
  const lines = new AtomLines(input);
  while (await lines.readFilled()) {
    if (lines.startsWith('VEC')) continue;
    const count = Number(COUNT_LINE.exec(lines.text())?.[1]);
    if (Number.isNaN(count))
      throw lines.fail(`expected the number of atoms, found ${quote(lines.text().trim())}`);
    checkSize(lines, count);
    const comment = await lines.expect('the comment line');
    const properties = keyValue(comment, 'properties');
    const columns = properties?.includes(':')
      ? await readRows(lines, count, listedFields(lines, properties))
      : await readPlain(lines, count);
    nameSpecies(columns, /^\s*Atoms\. Timestep/.test(comment));
    addElementsOfMasses(columns);
    const { frame, description } = parsedFrameOf(columns, XYZ, 'particles');
    if (columns.has('element')) {
      if (!description.roles.radius) Object.assign(description, { kind: 'molecule', unit: 'Å' });
      description.roles.element = 'element';
    }
    if (columns.has('atom')) description.roles.atomName = 'atom';
    const { timeUnit, ...moment } = readTitle(comment);
    yield {
      frame: Object.assign(frame, moment, { cell: cellOf(comment) }),
      description: Object.assign(description, { timeUnit }),
    };
  }
}

function keyValue(comment: string, key: string): string | undefined {
  const pattern = `(?:^|\\s)"?${key}"?\\s*=\\s*("[^"]*"|'[^']*'|\\{[^}]*\\}|\\[[-+\\w\\s.,[\\]]*\\]|\\S+)`;
  return new RegExp(pattern, 'i')
    .exec(comment)?.[1]
    .replace(/["'{}[\],]/g, ' ')
    .trim();
}

function cellOf(comment: string): Cell | undefined {
  const values = (key: string): string[] => words(keyValue(comment, key) ?? '');
  const cell = cellOfVectors(values('lattice').map(Number));
  if (!cell) return undefined;
  const [x = 0, y = 0, z = 0] = values('origin').map((value) => Number(value) || 0);
  const [a = true, b = a, c = a] = values('pbc').map((value) => /^[t1]/i.test(value));
  return { ...cell, origin: [x, y, z], periodic: [a, b, c] };
}

/** `species:S:1:pos:R:3` lists each property's name, type and number of fields. */
function listedFields(lines: Lines, properties: string): RowField[] {
  const parts = properties.split(':');
  const listed: { name: string; text: boolean }[] = [];
  for (let at = 0; at < parts.length && parts[at]; at += 3) {
    const [name, type = '', count] = parts.slice(at, at + 3);
    if (!/^[SRIL]$/i.test(type) || !/^\d+$/.test(count))
      throw lines.fail(`the property ${quote(name)} has no valid type and count`);
    checkSize(lines, 0, listed.length + Number(count));
    for (const part of partNames(name, Number(count))) listed.push({ name: part, text: /[SL]/i.test(type) });
  }
  const names = distinctNames(listed.map(({ name }) => name));
  if (!XYZ.every((axis) => names.includes(axis))) throw lines.fail('Properties does not list pos:R:3');
  return rowFields(
    lines,
    names,
    XYZ,
    names.filter((_, index) => listed[index].text),
  );
}

function partNames(name: string, count: number): string[] {
  if (count === 1) return [/^(species|element)$/i.test(name) ? 'species' : name];
  if (count !== 3) return Array.from({ length: count }, (_, index) => `${name} ${index + 1}`);
  if (/^pos(itions?)?$/i.test(name)) return XYZ;
  return /^colou?r$/i.test(name) ? ['red', 'green', 'blue'] : XYZ.map((axis) => `${name} ${axis}`);
}

/** Further fields are kept as far as the first atom has numbers in them. */
async function readPlain(lines: Lines, count: number): Promise<Map<string, Column>> {
  const names = ['species', ...XYZ];
  if (count > 0 && (await lines.readFilled())) {
    for (const word of words(lines.text()).slice(4, 64)) {
      if (Number.isNaN(parseNumber(word))) break;
      names.push(`column ${names.length + 1}`);
    }
    lines.back();
  }
  const layout = rowFields(lines, names, XYZ, ['species']);
  let ragged = false;
  const pad = (fields: Fields): void => {
    if (fields.count < 4 || fields.count >= layout.length || (lines.unterminated && !ragged)) return;
    ragged = true;
    fields.padTo(layout.length);
  };
  return readRows(lines, count, layout, pad);
}

/** A species may be a symbol, an atomic number, an atom's name or a simulation's own type. */
function nameSpecies(columns: Map<string, Column>, numberedTypes: boolean): void {
  const ofNumber = (number: number): string => ELEMENTS[number - 1]?.symbol ?? '';
  const species = columns.get('species');
  const numbers = columns.get('Z');
  if (species?.kind !== 'text') {
    const values = numbers && numbersOf(numbers);
    if (values)
      columns.set(
        'element',
        textColumn(values.length, (row) => ofNumber(values[row])),
      );
    return;
  }
  columns.delete('species');
  const isPlain = (label: string): boolean =>
    findElement(label) !== undefined || /^(\*|xx?|bq)$/i.test(label);
  // A backbone's names, N, CA, C and O, are all symbols too.
  const isAtomName = (label: string, index: number): boolean =>
    /^[HCNO][A-Z]$/.test(label) &&
    isTooCrowded(frameOf(columns, XYZ), species, species.values.indexOf(index), label);
  if (species.labels.every(isPlain) && !species.labels.some(isAtomName)) {
    columns.set('element', relabel(species, usualSymbol));
    return;
  }
  const guess = (label: string): string => {
    if (/^\d+$/.test(label)) return numberedTypes ? '' : ofNumber(Number(label));
    return /^[a-z]{4}/i.test(label) ? '' : guessElement(label, 'UNK');
  };
  const known = species.labels.every(
    (label) => isPlain(label) || isVirtualSite(label, 'UNK') || (guess(label) && !isBeadName(label, 'UNK')),
  );
  if (known)
    columns.set(
      'element',
      relabel(species, (label) => guess(label) || (isPlain(label) ? usualSymbol(label) : '')),
    );
  columns.set(known ? 'atom' : columns.has('type') ? 'species' : 'type', species);
}
