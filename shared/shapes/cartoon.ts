import { allOf, NOTHING, not, withLabels } from '../query/predicate.ts';
import { hasResidues } from '../style/defaults.ts';
import { PURINE_ATOMS, SPINE_ATOMS, SUGAR_ATOM } from './cartoon/atoms.ts';
import type { Shape } from './shape.ts';
import { chainColour, trace } from './trace.ts';

/** Of a coil, in ångströms. The ribbons grow and shrink with it. */
const COIL_RADIUS = 0.3;

const loadGeometry = (): Promise<typeof import('./cartoon/link.ts')> => import('./cartoon/link.ts');

/** Helices as ribbons, strands as arrows, and nucleic acids with their bases. */
export const cartoon: Shape = {
  label: 'Cartoon',
  suits: (frame, description) => trace.suits(frame, description) && hasResidues(frame, description),
  // For a residue of a structure so large that memory matters.
  bytesPerBall: 700,
  colour: chainColour,
  tubeRadius: () => COIL_RADIUS,
  anchors: ({ roles: { atomName } }) =>
    atomName === undefined
      ? NOTHING
      : allOf(
          // Older files write a star for the prime.
          withLabels(atomName, [...SPINE_ATOMS, SUGAR_ATOM, ...PURINE_ATOMS, 'C3*', 'C1*']),
          // A calcium ion is named CA too.
          not({ kind: 'class', name: 'ion' }),
        ),
  // An unusual residue within a chain goes for a ligand by its name.
  bridges: { kind: 'class', name: 'ligand' },
  reads: ['atomName', 'residueName', 'residueNumber', 'chain', 'rows'],
  prefetch: async (scope) => (await loadGeometry()).loadResidues(scope),
  link: async (members) => (await loadGeometry()).linkCartoon(members),
};
