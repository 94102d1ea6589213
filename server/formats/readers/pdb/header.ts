import { residueKind } from '#shared/chemistry/atom-classes';
import type { Assembly } from '#shared/data/description';
import type { Cell, Frame } from '#shared/data/frame';
import { MAX_OPERATORS } from '../../atoms/assemblies.ts';
import { frameValues, readTitle } from '../../atoms/title-values.ts';
import { cellOfLengths, withoutRepeats } from '../../frames/cell.ts';
import { placeInChain, type StructureRecord } from '../../frames/structure-records.ts';
import { words } from '../../text/characters.ts';
import { parseNumber } from '../../text/decimal.ts';
import { Numbering } from './numbering.ts';

/** What a CRYST1 record says. */
export interface Crystal {
  cell?: Cell;
  hasSymmetry: boolean;
}

export function readCrystal(line: string): Crystal {
  const numbers = [6, 15, 24, 33, 40, 47].map((from) =>
    parseNumber(line.slice(from, from + (from < 33 ? 9 : 7)).trim()),
  );
  return { cell: cellOfLengths(numbers), hasSymmetry: !/^(P ?1)?$/.test(line.slice(55, 66).trim()) };
}

/** The records that describe the models after them. */
export class Header {
  structures: StructureRecord[] = [];
  assemblies: Assembly[] = [];
  /** Of the next model. */
  title: ReturnType<typeof readTitle> = {};
  #isExperiment = false;
  #operatorCount = 0;

  read(record: string, line: string): void {
    if (record === 'HELIX' || record === 'SHEET') this.structures.push(readStructure(line, record));
    else if (record === 'EXPDTA') this.#isExperiment = !/THEORETICAL|SIMULATION|DYNAMICS/.test(line);
    else if (record === 'TITLE') {
      const { time, timeUnit = 'ps' } = readTitle(line);
      // The times in titles are those of GROMACS.
      this.title = time === undefined ? {} : { time, timeUnit };
    } else if (line.startsWith('REMARK 350')) this.#readAssembly(words(line.slice(10)).join(' '));
    else if (line.startsWith('REMARK VINA RESULT:')) {
      const numbers = words(line.slice(19)).map(Number);
      const names = ['affinity', 'RMSD lower bound', 'RMSD upper bound'];
      this.title = { values: frameValues(names.map((name, index) => [name, numbers[index]] as const)) };
    }
  }

  /** Editors drop an entry's header and keep its space group. A simulation's box has none. */
  cellFor(frame: Frame, { cell, hasSymmetry }: Crystal): Cell | undefined {
    return cell && (this.#isExperiment || (hasSymmetry && hasChains(frame))) ? withoutRepeats(cell) : cell;
  }

  #readAssembly(text: string): void {
    const [label, value = ''] = text.split(':').map((part) => part.trim());
    if (label === 'BIOMOLECULE') this.assemblies.push({ name: value, column: 'chain', groups: [] });
    const assembly = this.assemblies.at(-1);
    if (!assembly) return;
    if (/(BIOLOGICAL UNIT|QUATERNARY STRUCTURE)$/.test(label)) assembly.details ??= value.toLowerCase();
    if (label.endsWith('TO CHAINS')) assembly.groups.push({ chains: [], operators: [] });
    const group = assembly.groups.at(-1);
    if (!group) return;
    if (label.endsWith('CHAINS')) {
      const chains = (value.match(/[^\s,]+/g) ?? []).map((chain) => (chain === 'NULL' ? '' : chain));
      group.chains = [...new Set([...group.chains, ...chains.filter(({ length }) => length <= 1)])];
    }
    const row = /^BIOMT([123]) *\d+(.*)/.exec(text);
    if (!row) return;
    if (row[1] === '1') group.operators.push([]);
    // An operator without its numbers makes the whole assembly be left out.
    if (this.#operatorCount++ < 3 * MAX_OPERATORS)
      group.operators.at(-1)?.push(...(row[2].match(/-?\d+\.?\d*/g) ?? []).map(Number));
  }
}

function hasChains({ columns }: Frame): boolean {
  const residues = columns.get('residue');
  return (
    residues?.kind === 'text' &&
    residues.labels.some((name) => /protein|nucleic/.test(residueKind(name)) && name !== 'UNK')
  );
}

function readStructure(line: string, record: 'HELIX' | 'SHEET'): StructureRecord {
  const placeAt = (from: number): number =>
    placeInChain(new Numbering(4).valueOf(line.slice(from, from + 4)), line.slice(from + 4, from + 5));
  const [structure, chain, first] =
    record === 'HELIX' ? (['helix', 19, 21] as const) : (['strand', 21, 22] as const);
  return { structure, chain: line.slice(chain, chain + 1).trim(), first: placeAt(first), last: placeAt(33) };
}
