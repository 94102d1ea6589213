import { bisectRight } from 'd3-array';
import { residueKind } from '#shared/chemistry/atom-classes';
import { INSERTION_CODE, SECONDARY_STRUCTURE } from '#shared/chemistry/names';
import { STRUCTURES } from '#shared/chemistry/secondary-structure';
import { numbersOf } from '#shared/data/fields';
import type { Frame } from '#shared/data/frame';

/** A helix or strand as a file's header lists it. Its ends are from `placeInChain`. */
export interface StructureRecord {
  structure: 'helix' | 'strand';
  chain: string;
  first: number;
  last: number;
}

/** Orders residues by their numbers, and then by their insertion codes. */
export function placeInChain(number: number, insertionCode = ''): number {
  return number + (insertionCode.trim().charCodeAt(0) || 0) / 65_536;
}

/** Finds the record that holds a place in one chain, though records may overlap. */
function createLookUp(records: StructureRecord[]): (place: number) => StructureRecord | undefined {
  records.sort((a, b) => a.first - b.first);
  const firsts = records.map(({ first }) => first);
  const farthest: StructureRecord[] = [];
  for (const record of records) {
    const before = farthest.at(-1) ?? record;
    farthest.push(before.last > record.last ? before : record);
  }
  return (place) => {
    const record = farthest[bisectRight(firsts, place) - 1];
    return record?.last >= place ? record : undefined;
  };
}

/** Adds the column of secondary structure, if there are records. It is blank for what is no amino acid. */
export function addStructure({ columns }: Frame, records: readonly StructureRecord[]): void {
  const whole = records.filter(({ first, last }) => first <= last);
  const numberColumn = columns.get('residue number');
  if (whole.length === 0 || !numberColumn) return;
  const byChain = new Map<string, StructureRecord[]>(whole.map(({ chain }) => [chain, []]));
  for (const record of whole) byChain.get(record.chain)?.push(record);
  const lookUps = new Map([...byChain].map(([chain, own]) => [chain, createLookUp(own)]));

  function byLabel<Value>(name: string, convert: (label: string) => Value): (row: number) => Value {
    const column = columns.get(name);
    if (column?.kind !== 'text') return () => convert('');
    const converted = column.labels.map(convert);
    return (row) => converted[column.values[row]];
  }

  const lookUpAt = byLabel('chain', (chain) => lookUps.get(chain));
  const insertionAt = byLabel(INSERTION_CODE, (code) => placeInChain(0, code));
  const kindAt = byLabel('residue', residueKind);
  const numbers = numbersOf(numberColumn);
  const labels = [...STRUCTURES, ''];
  const values = new Uint8Array(numbers.length).map((_, row) => {
    const kind = kindAt(row);
    // A modified residue with a rare name counts as a ligand, and is still part of its helix.
    const record =
      kind === 'protein' || kind === 'ligand' ? lookUpAt(row)?.(numbers[row] + insertionAt(row)) : undefined;
    return labels.indexOf(record?.structure ?? (kind === 'protein' ? 'coil' : ''));
  });
  columns.set(SECONDARY_STRUCTURE, { kind: 'text', values, labels });
}
