import { allInOrder, inTurn } from '../async/time-slices.ts';
import { digest } from '../chunks/digest.ts';
import type { ChunkedFrame, Piece } from '../data/dataset.ts';
import type { Description } from '../data/description.ts';
import { findColumn, numbersOf } from '../data/fields.ts';
import type { Column } from '../data/frame.ts';
import type { LoadPiece } from '../data/piece-cache.ts';
import { residueColumns } from './names.ts';

/** Names the given pieces of every chunk of a frame. */
export function frameKey(frame: ChunkedFrame, pieces: (chunk: number) => { key: string }[]): string {
  return digest(frame.chunks.flatMap((_, chunk) => pieces(chunk).map(({ key }) => key)).join());
}

/** Numbers that are equal where the values are, across chunks too, since `codes` is shared. */
function comparable(column: Column, codes: Map<string, number>): ArrayLike<number> {
  if (column.kind !== 'text') return numbersOf(column);
  const byLabel = column.labels.map((label) => codes.get(label) ?? codes.set(label, codes.size).size - 1);
  const numbers = new Float64Array(column.values.length);
  for (let ball = 0; ball < numbers.length; ball++) numbers[ball] = byLabel[column.values[ball]];
  return numbers;
}

function scatter(values: ArrayLike<number>, rows: ArrayLike<number>, byRow: Float64Array): void {
  for (let ball = 0; ball < rows.length; ball++) byRow[rows[ball]] = values[ball];
}

const [SKIPPED, CONTINUES, STARTS] = [0, 1, 2];

function markChanges(byRow: Float64Array, states: Uint32Array): void {
  let previous = byRow[states.findIndex((state) => state !== SKIPPED)];
  for (let row = 0; row < states.length; row++) {
    if (states[row] === SKIPPED || Object.is(byRow[row], previous)) continue;
    states[row] = STARTS;
    previous = byRow[row];
  }
}

async function numberResidues(frame: ChunkedFrame, names: string[], load: LoadPiece): Promise<Uint32Array> {
  const { chunks } = frame;
  const rows = await allInOrder(
    chunks.length,
    async (chunk) => new Uint32Array(numbersOf(await load(frame.rows(chunk)))),
  );
  const states = new Uint32Array(frame.count + frame.skipped);
  for (const own of rows)
    await inTurn(() => {
      for (let ball = 0; ball < own.length; ball++) states[own[ball]] = CONTINUES;
    });
  const byRow = new Float64Array(states.length);
  for (const name of names) {
    const codes = new Map<string, number>();
    await allInOrder(chunks.length, async (chunk) => {
      const column = await load(frame.column(name, chunk));
      await inTurn(() => scatter(comparable(column, codes), rows[chunk], byRow));
    });
    await inTurn(() => markChanges(byRow, states));
  }
  // From here on, each row's state gives way to its residue.
  for (let row = 0, residue = 0; row < states.length; row++) {
    residue += +(states[row] === STARTS);
    states[row] = residue;
  }
  const residues = new Uint32Array(frame.count);
  for (const [chunk, own] of rows.entries())
    await inTurn(() => {
      for (let ball = 0, at = chunks[chunk].first; ball < own.length; ball++)
        residues[at++] = states[own[ball]];
    });
  return residues;
}

/**
 * Each ball's residue, counted from 0 in the file's order. A residue is a run of rows that agree in chain, number
 * and name, since the numbers alone start again in each chain and wrap round in a large GRO or PDB file.
 */
export function residuesPiece(
  frame: ChunkedFrame,
  { roles }: Description,
  load: LoadPiece,
): Piece<Uint32Array> {
  const names = [...new Set(residueColumns(roles))].flatMap((name) => findColumn(frame, name)?.name ?? []);
  const key = frameKey(frame, (chunk) => [
    frame.rows(chunk),
    ...names.map((name) => frame.column(name, chunk)),
  ]);
  return { key: `residues:${key}`, load: () => numberResidues(frame, names, load) };
}

export function countResidues(residues: Uint32Array): number {
  let count = 0;
  for (let ball = 0; ball < residues.length; ball++) if (residues[ball] >= count) count = residues[ball] + 1;
  return count;
}
