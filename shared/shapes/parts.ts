import type { ChunkedFrame } from '../data/dataset.ts';
import { ballWord } from '../style/ball-words.ts';
import type { Calibration } from '../style/calibration.ts';
import { type Composition, compositionOf, SHORT_CHAINS } from '../style/composition.ts';
import {
  type FullStyle,
  isTraceOnly,
  possibleColour,
  possibleSize,
  resolveStyle,
} from '../style/defaults.ts';
import { isCrystal } from '../style/periodicity.ts';
import type { Colour, Part, PartLabels, ShapeName, Size, Style } from '../style/style.ts';
import { SHAPES } from './shapes.ts';

/** A part with every default filled in. */
export interface FullPart {
  /** As a style would list it. A list of these, edited, is what goes into `parts`. */
  given: Part;
  name: string;
  /** Balls, where the frame lacks the columns for the shape that was asked for. */
  shape: ShapeName;
  colour: Colour;
  size: Size;
  scale: number;
  opacity: number;
  labels?: PartLabels;
  hidden: boolean;
}

/** Of its van der Waals radius: for a crystal's few waters, and for a box that is full of them. */
const WATER_SCALES = { few: 0.22, most: 0.09 };
/** An ion at its full size would hide what holds it. */
const ION_SCALE = 0.5;
/** Selenomethionine is put in for the X-rays' sake, and is no more of note than methionine. */
const WITH_UNUSUAL = 'record HETATM and (protein or nucleic) and not resname MSE or ligand';

/** Leaves the cell and its inside on show. */
const CRYSTAL_SCALE = 0.33;

/** One part with every ball, under the data's own word for them. */
export function wholePart({ description }: Calibration, shape: ShapeName): Part {
  const word = ballWord(description.kind);
  return { name: word[0].toUpperCase() + word.slice(1), shape };
}

export function isChain({ shape }: Pick<Part, 'shape'>): boolean {
  return SHAPES[shape].anchors !== undefined;
}

/** A cartoon, where there are the atoms that tell a helix from a coil. */
export function chainShape(calibration: Calibration): ShapeName {
  const { frame, description } = calibration;
  return SHAPES.cartoon.suits(frame, description) && !isTraceOnly(calibration) ? 'cartoon' : 'trace';
}

/** A part for each kind of residue that there is. The water starts hidden. */
export function residueParts(counts: Composition, chains: ShapeName, ligands: ShapeName): Part[] {
  const isPeptide = chains === 'cartoon' && counts.polymer > 0 && counts.polymer < SHORT_CHAINS;
  const parts: [count: number, part: Part][] = [
    [counts.polymer, { name: 'Chains', query: 'protein or nucleic', shape: chains }],
    [isPeptide ? 1 : 0, { name: 'Atoms of the chains', query: 'protein or nucleic', shape: 'sticks' }],
    [
      counts.ligand + counts.unusual,
      { name: 'Ligands', query: counts.unusual > 0 ? WITH_UNUSUAL : 'ligand', shape: ligands },
    ],
    [counts.ion, { name: 'Ions', query: 'ion', shape: 'balls', scale: ION_SCALE }],
    [counts.water, { name: 'Water', query: 'water', shape: 'ball-and-stick', hidden: true }],
  ];
  return parts.flatMap(([count, part]) => (count > 0 ? [part] : []));
}

/** Round space-filling chains, water is small, or it would bury them. */
function spaceFillingParts({ polymer, water }: Composition, calibration: Calibration, size: Size): Part[] {
  const whole = wholePart(calibration, 'balls');
  if (size.by !== 'element' || polymer === 0 || water === 0) return [whole];
  const scale = water > polymer ? WATER_SCALES.most : WATER_SCALES.few;
  return [
    { ...whole, query: 'not water' },
    { name: 'Water', query: 'water', shape: 'balls', scale },
  ];
}

/** What `bonds`, `backbone` and the kind of data say, as parts. */
function plainParts(
  style: Style,
  { bonds, backbone, size }: FullStyle,
  calibration: Calibration,
  frame: ChunkedFrame,
): Part[] {
  const traced = backbone && SHAPES.trace.suits(frame, calibration.description);
  const trace: Part[] = traced ? [{ name: 'Chains', shape: 'trace' }] : [];
  if (bonds)
    return [{ ...wholePart(calibration, 'ball-and-stick'), ...(style.scale && { scale: 1 }) }, ...trace];
  // Of this frame and not the first, so that a ligand which arrives later has a part to be in.
  const counts = compositionOf(frame, calibration);
  if ((style.bonds ?? style.size ?? style.scale ?? null) === null && isCrystal(calibration))
    return [{ ...wholePart(calibration, 'balls'), scale: CRYSTAL_SCALE }];
  const isSolute = counts.polymer === 0 && counts.ligand > 0 && counts.water > counts.ligand;
  if (isSolute && size.by === 'element' && (style.bonds ?? style.backbone ?? style.size ?? null) === null)
    return residueParts(counts, 'trace', 'ball-and-stick');
  if (!traced) return spaceFillingParts(counts, calibration, size);
  if (counts.polymer === 0) return [wholePart(calibration, 'ball-and-stick'), ...trace];
  const chains = style.backbone ? 'trace' : chainShape(calibration);
  return residueParts(counts, chains, style.bonds === false ? 'balls' : 'ball-and-stick');
}

/** `full` is the layer's style, from which comes whatever the part leaves out. */
export function resolvePart(
  given: Part,
  full: FullStyle,
  calibration: Calibration,
  frame: ChunkedFrame,
): FullPart {
  const { description } = calibration;
  const name = SHAPES[given.shape].suits(frame, description) ? given.shape : 'balls';
  const shape = SHAPES[name];
  const shapeColour = full.colour.by === 'element' ? shape.colour?.(calibration) : undefined;
  const ownSize = possibleSize([given.size], description, frame);
  const tubeRadius = ownSize?.by === 'fixed' ? undefined : shape.tubeRadius?.(full.size, calibration);
  const size: Size = tubeRadius ? { by: 'fixed', radius: tubeRadius } : (ownSize ?? full.size);
  return {
    given,
    name: given.name,
    shape: name,
    colour: possibleColour([given.colour, shapeColour], description, frame) ?? full.colour,
    size,
    scale: given.scale ?? shape.scale?.(size) ?? 1,
    opacity: given.opacity ?? full.opacity,
    labels: given.labels ?? undefined,
    hidden: given.hidden ?? false,
  };
}

/** A layer's style and its parts, whether the style lists them or not, with every default filled in. */
export function resolveAppearance(
  style: Style,
  calibration: Calibration,
  frame: ChunkedFrame,
): { style: FullStyle; parts: FullPart[] } {
  const full = resolveStyle(style, calibration, frame);
  // Beside `backbone`, the scale is for the atoms, and the trace keeps its thickness.
  const unscaled = style.backbone && style.scale ? { scale: 1 / style.scale } : {};
  const given =
    style.parts ??
    plainParts(style, full, calibration, frame).map((part) =>
      part.shape === 'trace' ? { ...part, ...unscaled } : part,
    );
  // Beside a cartoon, the colourings of residues are for the cartoon, and ligands keep their elements'.
  const forAtoms =
    ['structure', 'sequence'].includes(full.colour.by) && given.some(isChain)
      ? resolveStyle({ ...style, colour: null }, calibration, frame)
      : full;
  const parts = given.map((part) => resolvePart(part, isChain(part) ? full : forAtoms, calibration, frame));
  if (style.parts || !full.bonds) return { style: full, parts };
  // Beside `bonds`, the shape's default is the default of the layer's scale, which then is the whole factor.
  const usual = SHAPES['ball-and-stick'].scale?.(full.size) ?? 1;
  return {
    style: { ...full, scale: style.scale ?? usual },
    parts: parts.map((part) => ({
      ...part,
      scale: part.shape === 'trace' ? (unscaled.scale ?? 1 / usual) : 1,
    })),
  };
}
