import { dequal } from 'dequal/lite';
import { findColumn, SPEED, velocityColumns } from '../data/fields.ts';
import type { Calibration } from '../style/calibration.ts';
import { compositionOf } from '../style/composition.ts';
import { hasFileColours } from '../style/defaults.ts';
import type { Style } from '../style/style.ts';
import { chainShape, residueParts, resolveAppearance, wholePart } from './parts.ts';
import { withPocket } from './pocket.ts';
import { SHAPES } from './shapes.ts';

/** A good way to show some kind of data. */
export interface NamedLook {
  name: string;
  /** A patch of the layer's style, which also clears what another look may have set. */
  style: Style;
  /** Whether the layer looks so now. */
  current: boolean;
}

type Offer = [name: string, style: Style | false];

/** Colours are left out: a look keeps the layer's, unless it is about colour. */
const CLEARED: Style = { parts: null, bonds: null, backbone: null, scale: null, opacity: null };

function moleculeLooks(calibration: Calibration): Offer[] {
  const { frame, description } = calibration;
  const counts = compositionOf(frame, calibration);
  const traces = SHAPES.trace.suits(frame, description) && counts.polymer > 0;
  const bonds = SHAPES.sticks.suits(frame, description);
  const chains = residueParts(counts, chainShape(calibration), 'ball-and-stick');
  const sticks = traces
    ? residueParts(counts, 'sticks', 'ball-and-stick')
    : [wholePart(calibration, 'sticks')];
  return [
    [SHAPES[chainShape(calibration)].label, traces && { parts: chains }],
    [
      'Binding site',
      traces && bonds && counts.ligand > 0 && { parts: withPocket(chains, { centre: 'ligand' }) },
    ],
    ['Ball and stick', bonds && { bonds: true, backbone: false }],
    ['Sticks', bonds && { parts: sticks }],
    ['Space-filling', { bonds: false, backbone: false }],
  ];
}

function particleLooks({ frame, description }: Calibration): Offer[] {
  const bonds = SHAPES.sticks.suits(frame, description);
  const moves = velocityColumns(frame, description) ?? findColumn(frame, SPEED);
  return [
    ['Solid', { colour: null, bonds: false }],
    ['Small', { colour: null, bonds: false, scale: 0.4 }],
    ['Bonded', bonds && { colour: null, bonds: true, scale: 0.6 }],
    ['Speed', moves !== undefined && { colour: { by: 'value', column: SPEED, map: 'plasma' }, bonds: false }],
    ['See-through', { colour: null, bonds: false, opacity: 0.25 }],
  ];
}

function scanLooks({ frame, description }: Calibration): Offer[] {
  const [classes, intensity] = ['classification', 'intensity'].map((wanted) =>
    frame.columns.find(({ name }) => name.toLowerCase() === wanted),
  );
  const varies = (intensity?.range?.max ?? 0) > (intensity?.range?.min ?? 0);
  return [
    ['True colour', hasFileColours(frame, description) && { colour: { by: 'file' } }],
    ['Height', { colour: { by: 'value', column: description.axes[2], map: 'turbo' } }],
    ['Classes', !!classes?.classes?.[1] && { colour: { by: 'class', column: classes.name } }],
    ['Intensity', !!intensity && varies && { colour: { by: 'value', column: intensity.name, map: 'grey' } }],
  ];
}

const LOOKS = {
  molecule: moleculeLooks,
  particles: particleLooks,
  scan: scanLooks,
  table: (): Offer[] => [
    ['Solid', {}],
    ['Fine', { scale: 0.45 }],
    ['Density', { opacity: 0.15 }],
  ],
};

/** The looks that suit a layer's data, given its style now. Of those that come out alike, the first is kept. */
export function looksFor(style: Style, calibration: Calibration): NamedLook[] {
  function outcome(patch: Style): [scale: number, parts: object[]] {
    const { style: full, parts } = resolveAppearance({ ...style, ...patch }, calibration, calibration.frame);
    // Switching the water on does not leave a look.
    return [full.scale, parts.map(({ given, hidden: _, ...part }) => ({ ...part, query: given.query }))];
  }
  const looks = LOOKS[calibration.description.kind](calibration).flatMap(([name, patch]) =>
    patch ? [{ name, style: { ...CLEARED, ...patch } }] : [],
  );
  const [now, outcomes] = [outcome({}), looks.map((look) => outcome(look.style))];
  return looks
    .map((look, at) => ({ ...look, current: dequal(outcomes[at], now) }))
    .filter((_, at) => !outcomes.slice(0, at).some((other) => dequal(other, outcomes[at])));
}
