import { pixelsPerUnit } from '../../projection/view.ts';
import { closenessAt, FLAT, NO_ID, zAt } from '../depth/depth-buffer.ts';
import type { Drawing } from '../drawing.ts';
import { MeshShader } from '../meshes/mesh-shader.ts';
import { EyeBall, ownRadius, placeBall, RUN_BITS, RUN_LENGTH } from '../runs.ts';
import { relief } from '../sizing.ts';
import { Capsule } from '../sticks/capsule.ts';
import { SCATTER } from '../sticks/stick-repeats.ts';
import {
  type Canvas,
  CUT_LIGHT,
  FACING_LIGHT,
  LIGHT_MIDDLE,
  LIGHT_STEPS,
  lightIndex,
  litPixel,
} from './lights.ts';

/** Shifts an id down to its run's number. */
const ID_RUN_BITS = RUN_BITS + 1;

const KEPT_BITS = 11;
const KEPT = 1 << KEPT_BITS;

const ball = new EyeBall();
const capsule = new Capsule();

/** Lights each covered pixel once, from its id and depth. */
export class Shader {
  /** By run, from its first ball on. */
  private colours: Uint32Array[] = [];
  /** Spheres met lately, which the next rows meet again: pairs of id and colour, and the way into the light table. */
  private readonly kept = new Int32Array(2 * KEPT);
  private readonly keptLights = new Float64Array(4 * KEPT);
  private meshes = new MeshShader();

  clear({ runs }: Drawing): void {
    this.meshes = new MeshShader();
    this.colours = runs.map(({ batch, start }) => batch.colours.subarray(start));
    this.kept.fill(NO_ID);
  }

  lightRow(drawing: Drawing, canvas: Canvas, row: number): void {
    const { buffer } = drawing;
    const { ids } = buffer;
    const start = buffer.origin + row * buffer.width;
    const end = start + buffer.spans[2 * row + 1];
    const firstMeshRun = drawing.runs.length + drawing.stickRuns.length;
    let pixel = start + buffer.spans[2 * row];
    while (pixel < end) {
      pixel = buffer.skipEmpty(pixel, end);
      if (pixel === end) break;
      const run = ids[pixel] >> ID_RUN_BITS;
      if (run >= firstMeshRun) {
        canvas.pixels[pixel] = this.meshes.light(drawing, canvas.lights, ids[pixel], pixel - start, row);
        pixel++;
      } else if (run >= drawing.runs.length) lightStick(drawing, canvas, row, pixel++ - start);
      else if (ids[pixel] & FLAT) pixel = this.lightDiscs(ids, canvas.pixels, pixel, end);
      else pixel = this.lightSpheres(drawing, canvas, row, pixel, end);
    }
  }

  /** Like `lightSpheres`, it goes on until it meets something else, and returns that pixel. */
  private lightDiscs(ids: Int32Array, pixels: Int32Array, first: number, end: number): number {
    const { colours } = this;
    const light = FACING_LIGHT | 0;
    let pixel = first | 0;
    for (; pixel < end; pixel++) {
      const id = ids[pixel];
      if (!(id & FLAT) || id >>> ID_RUN_BITS >= colours.length) break;
      pixels[pixel] = litPixel(colours[id >> ID_RUN_BITS][(id >> 1) & (RUN_LENGTH - 1)], light);
    }
    return pixel;
  }

  private lightSpheres(
    drawing: Drawing,
    { pixels, lights }: Canvas,
    row: number,
    first: number,
    end: number,
  ): number {
    const { view, buffer, runs } = drawing;
    const { closeness, ids } = buffer;
    const { kept, keptLights } = this;
    const orthographic = view.orthographic === true;
    const zoom = +view.zoom;
    const cut = Math.fround(closenessAt(view, view.nearest));
    const y = row + 0.5 - view.centreY;
    let x = first - buffer.origin - row * buffer.width + 0.5 - view.centreX;
    let pixel = first | 0;
    while (pixel < end) {
      const id = ids[pixel];
      if (id & FLAT || id >> ID_RUN_BITS >= runs.length) break;
      const slot = Math.imul(id, SCATTER) >>> (32 - KEPT_BITS);
      if (kept[2 * slot] !== id) this.keep(drawing, id, slot);
      const colour = kept[2 * slot + 1];
      const lightColumn = keptLights[4 * slot];
      const lightRow = keptLights[4 * slot + 1];
      const steps = keptLights[4 * slot + 2];
      do {
        const here = closeness[pixel];
        const perPixel = steps / (orthographic ? zoom : here);
        const light =
          here < cut
            ? lights[lightIndex(lightColumn + x * perPixel, lightRow + y * perPixel)]
            : CUT_LIGHT | 0;
        pixels[pixel] = litPixel(colour, light);
        pixel++;
        x++;
      } while (pixel < end && ids[pixel] === id);
    }
    return pixel;
  }

  private keep({ view, sizes, runs }: Drawing, id: number, slot: number): void {
    const run = runs[id >> ID_RUN_BITS];
    const index = run.start + ((id >> 1) & (RUN_LENGTH - 1));
    placeBall(run, index, view, sizes, ball);
    const steps =
      (LIGHT_STEPS * relief(ownRadius(run, index) * pixelsPerUnit(view, Math.abs(ball.z)), sizes)) /
      ball.radius;
    this.kept[2 * slot] = id;
    this.kept[2 * slot + 1] = run.batch.colours[index] & 0xffffff;
    this.keptLights[4 * slot] = LIGHT_MIDDLE - ball.x * steps;
    this.keptLights[4 * slot + 1] = LIGHT_MIDDLE - ball.y * steps;
    this.keptLights[4 * slot + 2] = steps;
  }
}

/** Each pixel of a stick is lit as a ball at the nearest point of its line. */
function lightStick(
  { view, buffer, runs, stickRuns }: Drawing,
  { pixels, lights }: Canvas,
  row: number,
  column: number,
): void {
  const pixel = buffer.origin + row * buffer.width + column;
  const id = buffer.ids[pixel];
  const { batch, start, matrix } = stickRuns[(id >> ID_RUN_BITS) - runs.length];
  const index = start + ((id >> 1) & (RUN_LENGTH - 1));
  const z = zAt(view, buffer.closeness[pixel]);
  const perPixel = 1 / pixelsPerUnit(view, z);
  const x = (column + 0.5 - view.centreX) * perPixel;
  const y = (row + 0.5 - view.centreY) * perPixel;
  capsule.place(batch, index, matrix);
  const share = capsule.shareAt(x, y, z);
  const steps = id & FLAT ? 0 : LIGHT_STEPS / capsule.radius;
  const lightColumn = LIGHT_MIDDLE + (x - capsule.x - capsule.alongX * share) * steps;
  const lightRow = LIGHT_MIDDLE + (y - capsule.y - capsule.alongY * share) * steps;
  const colour = batch.colours[2 * index + (share < 0.5 ? 0 : 1)];
  pixels[pixel] = litPixel(colour, lights[lightIndex(lightColumn, lightRow)]);
}
