import { findColumn } from '../data/fields.ts';
import { allOf, NOTHING, not, withLabels } from '../query/predicate.ts';
import type { Calibration } from '../style/calibration.ts';
import type { Colour } from '../style/style.ts';
import type { Shape } from './shape.ts';
import { STICKS_PER_SPAN, TRACE_REACH } from './trace-atoms.ts';

/** In ångströms. */
const RADIUS = 0.55;

const loadGeometry = (): Promise<typeof import('./link-trace.ts')> => import('./link-trace.ts');

/** By element every residue is alike, and the chains would be a grey tangle. */
export function chainColour({ frame, description: { roles } }: Calibration): Colour | undefined {
  const chains = findColumn(frame, roles.chain);
  if (chains && chains.classes?.length !== 1) return { by: 'class', column: chains.name };
  return findColumn(frame, roles.residueNumber) && { by: 'sequence' };
}

/** A smooth tube along each chain. */
export const trace: Shape = {
  label: 'Trace',
  suits: (frame, { roles }) =>
    findColumn(frame, roles.atomName)?.classes?.some(({ label }) => TRACE_REACH.has(label)) ??
    findColumn(frame, roles.atomName) !== undefined,
  // Each stick has two ends and two colours.
  bytesPerBall: STICKS_PER_SPAN * 32,
  colour: chainColour,
  tubeRadius: () => RADIUS,
  anchors: ({ roles: { atomName, element } }) =>
    atomName === undefined
      ? NOTHING
      : allOf(
          withLabels(atomName, [...TRACE_REACH.keys()]),
          // A calcium ion is named CA too.
          ...(element === undefined ? [] : [not(withLabels(element, ['Ca']))]),
        ),
  reads: ['atomName', 'chain', 'rows'],
  prefetch: loadGeometry,
  link: async (members) => (await loadGeometry()).linkTrace(members),
};
