import type { Cell } from '#shared/data/frame';
import { FormatError, quote } from '../../format-error.ts';
import { operationsOfHall } from './hall.ts';
import { type Operation, parseOperation } from './operations.ts';
import { SPACE_GROUPS } from './space-groups.ts';
import { itemOf, type Tables } from './tables.ts';

/** Up to here, a group's number does not say which axis is which. */
const LAST_ORTHORHOMBIC = 74;

/** A monoclinic group goes by its short name too, an old name of a cubic one lacks the bar, and five have new names. */
function isNamed({ number, name }: (typeof SPACE_GROUPS)[number], written: string): boolean {
  const short = number <= 15 ? name.replace(/^(.)1(.+)1$/, '$1$2') : name.replace(/(?<=[a-z])-3/, '3');
  const doubleGlide = { 39: 'Aem2', 41: 'Aea2', 64: 'Cmce', 67: 'Cmme', 68: 'Ccce' }[number];
  const isStandard = SPACE_GROUPS.find((other) => other.number === number)?.name === name;
  return [name, short, isStandard && doubleGlide].some((each) => each && each.toLowerCase() === written);
}

/** The Hall symbols of the group that the file names: two, if it has two origins and the file names neither. */
function hallSymbols(item: (...items: string[]) => string, { vectors: [, , c] }: Cell): string[] {
  const [written, suffix = item('it_coordinate_system_code')] = item(
    'name_h-m_alt',
    'space_group_name_h-m',
    'name_h-m_ref',
  )
    .replace(/ ([SZHR])$/, ':$1')
    .replace(/[\s_()]/g, '')
    .split(':');
  const number = Number(item('it_number', 'int_tables_number'));
  const named = SPACE_GROUPS.filter((group) => isNamed(group, written.toLowerCase()));
  const isPlain = number <= 2 || number > LAST_ORTHORHOMBIC;
  const groups =
    named.length > 0 ? named : SPACE_GROUPS.filter((group) => isPlain && group.number === number);
  const symbols = groups.map(({ hall }) => hall);
  if (symbols.length !== 2) return symbols.slice(0, 1);
  if (groups[0].name.startsWith('R')) return [symbols[Math.hypot(c[0], c[1]) > 0.01 * c[2] ? 1 : 0]];
  if (/^[1S]/i.test(suffix)) return [symbols[0]];
  return /^[2Z]/i.test(suffix) ? [symbols[1]] : symbols;
}

/** The file's own operations, or else those of its space group, for each origin that it may mean. */
export function readSymmetry(tables: Tables, cell: Cell, file: string): Operation[][] {
  const listed = ['space_group_symop', 'symmetry_equiv']
    .map((category) =>
      tables.rows(category).flatMap((row) => itemOf(row, 'operation_xyz', 'pos_as_xyz') || []),
    )
    .find((texts) => texts.length > 0)
    ?.map((text) => {
      const operation = parseOperation(text);
      if (operation) return operation;
      throw new FormatError(
        file,
        undefined,
        `the symmetry operation ${quote(text)} is not of the form -x,y+1/2,z`,
      );
    });
  if (listed) return [listed];
  const item = (...items: string[]): string =>
    (itemOf(tables.rows('space_group')[0], ...items) || itemOf(tables.rows('symmetry')[0], ...items)).slice(
      0,
      100,
    );
  const own = operationsOfHall(
    item('name_hall', 'space_group_name_hall')
      .replace(/[\s_]+/g, ' ')
      .trim(),
  );
  return own ? [own] : hallSymbols(item, cell).map((symbol) => operationsOfHall(symbol) ?? []);
}
