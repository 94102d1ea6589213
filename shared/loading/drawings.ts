import type { Copy } from '../chemistry/assembly.ts';
import type { Range } from '../data/fields.ts';
import type { QueryScope } from '../query/evaluate.ts';
import type { FullPart } from '../shapes/parts.ts';
import { SHAPES } from '../shapes/shapes.ts';
import { inAll, inAny, type Marks, markNothing, outside } from '../style/ball-marks.ts';
import type { Calibration } from '../style/calibration.ts';
import { enlarge, highlight, paintWithin, showOnly } from '../style/marked-painters.ts';
import { colourPainter, type Painter } from '../style/painters.ts';
import { scaledSizes, sizePainter } from '../style/sizes.ts';
import type { Membership } from './membership.ts';
import type { CopyGroup } from './periodic/placement.ts';

/** A part that is on show in one frame. The ranges are those of its columns, where it goes by value. */
export interface DrawnPart extends FullPart {
  marks?: Marks;
  colourRange: Range;
  /** Where its colours take more than the columns of each chunk. */
  painter?: Painter;
  sizeRange: Range;
}

/** Parts that share one set of arrays, so that ten parts of one shape draw as fast as one. */
export interface DrawingPlan {
  /** Its shape, scale and opacity stand for the others'. Their radii are relative to its scale. */
  lead: FullPart;
  /** The balls that it is drawn through, whether they are on show or not. */
  members?: Marks;
  /** Where it is drawn, unless that is just where its balls lie. */
  copies?: Copy[];
  colours: Painter[];
  /** One radius for all, or the steps to each ball's. */
  radii: Painter<Float32Array>[] | number;
}

interface Surroundings {
  scope: QueryScope;
  calibration: Calibration;
  membership: Membership;
  /** What balls outside a highlight fade towards. */
  dimmed: number;
  /** Each group of copies has drawings of its own. */
  group?: CopyGroup;
}

/** Equal keys mean that parts can be one drawing. */
export function drawingKey({ shape, given, size, scale }: FullPart): string {
  return JSON.stringify([shape, given.opacity, SHAPES[shape].tubeRadius && [size, scale]]);
}

/** Each part's work over that of the one before. Work that they all share is done once. */
function stack<Out extends Uint32Array | Float32Array>(
  parts: readonly DrawnPart[],
  painters: Painter<Out>[],
): Painter<Out>[] {
  const differs = painters.findIndex(({ key }) => key !== painters[0].key);
  const later = parts.flatMap(({ marks }, place) =>
    differs > 0 && place >= differs ? paintWithin(painters[place], marks) : [],
  );
  return [painters[0], ...later];
}

/** Balls that a later part draws in another opacity leave this one. Sticks stay, or a chain would have gaps. */
function takenOver(
  parts: readonly DrawnPart[],
  all: readonly DrawnPart[],
  nothing: Marks,
): (Marks | undefined)[] {
  return parts.map((part) => {
    const later = all.slice(all.indexOf(part) + 1).filter((other) => other.shape === part.shape);
    const takers = SHAPES[part.shape].link ? [] : later.filter((other) => !parts.includes(other));
    return inAll(part.marks, ...takers.map(({ marks }) => (marks ? outside(marks) : nothing)));
  });
}

function planDrawing(parts: DrawnPart[], all: readonly DrawnPart[], around: Surroundings): DrawingPlan {
  const { scope, calibration, membership, dimmed, group } = around;
  const { frame } = scope;
  const [lead] = parts;
  const anchors = SHAPES[lead.shape].anchors?.(calibration.description);
  const { bridges } = SHAPES[lead.shape];
  const members = inAll(
    inAny(...takenOver(parts, all, markNothing(frame)), ...(bridges ? [membership.mark?.(bridges)] : [])),
    anchors && membership.mark?.(anchors),
    group?.marks,
  );
  const shown = inAll(members, membership.passing());
  const highlights = membership.selections.filter(({ effect }) => effect === 'highlight');
  const colours = parts.map(
    ({ colour, colourRange, painter }) => painter ?? colourPainter(colour, colourRange, calibration, frame),
  );
  const sizes = parts.map(({ size, sizeRange }) => sizePainter(size, sizeRange, calibration, frame));
  const radii = stack(
    parts,
    sizes.map((size, place) => scaledSizes(size, parts[place].scale / lead.scale)),
  );
  // An atom's size, or one that shows a value, must stay true.
  const sizeIsFree =
    calibration.description.kind === 'table' && sizes.every((size) => typeof size === 'number');
  const selected = sizeIsFree && highlights.length > 0 && inAny(...highlights.map(({ marks }) => marks));
  if (selected) radii.push(enlarge(selected));
  return {
    lead,
    members,
    copies: group?.copies,
    colours: [
      ...stack(parts, colours),
      ...(highlights.length > 0 ? [highlight(highlights, dimmed)] : []),
      ...(shown ? [showOnly(shown)] : []),
    ],
    radii: typeof sizes[0] === 'number' && radii.length === 1 ? sizes[0] : radii,
  };
}

export function planDrawings(parts: readonly DrawnPart[], around: Surroundings): DrawingPlan[] {
  return [...new Set(parts.map(drawingKey))].map((key) =>
    planDrawing(
      parts.filter((part) => drawingKey(part) === key),
      parts,
      around,
    ),
  );
}
