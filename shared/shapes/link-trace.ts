import { inTurn } from '../async/time-slices.ts';
import type { Column, NumberArray } from '../data/frame.ts';
import { HUE_BITS, mixColours, SHOWN } from '../style/colour.ts';
import { classValues, inBatches, type ShapeMembers, type StickLinks } from './shape.ts';
import { STICKS_PER_SPAN, TRACE_REACH } from './trace-atoms.ts';

/** A trace atom this near the one before is an alternate location of it. */
const SAME_RESIDUE = 2;

interface Residues {
  positions: Float32Array;
  atomNames: Column;
  /** Each atom's row in the file, which is the order along the chain. */
  rows: NumberArray;
  chains?: Column;
}

/** Unbroken runs of trace atoms, in the file's order. */
function findRuns({ positions, atomNames, rows }: Residues, chainOf: Float32Array): number[][] {
  const reach = classValues(atomNames, rows.length, (name) => TRACE_REACH.get(name.trim()) ?? 0);
  const atoms = Array.from(reach.keys());
  const runs: number[][] = [];
  // Proteins and nucleic acids run apart, so a phosphorylated residue does not break its chain.
  const open = new Map<number, number[]>();
  for (const atom of atoms.sort((a, b) => rows[a] - rows[b])) {
    const run = open.get(reach[atom]);
    const last = run?.at(-1) ?? atom;
    const gap = Math.hypot(
      ...[0, 1, 2].map((axis) => positions[3 * atom + axis] - positions[3 * last + axis]),
    );
    if (run && chainOf[atom] === chainOf[last] && gap <= reach[atom]) {
      if (gap > SAME_RESIDUE) run.push(atom);
    } else {
      runs.push([atom]);
      open.set(reach[atom], runs[runs.length - 1]);
    }
  }
  // The phosphates of a ligand or a few lipids are no chain.
  return runs.filter((run) => run.length > 2);
}

/** The stretches from each residue to the next, as four atoms each: the one before, its two ends, and the one after. */
function findSpans(residues: Residues): Uint32Array {
  let seen = 0;
  const runs = findRuns(
    residues,
    classValues(residues.chains, residues.rows.length, () => seen++),
  );
  const spans = new Uint32Array(4 * runs.reduce((sum, run) => sum + run.length - 1, 0));
  let span = 0;
  for (const run of runs)
    for (let at = 0; at < run.length - 1; at++, span++)
      spans.set([run[at - 1] ?? run[at], run[at], run[at + 1], run[at + 2] ?? run[at + 1]], 4 * span);
  return spans;
}

/** A Catmull–Rom curve through the trace atoms, as short sticks. */
function traceEnds(spans: Uint32Array, positions: Float32Array): Float32Array {
  const ends = new Float32Array((spans.length / 4) * STICKS_PER_SPAN * 6);
  for (let span = 0; span < spans.length / 4; span++) {
    for (let axis = 0; axis < 3; axis++) {
      const start = positions[3 * spans[4 * span + 1] + axis];
      const end = positions[3 * spans[4 * span + 2] + axis];
      // Tangents longer than the usual half round a helix, which has under four residues to a turn.
      const leaving = 0.7 * (end - positions[3 * spans[4 * span] + axis]);
      const arriving = 0.7 * (positions[3 * spans[4 * span + 3] + axis] - start);
      for (let point = 0; point < 2 * STICKS_PER_SPAN; point++) {
        const share = Math.ceil(point / 2) / STICKS_PER_SPAN;
        const rest = 1 - share;
        ends[3 * (2 * STICKS_PER_SPAN * span + point) + axis] =
          start +
          (end - start) * share * share * (3 - 2 * share) +
          share * rest * (leaving * rest - arriving * share);
      }
    }
  }
  return ends;
}

/** A span blends its atoms' colours, and shows while both of them do. */
function traceColours(spans: Uint32Array, balls: Uint32Array): Uint32Array {
  const halves = 2 * STICKS_PER_SPAN;
  const colours = new Uint32Array((spans.length / 4) * halves);
  for (let span = 0; span < spans.length / 4; span++) {
    const [start, end] = [balls[spans[4 * span + 1]], balls[spans[4 * span + 2]]];
    const mask = (start & end & SHOWN) | HUE_BITS;
    for (let half = 0; half < halves; half++)
      colours[span * halves + half] = mixColours(start, end, ((half + 0.5) * 256) / halves) & mask;
  }
  return colours;
}

export async function linkTrace(members: ShapeMembers): Promise<StickLinks[]> {
  const [atomNames, chains, rows] = await Promise.all([
    members.column('atomName'),
    members.column('chain'),
    members.rows(),
  ]);
  if (!atomNames) return [];
  const spans = await inTurn(() => findSpans({ positions: members.positions, atomNames, chains, rows }));
  return inBatches(spans).map((own) => ({
    ends: (positions) => traceEnds(own, positions),
    colours: (balls) => traceColours(own, balls),
  }));
}
