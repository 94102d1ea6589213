import { allInOrder, inTurn, inTurns } from '../async/time-slices.ts';
import type { ChunkedFrame, Piece } from '../data/dataset.ts';
import type { Description } from '../data/description.ts';
import { findColumn, presentColumns } from '../data/fields.ts';
import type { Column } from '../data/frame.ts';
import type { LoadPiece } from '../data/piece-cache.ts';
import { residueKind } from './atom-classes.ts';
import { createUnwrap } from './cell.ts';
import { SECONDARY_STRUCTURE } from './names.ts';
import { countResidues, frameKey, residuesPiece } from './residues.ts';

/** A residue's structure is its place in this list. */
export const STRUCTURES = ['coil', 'helix', 'strand'] as const;

/** An amino acid in `backbonePiece` is its residue, the balls of its N, CA, C and O, and a 1 for proline. */
const BACKBONE_STRIDE = 6;
/** Stands for an atom that a residue lacks. */
const NO_BALL = 0xffffffff;
/** The force fields have other names for the oxygen at a chain's end. */
const SLOTS = new Map(Object.entries({ N: 1, CA: 2, C: 3, O: 4, OT1: 4, OC1: 4, O1: 4 }));

const loadAssigner = (): Promise<typeof import('./kabsch-sander.ts')> => import('./kabsch-sander.ts');

function byLabel(column: Column, convert: (label: string) => number): (ball: number) => number {
  if (column.kind !== 'text') return () => 0;
  const converted = column.labels.map(convert);
  return (ball) => converted[column.values[ball]];
}

/** The amino acids in the file's order, `BACKBONE_STRIDE` numbers each. Of alternate locations, the first counts. */
function backbonePiece(frame: ChunkedFrame, description: Description, load: LoadPiece): Piece<Uint32Array> {
  const { roles } = description;
  const names = presentColumns(frame, [roles.residueName, roles.atomName]);
  const residuesOfBalls = residuesPiece(frame, description, load);
  const pieces = (chunk: number): Piece<Column>[] => names?.map((name) => frame.column(name, chunk)) ?? [];

  async function gather(): Promise<Uint32Array> {
    const residues = await load(residuesOfBalls);
    // An entry for every residue at first, and beside each ball the row that it came from.
    const entries = new Uint32Array(BACKBONE_STRIDE * countResidues(residues)).fill(NO_BALL);
    const entryRows = entries.slice();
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
          const entry = BACKBONE_STRIDE * residues[first + ball];
          const row = Number(rows.values[ball]);
          if (entryRows[entry + slot] < row) continue;
          entryRows[entry + slot] = row;
          entries[entry] = residues[first + ball];
          entries[entry + slot] = first + ball;
          entries[entry + 5] = kindOf(ball) - 1;
        }
      });
    });
    let filled = 0;
    for (let entry = 0; entry < entries.length; entry += BACKBONE_STRIDE)
      if (entries[entry] !== NO_BALL)
        for (let at = entry; at < entry + BACKBONE_STRIDE; at++) entries[filled++] = entries[at];
    return entries.slice(0, filled);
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
        if (ball < 0 || ball >= x.length) continue;
        atoms[3 * atom] = x[ball];
        atoms[3 * atom + 1] = y[ball];
        atoms[3 * atom + 2] = z[ball];
      }
    });
  });
  const prolines = new Uint8Array(count).map((_, acid) => backbone[BACKBONE_STRIDE * acid + 5]);
  const { assignStructure } = await loadAssigner();
  const structures = await inTurns(assignStructure(atoms, prolines, createUnwrap(frame.cell)));
  for (let acid = 0; acid < count; acid++) out[backbone[BACKBONE_STRIDE * acid]] = structures[acid];
}

/**
 * The place in `STRUCTURES` of each residue of `residuesPiece`: by the file's records or, where it has none, from
 * this frame's coordinates.
 */
export function structurePiece(
  frame: ChunkedFrame,
  description: Description,
  load: LoadPiece,
): Piece<Uint32Array> {
  const spatial = !findColumn(frame, SECONDARY_STRUCTURE);
  const backbone = backbonePiece(frame, description, load);
  const key = frameKey(frame, (chunk) => [
    spatial ? frame.positions(chunk) : frame.column(SECONDARY_STRUCTURE, chunk),
  ]);
  return {
    key: `structure:${backbone.key}:${key}`,
    async load() {
      const [residues] = await Promise.all([
        load(residuesPiece(frame, description, load)),
        // Fetched alongside, which saves a round trip.
        spatial ? loadAssigner() : frame.chunks.length > 0 && load(frame.column(SECONDARY_STRUCTURE, 0)),
      ]);
      const structures = new Uint32Array(countResidues(residues));
      if (spatial) await fromCoordinates(frame, await load(backbone), load, structures);
      else await fromRecords(frame, residues, load, structures);
      return structures;
    },
  };
}
