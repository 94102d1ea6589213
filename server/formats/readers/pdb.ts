import { residueKind } from '#shared/chemistry/atom-classes';
import type { Cell, Frame } from '#shared/data/frame';
import { CutOff } from '../format-error.ts';
import { distinctBonds, frameOf, XYZ } from '../frames/assemble.ts';
import { parsedMolecule, titleTime } from '../frames/atoms.ts';
import { cellOfLengths, withoutRepeats } from '../frames/cell.ts';
import { addStructure, placeInChain, type StructureRecord } from '../frames/structure-records.ts';
import type { Input } from '../input/input.ts';
import type { ParsedFrame, ReadOptions } from '../reader.ts';
import { parseNumber } from '../text/decimal.ts';
import { Lines } from '../text/lines.ts';
import { PdbAtoms, parseHybrid } from './pdb-atoms.ts';

/** CONECT records follow the last model and hold for all, so models wait for them, up to this many atoms. */
const WAITING_ATOMS = 200_000;

export function resemblesPdb(lines: readonly string[]): boolean {
  return lines.some((line) =>
    /^(ATOM {2}|HETATM).{24}[ \d-]{4}\.|^(HEADER {4}|CRYST1 |REMARK {3}\d)/.test(line),
  );
}

/** The wwPDB format, version 3.3, and what simulation programs make of it. */
export async function* readPdb(input: Input, { growing }: ReadOptions): AsyncGenerator<ParsedFrame> {
  const lines = new Lines(input);
  let atoms = new PdbAtoms(lines);
  let cell: Cell | undefined;
  let time: number | undefined;
  let connections: number[] = [];
  let structures: StructureRecord[] = [];
  let isExperiment = false;
  let hasSymmetry = false;
  let waiting: Frame[] = [];
  let atomsRead = 0;
  let lastCount = 0;
  let inModel = false;
  let afterConnection = false;

  const isAtom = (): boolean => lines.startsWith('ATOM') || lines.startsWith('HETATM');
  const addAtom = (): boolean => {
    if (isAtom()) atoms.add();
    else return lines.startsWith('ANISOU');
    return true;
  };
  const endModel = (): void => {
    inModel = false;
    if (atoms.count === 0) return;
    const frame = frameOf(atoms.finish(), XYZ);
    addStructure(frame, structures);
    // Editors drop an entry's header and keep its space group. A simulation's box has none.
    const isEntry = isExperiment || (hasSymmetry && hasChains(frame));
    waiting.push({
      ...frame,
      ...(cell && { cell: isEntry ? withoutRepeats(cell) : cell }),
      ...(time !== undefined && { time }),
    });
    // Bonds given once hold for a trajectory, but not for another molecule.
    if (!afterConnection && lastCount > 0 && atoms.count !== lastCount) connections = [];
    atomsRead += atoms.count;
    lastCount = atoms.count;
    atoms = new PdbAtoms(lines);
  };
  const release = (): ParsedFrame[] => {
    const parsedFrames = waiting.map((frame) => parsedMolecule(withBonds(frame, connections)));
    waiting = [];
    return parsedFrames;
  };

  try {
    while (lines.next() || (await lines.read())) {
      if (isAtom()) {
        if (waiting.length > 0 && atomsRead > WAITING_ATOMS) yield* release();
        lines.back();
        if (await lines.each(addAtom)) lines.back();
        afterConnection = false;
        continue;
      }
      const record = lines.text(0, 6).trim();
      if (record === 'CONECT') {
        if (!afterConnection) connections = [];
        afterConnection = true;
        addConnections(lines, connections);
      } else if (record === 'CRYST1') {
        cell = cellOfLengths(
          [6, 15, 24, 33, 40, 47].map((from) =>
            parseNumber(lines.text(from, from + (from < 33 ? 9 : 7)).trim()),
          ),
        );
        hasSymmetry = !/^(P ?1)?$/.test(lines.text(55, 66).trim());
      } else if (record === 'HELIX' || record === 'SHEET') structures.push(readStructure(lines, record));
      else if (record === 'EXPDTA') isExperiment = !/THEORETICAL|SIMULATION|DYNAMICS/.test(lines.text());
      else if (record === 'TITLE') time = titleTime(lines.text());
      else if (record === 'END' || record === 'ENDMDL' || record.startsWith('MODEL')) {
        endModel();
        inModel = record.startsWith('MODEL');
        if (record === 'END') structures = [];
        if (record === 'END' || growing) yield* release();
      }
    }
    if (atomsRead > 0 && (inModel || atoms.count > 0) && atoms.count < lastCount) {
      throw lines.cutOff('the file ends inside a model');
    }
    if (inModel && atomsRead === 0) input.notices.add('The model has no ENDMDL, so the file may be cut off.');
  } catch (error) {
    if (error instanceof CutOff) yield* release();
    throw error;
  }
  endModel();
  yield* release();
}

function hasChains({ columns }: Frame): boolean {
  const residues = columns.get('residue');
  return (
    residues?.kind === 'text' &&
    residues.labels.some((name) => /protein|nucleic/.test(residueKind(name)) && name !== 'UNK')
  );
}

function readStructure(lines: Lines, record: 'HELIX' | 'SHEET'): StructureRecord {
  const placeAt = (from: number): number => {
    const start = Math.min(lines.start + from, lines.end);
    const number = parseHybrid(lines.bytes, start, Math.min(start + 4, lines.end));
    return placeInChain(number, lines.text(from + 4, from + 5));
  };
  const [structure, chain, first] =
    record === 'HELIX' ? (['helix', 19, 21] as const) : (['strand', 21, 22] as const);
  return { structure, chain: lines.text(chain, chain + 1).trim(), first: placeAt(first), last: placeAt(33) };
}

function addConnections(lines: Lines, pairs: number[]): void {
  const [atom, ...partners] = [6, 11, 16, 21, 26].map((from) => {
    const start = Math.min(lines.start + from, lines.end);
    return parseHybrid(lines.bytes, start, Math.min(start + 5, lines.end));
  });
  for (const partner of partners) if (!Number.isNaN(partner)) pairs.push(atom, partner);
}

function withBonds(frame: Frame, serialPairs: readonly number[]): Frame {
  const serials = frame.columns.get('serial');
  if (serialPairs.length === 0 || serials?.kind !== 'number') return frame;
  const wanted = new Set(serialPairs);
  const rows = new Map<number, number | undefined>();
  serials.values.forEach((serial, row) => {
    // A serial that has wrapped around names no one atom.
    if (wanted.has(serial)) rows.set(serial, rows.has(serial) ? undefined : row);
  });
  return { ...frame, bonds: distinctBonds(serialPairs.map((serial) => rows.get(serial))) };
}
