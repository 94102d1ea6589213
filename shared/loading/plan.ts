import type { ChunkedFrame } from '../data/dataset.ts';
import type { Range } from '../data/fields.ts';
import type { Vector } from '../projection/camera.ts';
import { frameOf } from '../query/data-source.ts';
import { originFor } from '../style/calibration.ts';
import { type FullStyle, resolveStyle } from '../style/defaults.ts';
import { colourPainter, filterPainters, type Painter } from '../style/painters.ts';
import { residuePainters } from '../style/residues.ts';
import { sizePainter } from '../style/sizes.ts';
import type { Style } from '../style/style.ts';
import type { Marks } from './selections.ts';
import { type LayerSource, rangeOf } from './source.ts';

/** The parts of a style that go into a frame's arrays. The rest apply when drawing, at no cost. */
export type BakedStyle = Pick<Style, 'colour' | 'size' | 'filters' | 'bonds' | 'backbone'>;

export function bakedPart({ colour, size, filters, bonds, backbone }: Style): BakedStyle {
  return { colour, size, filters, bonds, backbone };
}

/** All that decides the arrays of a layer's frames. A change makes a new recipe with a higher version. */
export interface Recipe {
  version: number;
  source: LayerSource;
  style: BakedStyle;
  marks: Promise<Marks>;
}

/** A recipe worked out for one frame. */
export interface FramePlan {
  recipe: Recipe;
  frame: ChunkedFrame;
  frameIndex: number;
  origin: Vector;
  style: FullStyle;
  marks: Marks;
  colourRange: Range;
  /** In order: colour, filters, selections. */
  painters: Painter[];
  /** One radius for all, or the steps to each ball's. */
  sizes: Painter<Float32Array>[] | number;
}

export function fullStyle(style: Style, { calibration }: LayerSource, frame: ChunkedFrame): FullStyle {
  return resolveStyle(style, calibration, frame);
}

async function rangeFor(choice: FullStyle['colour' | 'size'], source: LayerSource): Promise<Range> {
  return choice.by === 'value' ? (choice.range ?? rangeOf(source, choice.column)) : [0, 1];
}

export async function planFrame(
  recipe: Recipe,
  frameIndex: number,
  known?: ChunkedFrame,
): Promise<FramePlan> {
  const { source } = recipe;
  const { calibration } = source;
  const frame = known ?? (await frameOf(source, frameIndex));
  const style = fullStyle(recipe.style, source, frame);
  const [marks, colourRange, sizeRange] = await Promise.all([
    recipe.marks,
    rangeFor(style.colour, source),
    rangeFor(style.size, source),
  ]);
  const sizes = sizePainter(style.size, sizeRange, calibration, frame);
  const residues = residuePainters(style, calibration, frame);
  return {
    recipe,
    frame,
    frameIndex,
    origin: originFor(calibration, frame),
    style,
    marks,
    colourRange,
    painters: [
      colourPainter(style.colour, colourRange, calibration, frame),
      ...filterPainters(style.filters, calibration, frame),
      ...residues.colours,
      ...marks.painters,
    ],
    sizes: typeof sizes === 'number' ? sizes : [sizes, ...residues.radii],
  };
}
