import { ballsOf, type DrawingArrays, type FrameView, gapIn } from '../loading/frame-view.ts';
import { countLegend } from '../loading/legends.ts';
import type { FramePlan } from '../loading/plan.ts';
import type { Box, Operator, Vector } from '../projection/camera.ts';
import { applyOperator } from '../projection/transform.ts';
import { mapAxes, subtract } from '../projection/vector.ts';
import type { Cut, DrawLayer } from '../raster/drawable.ts';
import { isWithin } from '../raster/runs.ts';
import type { FullPart } from '../shapes/parts.ts';
import { SHAPES } from '../shapes/shapes.ts';
import type { FullStyle } from '../style/defaults.ts';
import { type Legend, partsLegend } from '../style/legend.ts';
import { typicalRadius } from '../style/sizes.ts';
import type { Label } from './scene.ts';

/** A ball on a face of the cut is inside it, also after both have been rounded to float32. */
export function cutOffsets(cut: Box, origin: Vector): Box {
  return {
    min: mapAxes((axis) => Math.fround(Math.min(cut.min[axis], cut.max[axis]) - origin[axis])),
    max: mapAxes((axis) => Math.fround(Math.max(cut.min[axis], cut.max[axis]) - origin[axis])),
  };
}

/** A cut goes straight through all copies. `origin` is what its box and the balls are offsets from. */
export function cutOfCopy(cut: Box, operator: Operator | undefined, origin: Vector): Cut {
  if (!operator) return cut;
  const shift = subtract(applyOperator(operator, origin), origin);
  return { min: subtract(cut.min, shift), max: subtract(cut.max, shift), turn: operator };
}

export function stickRadius({ shape, size }: FullPart, { recipe }: FramePlan, radiusScale: number): number {
  const { calibration } = recipe.source;
  return SHAPES[shape].stickRadius?.(size, calibration) ?? typicalRadius(size, calibration) * radiusScale;
}

/** What the renderers get for each of a plan's drawings, under the layer's scale and opacity. */
export function drawParts(
  view: FrameView,
  arrays: readonly DrawingArrays[],
  style: FullStyle,
  placed: Pick<DrawLayer, 'id' | 'origin' | 'transform' | 'cut'>,
): DrawLayer[] {
  const { plan } = view;
  const gap = gapIn(view);
  return plan.drawings.map(({ lead }, place) => {
    const radiusScale = lead.scale * style.scale;
    const radius = stickRadius(lead, plan, radiusScale);
    return {
      ...placed,
      ...(place > 0 && { id: `${placed.id}/${place}`, owner: placed.id }),
      balls: arrays[place].balls,
      total: gap === undefined ? plan.frame.count : ballsOf(view.chunks),
      gap,
      sticks: arrays[place].sticks.map(({ ends, colours, thickness = 1 }) => ({
        ends,
        colours,
        radius: radius * thickness,
      })),
      meshes: arrays[place].meshes.map(({ surface, ...mesh }) => ({ ...mesh, ...surface(radius) })),
      radiusScale,
      opacity: lead.given.opacity ?? style.opacity,
      sorted: style.sorted,
    };
  });
}

/** In the file's coordinates, where their balls are drawn. */
export function placeLabels(
  { labels, plan, chunks }: FrameView,
  [{ balls }]: readonly DrawingArrays[],
  cut?: Box,
): Label[] {
  return labels.flatMap(({ text, chunk, ball, operator }) => {
    const positions = balls[chunks.findIndex(({ index }) => index === chunk)]?.positions;
    if (!positions || (cut && !isWithin(cutOfCopy(cut, operator, plan.origin), positions, 3 * ball)))
      return [];
    const place = mapAxes((axis) => plan.origin[axis] + positions[3 * ball + axis]);
    return { text, kind: 'part', place: applyOperator(operator, place) };
  });
}

export function listLegends(
  { plan, chunks }: FrameView,
  parts: readonly FullPart[],
  owner: Pick<Legend, 'layer' | 'layerName'>,
): Legend[] {
  const counted = plan.legends.map((legend, place) => ({
    key: legend.key,
    content: countLegend(
      legend,
      chunks.map(({ tallies }) => tallies[place]),
    ),
  }));
  return [...counted, { key: 'parts', content: partsLegend(parts) }].flatMap(({ key, content }) =>
    content ? { ...content, ...owner, key: `${owner.layer}/${key}` } : [],
  );
}
