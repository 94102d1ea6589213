import { NO_ID } from '../depth/depth-buffer.ts';
import { type Drawing, meshRunOf } from '../drawing.ts';
import { CUT_LIGHT, LIGHT_MIDDLE, LIGHT_STEPS, lightIndex, litPixel } from '../light/lights.ts';
import { RUN_LENGTH } from '../runs.ts';
import { Triangle } from './triangle.ts';

/** Lights the pixels of one picture's triangles. Neighbouring pixels share the work on their triangle. */
export class MeshShader {
  private readonly triangle = new Triangle();
  private id = NO_ID;
  /** Of the corners, in eye space. */
  private readonly normals = new Float64Array(9);
  private readonly colours = new Int32Array(3);

  light(drawing: Drawing, lights: Int32Array, id: number, column: number, row: number): number {
    if (id !== this.id) this.take(drawing, id);
    const { triangle, normals, colours } = this;
    const { terms } = triangle;
    const x = column - triangle.originX;
    const y = row - triangle.originY;
    const first = terms[0] * x + terms[1] * y + terms[2];
    const second = terms[4] * x + terms[5] * y + terms[6];
    const third = terms[8] * x + terms[9] * y + terms[10];
    let colour = colours[0];
    if (colour !== colours[1] || colour !== colours[2]) {
      const perWeight = 256 / (first + second + third);
      colour = blend(colours, (second * perWeight) | 0, (third * perWeight) | 0);
    }
    // The inside shows only through a cut, where it stands for the cut's flat face.
    if (triangle.isInside) return litPixel(colour, CUT_LIGHT);
    const normalX = first * normals[0] + second * normals[3] + third * normals[6];
    const normalY = first * normals[1] + second * normals[4] + third * normals[7];
    const normalZ = first * normals[2] + second * normals[5] + third * normals[8];
    const steps = LIGHT_STEPS / Math.sqrt(normalX * normalX + normalY * normalY + normalZ * normalZ);
    return litPixel(
      colour,
      lights[lightIndex(LIGHT_MIDDLE + normalX * steps, LIGHT_MIDDLE + normalY * steps)],
    );
  }

  private take(drawing: Drawing, id: number): void {
    const run = meshRunOf(drawing.meshRuns, id >> 1);
    const { normalMatrix: matrix, batch } = run;
    const { triangle, normals } = this;
    this.id = id;
    triangle.trace(run, run.start + ((id >> 1) & (RUN_LENGTH - 1)), drawing.view);
    for (let corner = 0; corner < 3; corner++) {
      const vertex = triangle.corners[corner];
      const x = batch.normals[3 * vertex];
      const y = batch.normals[3 * vertex + 1];
      const z = batch.normals[3 * vertex + 2];
      normals[3 * corner] = matrix[0] * x + matrix[4] * y + matrix[8] * z;
      normals[3 * corner + 1] = matrix[1] * x + matrix[5] * y + matrix[9] * z;
      normals[3 * corner + 2] = matrix[2] * x + matrix[6] * y + matrix[10] * z;
      this.colours[corner] = batch.colours[vertex] & 0xffffff;
    }
  }
}

/** The first colour has what the shares of the other two leave of 256. */
function blend(colours: Int32Array, second: number, third: number): number {
  const first = 256 - second - third;
  const redBlue =
    Math.imul(colours[0] & 0xff00ff, first) +
    Math.imul(colours[1] & 0xff00ff, second) +
    Math.imul(colours[2] & 0xff00ff, third);
  const green =
    Math.imul(colours[0] & 0xff00, first) +
    Math.imul(colours[1] & 0xff00, second) +
    Math.imul(colours[2] & 0xff00, third);
  return ((redBlue & ~0xff00ff) | (green & 0xff0000)) >>> 8;
}
