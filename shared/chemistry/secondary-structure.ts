import { allInOrder, inTurn, inTurns } from '../async/time-slices.ts';
import type { ChunkedFrame, Piece } from '../data/dataset.ts';
import type { Description } from '../data/description.ts';
import { findColumn, presentColumns } from '../data/fields.ts';
import type { Column } from '../data/frame.ts';
import type { LoadPiece } from '../data/piece-cache.ts';
import { residueKind } from './atom-classes.ts';
import { createUnwrap } from './cell.ts';
import { assignStructure } from './kabsch-sander.ts';
import { frameKey, residuesPiece } from './residues.ts';

/** A residue's structure is its place in this list. */
export const STRUCTURES = ['coil', 'helix', 'strand'] as const;
/** The column in which readers put what a file's records say: `helix`, `strand` or `coil`. */
export const SECONDARY_STRUCTURE = 'secondary structure';

/** An amino acid in `backbonePiece` is its residue, the balls of its N, CA, C and O, and a 1 for proline. */
export const BACKBONE_STRIDE = 6;
/** Stands for an atom that a residue lacks. */
export const NO_BALL = 0xffffffff;
/** The force fields have other names for the oxygen at a chain's end. */
const SLOTS = new Map(Object.entries({ N: 1, CA: 2, C: 3, O: 4, OT1: 4, OC1: 4, O1: 4 }));

function byLabel(column: Column, convert: (label: string) => number): (ball: number) => number {
  if (column.kind !== 'text') return () => 0;
  const converted = column.labels.map(convert);
  return (ball) => converted[column.values[ball]];
}

/** The amino acids in the file's order, `BACKBONE_STRIDE` numbers each. Of alternate locations, the first counts. */
export function backbonePiece(
  frame: ChunkedFrame,
  description: Description,
  load: LoadPiece,
): Piece<Uint32Array> {
  const { roles } = description;
  const names = presentColumns(frame, [roles.residueName, roles.atomName]);
  const residuesOfBalls = residuesPiece(frame, description, load);
  const pieces = (chunk: number): Piece<Column>[] => names?.map((name) => frame.column(name, chunk)) ?? [];

  async function gather(): Promise<Uint32Array> {
    const residues = await load(residuesOfBalls);
    const found = new Map<number, { entry: number[]; rows: number[] }>();
    await allInOrder(names ? frame.chunks.length : 0, async (chunk) => {
      const [residueNames, atomNames, rows] = await Promise.all(
        [...pieces(chunk), frame.rows(chunk)].map(load),
      );
      const kindOf = byLabel(residueNames, (name) =>
        residueKind(name) !== 'protein' ? 0 : /PRO$|^HYP/.test(name) ? 2 : 1,
      );
      const slotOf = byLabel(atomNames, (name) => SLOTS.get(name.trim()) ?? 0);
      const { first, count } = frame.chunks[chunk];
      await inTurn(() => {
        for (let ball = 0; ball < count; ball++) {
          const slot = slotOf(ball);
          if (slot === 0 || kindOf(ball) === 0) continue;
          const [residue, row] = [residues[first + ball], Number(rows.values[ball])];
          const own = found.get(residue) ?? {
            entry: [residue, NO_BALL, NO_BALL, NO_BALL, NO_BALL, kindOf(ball) - 1],
            rows: [],
          };
          found.set(residue, own);
          if (own.rows[slot] < row) continue;
          own.rows[slot] = row;
          own.entry[slot] = first + ball;
        }
      });
    });
    const entries = [...found.values()].map(({ entry }) => entry);
    return inTurn(() => Uint32Array.from(entries.sort(([a], [b]) => a - b).flat()));
  }

  return { key: `backbone:${residuesOfBalls.key}:${frameKey(frame, pieces)}`, load: gather };
}

async function fromRecords(
  frame: ChunkedFrame,
  residues: Uint32Array,
  load: LoadPiece,
  out: Uint32Array,
): Promise<void> {
  await allInOrder(frame.chunks.length, async (chunk) => {
    const column = await load(frame.column(SECONDARY_STRUCTURE, chunk));
    const structureOf = byLabel(column, (label) =>
      Math.max(0, (STRUCTURES as readonly string[]).indexOf(label)),
    );
    const { first, count } = frame.chunks[chunk];
    await inTurn(() => {
      for (let ball = 0; ball < count; ball++) out[residues[first + ball]] = structureOf(ball);
    });
  });
}

async function fromCoordinates(
  frame: ChunkedFrame,
  backbone: Uint32Array,
  load: LoadPiece,
  out: Uint32Array,
): Promise<void> {
  const count = backbone.length / BACKBONE_STRIDE;
  const atoms = new Float64Array(12 * count).fill(Number.NaN);
  await allInOrder(count > 0 ? frame.chunks.length : 0, async (chunk) => {
    const { x, y, z } = await load(frame.positions(chunk));
    const { first } = frame.chunks[chunk];
    await inTurn(() => {
      for (let atom = 0; atom < 4 * count; atom++) {
        const ball = backbone[BACKBONE_STRIDE * (atom >> 2) + 1 + (atom & 3)] - first;
        if (ball >= 0 && ball < x.length) atoms.set([x[ball], y[ball], z[ball]], 3 * atom);
      }
    });
  });
  const prolines = Uint8Array.from({ length: count }, (_, acid) => backbone[BACKBONE_STRIDE * acid + 5]);
  const structures = await inTurns(assignStructure(atoms, prolines, createUnwrap(frame.cell)));
  for (let acid = 0; acid < count; acid++) out[backbone[BACKBONE_STRIDE * acid]] = structures[acid];
}

/**
 * The place in `STRUCTURES` of each residue of `residuesPiece`: by the file's records or, where it has none, from
 * this frame's coordinates, which `spatial` then says.
 */
export function structurePiece(
  frame: ChunkedFrame,
  description: Description,
  load: LoadPiece,
): Piece<Uint32Array> & { spatial: boolean } {
  const spatial = !findColumn(frame, SECONDARY_STRUCTURE);
  const backbone = backbonePiece(frame, description, load);
  const key = frameKey(frame, (chunk) => [
    spatial ? frame.positions(chunk) : frame.column(SECONDARY_STRUCTURE, chunk),
  ]);
  return {
    key: `structure:${backbone.key}:${key}`,
    spatial,
    async load() {
      const residues = await load(residuesPiece(frame, description, load));
      const structures = new Uint32Array(residues.reduce((most, residue) => Math.max(most, residue + 1), 0));
      if (spatial) await fromCoordinates(frame, await load(backbone), load, structures);
      else await fromRecords(frame, residues, load, structures);
      return structures;
    },
  };
}
