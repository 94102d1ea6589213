import { inTurn } from '../../async/time-slices.ts';
import type { Copy } from '../../chemistry/assembly.ts';
import { createLattice, type Lattice } from '../../chemistry/lattice.ts';
import { readPlaces } from '../../chemistry/periodic/frame-reading.ts';
import { moleculesOf } from '../../chemistry/periodic/molecules.ts';
import { type PeriodicBonds, readPeriodicBonds } from '../../chemistry/periodic/periodic-bonds.ts';
import { joinValues } from '../../data/columns.ts';
import type { ChunkedFrame } from '../../data/dataset.ts';
import type { Vector } from '../../projection/camera.ts';
import { add, mapAxes } from '../../projection/vector.ts';
import type { QueryScope } from '../../query/evaluate.ts';
import { createMask } from '../../query/masks.ts';
import { bondEnds } from '../../shapes/link-bonds.ts';
import { bondColours } from '../../shapes/shape.ts';
import type { Periodicity } from '../../style/periodicity.ts';
import { forEachMolecule, meanFractions, ON_FACE } from './images.ts';
import type { Arrangement, Copies, CopyGroup } from './placement.ts';

/** Past this many atoms in all, single bonds between repeats are too small to be missed. */
const MOST_WITH_SEAMS = 1_000_000;

/** One repeat of the cell. Past the last along a vector, that bit of `faces` is set: it holds only what is on that face. */
interface Repeat {
  turns: Vector;
  faces: number;
  shift: Float64Array;
}

/** For each ball, a bit for each of the near faces on which it lies, or the middle of its molecule. */
async function findFaces(
  scope: QueryScope,
  places: Float64Array,
  lattice: Lattice,
  whole: boolean,
): Promise<Uint8Array> {
  const molecules = whole ? await moleculesOf(scope) : undefined;
  const margins = lattice.fractionsWithin(ON_FACE);
  const [faces, fractions] = [new Uint8Array(scope.frame.count), new Float64Array(3)];
  await inTurn(() =>
    forEachMolecule(faces.length, molecules, (start, end) => {
      meanFractions(places, molecules?.order, start, end, lattice, fractions);
      let bits = 0;
      for (let axis = 0; axis < 3; axis++) if (Math.abs(fractions[axis]) < margins[axis]) bits |= 1 << axis;
      for (let next = start; next < end; next++) faces[molecules?.order[next] ?? next] = bits;
    }),
  );
  return faces;
}

function listRepeats(counts: Vector, lattice: Lattice, faces: Uint8Array): Repeat[] {
  const occurring = [0, ...new Set(faces)];
  const repeats: Repeat[] = [];
  for (let a = 0; a <= counts[0]; a++)
    for (let b = 0; b <= counts[1]; b++)
      for (let c = 0; c <= counts[2]; c++) {
        const own = Number(a === counts[0]) + 2 * Number(b === counts[1]) + 4 * Number(c === counts[2]);
        const shift = new Float64Array(3);
        lattice.move(shift, 0, a, b, c);
        if (occurring.some((bits) => (bits & own) === own))
          repeats.push({ turns: [a, b, c], faces: own, shift });
      }
  return repeats;
}

function copyOf({ turns, shift: [x, y, z] }: Repeat): Copy {
  return turns.some(Boolean) ? { name: turns.join(), operator: [1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z] } : {};
}

function groupOf(frame: ChunkedFrame, repeats: Repeat[], faces: Uint8Array, own: number): CopyGroup {
  const has = (index: number): boolean => (faces[index] & own) === own;
  const copies = repeats.filter((repeat) => repeat.faces === own).map(copyOf);
  const marks: CopyGroup['marks'] = (chunk) => ({
    key: `faces:${own}:${JSON.stringify(frame.cell)}:${frame.positions(chunk).key}`,
    async load() {
      const { first, count } = frame.chunks[chunk];
      const values = createMask(count);
      for (let ball = 0; ball < count; ball++) values[ball] = Number(has(first + ball));
      return { kind: 'number', values };
    },
  });
  return { has, copies, marks: own ? marks : undefined };
}

/** The bonds that leave one repeat and find their other atom in another. */
function joinRepeats(
  { pairs, steps }: PeriodicBonds,
  places: Float64Array,
  lattice: Lattice,
  repeats: Repeat[],
  faces: Uint8Array,
): Copies['seams'] {
  const byTurns = new Map(repeats.map((repeat) => [repeat.turns.join(), repeat]));
  const [balls, shifts]: number[][] = [[], []];
  const [place, reached, own] = [new Float64Array(3), new Float64Array(3), new Float64Array(3)];
  for (let bond = 0; bond < pairs.length / 2; bond++) {
    const [from, to] = [pairs[2 * bond], pairs[2 * bond + 1]];
    for (let axis = 0; axis < 3; axis++) place[axis] = places[3 * from + axis] + steps[3 * bond + axis];
    lattice.fractions(place, reached);
    lattice.fractions(places.subarray(3 * to, 3 * to + 3), own);
    const turns = mapAxes((axis) => Math.round(reached[axis] - own[axis]));
    if (!turns.some(Boolean)) continue;
    for (const start of repeats) {
      const end = byTurns.get(add(start.turns, turns).join());
      if (!end || start.faces & ~faces[from] || end.faces & ~faces[to]) continue;
      balls.push(from, to);
      shifts.push(...start.shift, ...end.shift);
    }
  }
  if (balls.length === 0) return undefined;
  const seams = Uint32Array.from(balls);
  return (batches) => ({
    ends: bondEnds(seams, joinValues(batches.map(({ positions }) => positions)) as Float32Array).map(
      (value, at) => value + shifts[at],
    ),
    colours: bondColours(seams, joinValues(batches.map(({ colours }) => colours)) as Uint32Array),
  });
}

/** The cell's repeats, and with `faces` what closes them on the far sides. Undefined where nothing repeats. */
export async function repeatCell(
  scope: QueryScope,
  { cell, positions }: Arrangement,
  { repeat, faces: closed, whole }: Periodicity,
  bonded: boolean,
): Promise<Copies | undefined> {
  const lattice = createLattice(cell);
  if (!cell || !lattice) return undefined;
  const frame = { ...scope.frame, cell, positions };
  const counts = mapAxes((axis) => (cell.periodic[axis] ? repeat[axis] : 1));
  const seamed = bonded && frame.count * counts[0] * counts[1] * counts[2] <= MOST_WITH_SEAMS;
  const places = closed || seamed ? await readPlaces({ ...scope, frame }) : new Float64Array();
  const faces = closed ? await findFaces(scope, places, lattice, whole) : new Uint8Array();
  const repeats = listRepeats(counts, lattice, faces);
  const groups = [...new Set(repeats.map((each) => each.faces))].map((own) =>
    groupOf(frame, repeats, faces, own),
  );
  if (!seamed || repeats.length === 1) return { groups };
  const bonds = await readPeriodicBonds({ ...scope, frame }, places);
  return { groups, seams: await inTurn(() => joinRepeats(bonds, places, lattice, repeats, faces)) };
}
