import type { Steps } from '../../async/steps.ts';
import { createDepthSorter } from '../../projection/depth-sort.ts';
import { createBallSorter } from '../../raster/balls/sorted-order.ts';
import { Coverage } from '../../raster/depth/coverage.ts';
import { type DepthBuffer, FLAT, NO_ID } from '../../raster/depth/depth-buffer.ts';
import type { Drawing } from '../../raster/drawing.ts';
import { createLightTable } from '../../raster/light/lights.ts';
import { MeshShader } from '../../raster/meshes/mesh-shader.ts';
import { RUN_BITS } from '../../raster/runs.ts';
import { element } from '../markup.ts';
import { ballDepth, ballShape, ballSurface } from './ball-shape.ts';
import { clipPath } from './clip.ts';
import type { Paints } from './paints.ts';
import type { SvgShape } from './shape.ts';
import { findSightings, type Sighting } from './sightings.ts';
import { hairlineMarkup, stickDepth, stickShape } from './stick-shape.ts';
import { triangleDepth, triangleShape } from './triangle-shape.ts';

const SHAPES_PER_STEP = 64;
const LAST_RANK = 2 ** 31 - 1;

const DEPTHS = { ball: ballDepth, stick: stickDepth, triangle: triangleDepth };

function kindOf({ runs, stickRuns }: Drawing, id: number): keyof typeof DEPTHS {
  const run = id >> (RUN_BITS + 1);
  return run < runs.length ? 'ball' : run < runs.length + stickRuns.length ? 'stick' : 'triangle';
}

/** Turns what the rasteriser found to show into SVG shapes, a line for each. */
export class Figure {
  readonly #paints: Paints;
  readonly #lights = createLightTable();
  readonly #meshShader = new MeshShader();
  #clips = 0;

  constructor(paints: Paints) {
    this.#paints = paints;
  }

  /** What has an id in the drawing's buffer, far to near. Hairlines come last, since they leave out what is hidden. */
  *solids(drawing: Drawing, shaded?: Int32Array): Steps<string> {
    const { buffer } = drawing;
    const sightings = yield* findSightings(drawing, shaded);
    const isHairline = ({ id }: Sighting): boolean => kindOf(drawing, id) === 'stick' && (id & FLAT) !== 0;
    const solids = [...sightings.values()].filter((seen) => !isHairline(seen));
    const depths = Float32Array.from(solids, ({ id }) => DEPTHS[kindOf(drawing, id)](drawing, id >> 1));
    const order = Array.from(yield* createDepthSorter().sortInSteps(depths, -Infinity), (at) => solids[at]);
    for (const [rank, seen] of order.entries()) seen.rank = rank;
    const ranks = buffer.ids.map((id) =>
      id === NO_ID ? -1 : Math.min(LAST_RANK, sightings.get(id)?.rank ?? 0),
    );
    const lines: string[] = [];
    for (const seen of [...order, ...[...sightings.values()].filter(isHairline)]) {
      lines.push(
        isHairline(seen)
          ? hairlineMarkup(drawing, seen.id, seen, this.#paints)
          : this.#clipped(this.#shapeOf(drawing, seen), seen.rank, ranks, buffer),
      );
      if (lines.length % SHAPES_PER_STEP === 0) yield;
    }
    return lines.join('\n');
  }

  /** The balls of the second pass that add anything to the picture, far to near. */
  *sortedBalls(drawing: Drawing): Steps<string> {
    const { runs, view, sizes, buffer } = drawing;
    const order = yield* createBallSorter().sortInSteps(runs, view, sizes);
    if (order.length === 0) return '';
    const coverage = new Coverage(buffer);
    const allEarlier = new Int32Array(buffer.ids.length);
    const lines: string[] = [];
    for (let rank = order.length - 1; rank >= 0; rank--) {
      const number = order[rank];
      const { opacity } = runs[number >> RUN_BITS].layer;
      if (rank % SHAPES_PER_STEP === 0) yield;
      if (!coverage.add(ballSurface(drawing, number), opacity)) continue;
      const shape = ballShape(drawing, number, { kept: 1, z: ballDepth(drawing, number) }, this.#paints);
      lines.push(element('g', { opacity }, this.#clipped(shape, 1, allEarlier, buffer)));
    }
    return lines.reverse().join('\n');
  }

  #shapeOf(drawing: Drawing, seen: Sighting): SvgShape {
    const { id } = seen;
    const kind = kindOf(drawing, id);
    if (kind !== 'triangle')
      return (kind === 'ball' ? ballShape : stickShape)(drawing, id >> 1, seen, this.#paints);
    return triangleShape(drawing, id >> 1, seen, {
      litAt: ({ x, y }) => this.#meshShader.light(drawing, this.#lights, id, x - 0.5, y - 0.5),
      fillOf: (lit) => this.#paints.of(lit, seen).colour,
    });
  }

  #clipped(
    { surface, overshoots = false, markup }: SvgShape,
    rank: number,
    ranks: Int32Array,
    buffer: DepthBuffer,
  ): string {
    const d = surface && clipPath(surface, overshoots, rank, ranks, buffer);
    if (d === undefined) return markup;
    const id = `_${this.#clips++}`;
    const clip = element('clipPath', { id }, element('path', { d, 'clip-rule': 'evenodd' }));
    return d && clip + element('g', { 'clip-path': `url(#${id})` }, markup);
  }
}
