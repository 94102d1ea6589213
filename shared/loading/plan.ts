import type { ChunkedFrame } from '../data/dataset.ts';
import type { Vector } from '../projection/camera.ts';
import { frameOf } from '../query/data-source.ts';
import type { QueryScope } from '../query/evaluate.ts';
import { resolveAppearance } from '../shapes/parts.ts';
import { drawsBonds, SHAPES } from '../shapes/shapes.ts';
import { inAll } from '../style/ball-marks.ts';
import { originFor } from '../style/calibration.ts';
import { type Periodicity, resolvePeriodicity } from '../style/periodicity.ts';
import type { Style } from '../style/style.ts';
import { measureBytesPerBall, POSITION_BYTES } from './budget.ts';
import { type DrawingPlan, type DrawnPart, planDrawings } from './drawings.ts';
import { listDrawnParts } from './drawn-parts.ts';
import type { LoadedIds } from './id-blobs.ts';
import { type LegendPlan, planLegends } from './legends.ts';
import { type Membership, plainMembership } from './membership.ts';
import type { Arrangement, Copies } from './periodic/placement.ts';
import { arrange, planCopies } from './placing.ts';
import type { ShownSelection } from './selections.ts';
import type { LayerSource } from './source.ts';
import { prefetchForSticks } from './stick-pieces.ts';

/** The fields of a style that go into a frame's arrays. The rest apply when drawing, at no cost. */
export type BakedStyle = Pick<
  Style,
  'colour' | 'size' | 'parts' | 'filters' | 'bonds' | 'backbone' | 'scale' | keyof Periodicity
>;

export function bakedFields(style: Style): BakedStyle {
  const { colour, size, parts, filters, bonds, backbone, scale } = style;
  const { images, whole, centre, align, repeat, faces, assembly } = style;
  const placing = { images, whole, centre, align, repeat, faces, assembly };
  // The trace of `backbone` makes up for the scale.
  return { colour, size, parts, filters, bonds, backbone, ...placing, ...(backbone && !parts && { scale }) };
}

/** All that decides the arrays of a layer's frames. A change makes a new recipe with a higher version. */
export interface Recipe {
  version: number;
  source: LayerSource;
  style: BakedStyle;
  selections: readonly ShownSelection[];
  /** The sets that the selections and parts name. */
  ids: Promise<LoadedIds>;
  /** What balls outside a highlight fade towards. */
  dimmed: number;
}

/** A recipe worked out for one frame. */
export interface FramePlan {
  recipe: Recipe;
  frame: ChunkedFrame;
  frameIndex: number;
  /** What its queries are asked of. */
  scope: QueryScope;
  periodicity: Periodicity;
  /** What is drawn comes from this. Queries and a ball's details go by the file. */
  arranged: Arrangement;
  copies?: Copies;
  origin: Vector;
  membership: Membership;
  /** The style's parts that are not hidden. */
  listed: DrawnPart[];
  /** At least one. */
  drawings: DrawingPlan[];
  legends: LegendPlan[];
  /** What the frame's arrays take for each of its balls. */
  bytesPerBall: number;
  /** Why a set of ids is left out. */
  error?: string;
}

/** Whether each ball is drawn once, within its chunk's bounds. */
export function drawsInPlace({ copies, arranged }: FramePlan): boolean {
  return !copies && !arranged.placeOf;
}

/** Whether a sample looks like the whole: it has no sticks, and no few balls that are picked out. */
export function suitsSample({ drawings, membership }: FramePlan): boolean {
  return !membership.mark && !drawings.some(({ lead }) => SHAPES[lead.shape].link);
}

export async function planFrame(
  recipe: Recipe,
  frameIndex: number,
  known?: ChunkedFrame,
): Promise<FramePlan> {
  const { source, selections, dimmed } = recipe;
  const { calibration } = source;
  const frame = known ?? (await frameOf(source, frameIndex));
  const { style, parts } = resolveAppearance(recipe.style, calibration, frame);
  const { filters } = style;
  prefetchForSticks({ source, frame }, parts);
  const { sets, error } = await recipe.ids;
  const wanted = { parts, filters, selections, sets };
  const bonded = parts.some(({ shape, hidden }) => !hidden && drawsBonds(shape));
  const periodicity = resolvePeriodicity(recipe.style, source, bonded);
  const scope = { source, frame, assembly: periodicity.assembly };
  const arranging = arrange({ source, frame }, frameIndex, periodicity);
  const [arranged, copies, membership] = await Promise.all([
    arranging,
    arranging.then((arranged) => planCopies(scope, arranged, periodicity, bonded)),
    plainMembership(wanted) ??
      import('./match-membership.ts').then(({ matchMembership }) => matchMembership(wanted, scope)),
  ]);
  const { listed: all, drawn } = await listDrawnParts({ style, parts, membership, scope });
  const listed = all.map((part) => ({ ...part, marks: inAll(part.marks, copies?.marks) }));
  const drawings = (copies?.groups ?? [undefined]).flatMap((group) =>
    planDrawings(drawn, { scope, calibration, membership, dimmed, group }),
  );
  return {
    recipe,
    frame,
    frameIndex,
    scope,
    periodicity,
    arranged,
    copies,
    origin: originFor(calibration, frame),
    membership,
    listed,
    drawings,
    legends: planLegends(listed, filters, membership, calibration, frame),
    bytesPerBall: (await measureBytesPerBall(drawings, frame)) + (arranged.placeOf ? POSITION_BYTES : 0),
    error,
  };
}
