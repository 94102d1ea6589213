import { createProgramInfo, type ProgramInfo, setUniforms } from 'twgl.js';
import type { DrawScene } from '#shared/raster/drawable';
import { dropOutside, type SceneArray } from '../scene-arrays.ts';
import type { Shader } from './shaders/common.ts';

export type Uniforms = Record<string, number | boolean | ArrayLike<number> | WebGLTexture>;

/** One input of a vertex shader: bytes from 0 to 1, floats, or one number for every vertex. */
export type Attribute = { buffer: WebGLBuffer; floats?: number; stride: number; offset: number } | number;

const MOST_ATTRIBUTES = 4;

/** A context, with the programs and the copies of the scene's arrays that it holds. */
export class Gpu {
  readonly gl: WebGL2RenderingContext;
  /** For data that is drawn once. */
  readonly passingBuffer: WebGLBuffer;
  /** How many balls, sticks and triangles have been sent to be drawn since the GPU was last waited for. */
  backlog = 0;
  private readonly programs = new Map<Shader, ProgramInfo>();
  private readonly buffers = new Map<SceneArray, WebGLBuffer>();
  private program?: ProgramInfo;

  constructor(gl: WebGL2RenderingContext) {
    this.gl = gl;
    this.passingBuffer = gl.createBuffer();
    // Dithering would change the numbers that picking stores as colours.
    gl.disable(gl.DITHER);
    // Metal and Direct3D take flat values from a triangle's first vertex, and imitate WebGL's last at a cost.
    const provoking = gl.getExtension('WEBGL_provoking_vertex');
    provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL);
  }

  /** Compiles each shader when it is first needed. */
  use(shader: Shader, ...uniforms: Uniforms[]): void {
    const { gl } = this;
    const program =
      this.programs.get(shader) ??
      createProgramInfo(gl, [shader.vertex, shader.fragment], (message: string) => {
        throw new Error(message);
      });
    this.programs.set(shader, program);
    this.program = program;
    gl.useProgram(program.program);
    setUniforms(program, uniforms);
  }

  set(uniforms: Uniforms): void {
    if (this.program) setUniforms(this.program, uniforms);
  }

  holds(array: SceneArray): boolean {
    return this.buffers.has(array);
  }

  bufferOf(array: SceneArray, target: GLenum = this.gl.ARRAY_BUFFER): WebGLBuffer {
    const known = this.buffers.get(array);
    if (known) return known;
    const buffer = this.gl.createBuffer();
    this.buffers.set(array, buffer);
    this.fill(buffer, array, this.gl.STATIC_DRAW, target);
    return buffer;
  }

  fill(buffer: WebGLBuffer, array: SceneArray, usage: GLenum, target: GLenum = this.gl.ARRAY_BUFFER): void {
    this.gl.bindBuffer(target, buffer);
    this.gl.bufferData(target, array, usage);
  }

  keepOnly(scene: DrawScene): void {
    for (const buffer of dropOutside(this.buffers, scene)) this.gl.deleteBuffer(buffer);
  }

  /** Draws with the shader in use: one point, or one instance of a quad, for each entry of the attributes. */
  draw(shape: 'points' | 'quads', attributes: readonly Attribute[], count: number): void {
    const { gl } = this;
    this.feed(attributes, shape === 'quads');
    if (shape === 'quads') gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);
    else gl.drawArrays(gl.POINTS, 0, count);
    this.backlog += count;
  }

  /** Draws so many of a mesh's triangles, from the one at `start`, with the shader in use. */
  drawTriangles(
    attributes: readonly Attribute[],
    triangles: Uint32Array,
    start: number,
    count: number,
  ): void {
    const { gl } = this;
    this.feed(attributes, false);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.bufferOf(triangles, gl.ELEMENT_ARRAY_BUFFER));
    gl.drawElements(gl.TRIANGLES, 3 * count, gl.UNSIGNED_INT, 12 * start);
    this.backlog += count;
  }

  /** Sets the vertex shader's inputs in order of location, and turns off the rest. */
  private feed(attributes: readonly Attribute[], perInstance: boolean): void {
    const { gl } = this;
    for (let location = 0; location < MOST_ATTRIBUTES; location++) {
      const attribute = attributes[location] ?? 0;
      if (typeof attribute === 'number') {
        gl.disableVertexAttribArray(location);
        gl.vertexAttrib1f(location, attribute);
        continue;
      }
      const { buffer, floats, stride, offset } = attribute;
      gl.enableVertexAttribArray(location);
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.vertexAttribPointer(
        location,
        floats ?? 4,
        floats ? gl.FLOAT : gl.UNSIGNED_BYTE,
        !floats,
        stride,
        offset,
      );
      gl.vertexAttribDivisor(location, Number(perInstance));
    }
  }

  /** Runs a shader on every pixel of the target. */
  cover(shader: Shader, ...uniforms: Uniforms[]): void {
    this.use(shader, ...uniforms);
    this.feed([], false);
    this.gl.drawArrays(this.gl.TRIANGLES, 0, 3);
  }

  /** Reads the bound target through a buffer, since reading it directly would stall the page. */
  async readPixels(width: number, height: number): Promise<Uint32Array> {
    const { gl } = this;
    const pixels = new Uint32Array(width * height);
    const buffer = gl.createBuffer();
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
    gl.bufferData(gl.PIXEL_PACK_BUFFER, pixels.byteLength, gl.STREAM_READ);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, 0);
    await this.finish();
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
    gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, pixels);
    gl.deleteBuffer(buffer);
    return pixels;
  }

  /** Resolves when all that was asked so far is drawn, or the context is lost. It never blocks. */
  async finish(): Promise<void> {
    const { gl } = this;
    this.backlog = 0;
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (!fence) return;
    gl.flush();
    do await new Promise((resolve) => setTimeout(resolve, 1));
    while (gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED);
    gl.deleteSync(fence);
  }
}
