import { allInOrder, inTurn } from '../async/time-slices.ts';
import { residueKind } from '../chemistry/atom-classes.ts';
import { SEGMENT } from '../chemistry/names.ts';
import { countResidues, residuesPiece } from '../chemistry/residues.ts';
import { structurePiece } from '../chemistry/secondary-structure.ts';
import { pickValues } from '../data/columns.ts';
import type { Piece } from '../data/dataset.ts';
import { findColumn } from '../data/fields.ts';
import { mapClasses } from '../data/map-classes.ts';
import type { QueryScope } from '../query/evaluate.ts';
import { fromHex, MISSING_COLOUR } from './colour.ts';
import type { Painter } from './painters.ts';
import { RAMP_STEPS, ramp, SEQUENCE_MAP, STRUCTURE_COLOURS } from './palettes.ts';

const [OTHER, PROTEIN, NUCLEIC, LIGAND] = [0, 1, 2, 3];
const KINDS = { water: OTHER, ion: OTHER, protein: PROTEIN, nucleic: NUCLEIC, ligand: LIGAND };

/** For each residue, what `convert` makes of its label in a column, or 0s where the frame lacks that. */
async function byResidue(
  { source, frame }: QueryScope,
  residues: Uint32Array,
  name: string | undefined,
  convert: (label: string) => number,
): Promise<Float32Array> {
  const values = new Float32Array(countResidues(residues));
  const column = findColumn(frame, name);
  if (!column) return values;
  await allInOrder(frame.chunks.length, async (chunk) => {
    const labels = await source.load(frame.column(column.name, chunk));
    const { first, count } = frame.chunks[chunk];
    await inTurn(() => {
      const own = new Float32Array(count);
      mapClasses(labels, own, convert);
      for (let ball = 0; ball < count; ball++) values[residues[first + ball]] = own[ball];
    });
  });
  return values;
}

/** A chain ends where its name changes or, since some formats have no names, where the numbers start again. */
async function sequenceColours(
  scope: QueryScope,
  residues: Uint32Array,
  kinds: Float32Array,
): Promise<Uint32Array> {
  const { roles } = scope.source.dataset.description;
  const codes = new Map<string, number>();
  const codeOf = (label: string): number => codes.get(label) ?? codes.set(label, codes.size).size - 1;
  const [chains, segments, numbers] = await Promise.all([
    byResidue(scope, residues, roles.chain, codeOf),
    byResidue(scope, residues, SEGMENT, codeOf),
    byResidue(scope, residues, roles.residueNumber, Number),
  ]);
  const colours = new Uint32Array(kinds.length).fill(MISSING_COLOUR);
  const steps = ramp(SEQUENCE_MAP);
  let [first, last] = [-1, -1];
  function paintChain(): void {
    for (let residue = Math.max(0, first); residue <= last; residue++)
      if (kinds[residue] !== OTHER)
        colours[residue] = steps[Math.round(((RAMP_STEPS - 1) * (residue - first)) / (last - first || 1))];
  }
  for (const [residue, kind] of kinds.entries()) {
    if (kind !== PROTEIN && kind !== NUCLEIC) continue;
    const goesOn = [kinds, chains, segments].every((values) => values[residue] === values[last]);
    if (!goesOn || numbers[residue] < numbers[last]) {
      paintChain();
      first = residue;
    }
    last = residue;
  }
  paintChain();
  return colours;
}

/** Colours each ball by its residue's secondary structure, or by that residue's place along its chain. */
export function residuePainter(by: 'structure' | 'sequence', scope: QueryScope): Painter {
  const {
    frame,
    source: { dataset, load },
  } = scope;
  const residuesOfBalls = residuesPiece(frame, dataset.description, load);
  const structures = by === 'structure' ? structurePiece(frame, dataset.description, load) : undefined;
  const colours: Piece<Uint32Array> = {
    key: `${by} colours:${(structures ?? residuesOfBalls).key}`,
    async load() {
      const residues = await load(residuesOfBalls);
      const kindOf = (name: string): number => KINDS[residueKind(name)];
      const kinds = await byResidue(scope, residues, dataset.description.roles.residueName, kindOf);
      if (!structures) return sequenceColours(scope, residues, kinds);
      const palette = STRUCTURE_COLOURS.map(({ colour }) => fromHex(colour));
      return (await load(structures)).map(
        (structure, residue) =>
          palette[structure > 0 || kinds[residue] === PROTEIN ? structure : palette.length - 1],
      );
    },
  };
  return {
    key: by,
    fields: [
      (chunk) => ({
        key: `${colours.key}/${chunk}`,
        async load() {
          const [residues, own] = await Promise.all([load(residuesOfBalls), load(colours)]);
          const { first, count } = frame.chunks[chunk];
          return { kind: 'number', values: pickValues(own, residues.subarray(first, first + count)) };
        },
      }),
    ],
    paint: ([{ values }], out) => out.set(values as Uint32Array),
  };
}
