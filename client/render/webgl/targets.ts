import { TILE_SIZE } from './shaders/balls.ts';

export interface Target {
  /** Null is the canvas. */
  framebuffer: WebGLFramebuffer | null;
  width: number;
  height: number;
}

/** All that one picture is drawn into on its way to the canvas. */
export interface Targets {
  textures: Record<'lit' | 'depths' | 'tiles' | 'darkness' | 'composed', WebGLTexture>;
  opaque: Target;
  tiles: Target;
  darkness: Target;
  composed: Target;
  /** The composed colours over the opaque depth, which composing itself reads and so cannot hold. */
  sorted: Target;
  /** For translucent meshes: the lit colours, which are free after composing, over a depth of its own. */
  sheet?: Target & { depths: WebGLTexture };
}

export interface DrawState {
  depth?: 'write' | 'test' | 'replace';
  /** Premultiplied colours over what is there, or a fixed share of the new. */
  blend?: 'over' | number;
  /** For meshes: their `winding`, and whether their inside is drawn. */
  faces?: { winding: number; inside: boolean };
}

export function createTexture(
  gl: WebGL2RenderingContext,
  format: GLenum,
  width: number,
  height: number,
): WebGLTexture {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height);
  // Depth and float textures cannot be read at all while they ask to be filtered.
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  return texture;
}

function createFramebuffer(
  gl: WebGL2RenderingContext,
  colours: WebGLTexture | null,
  depths: WebGLTexture | null,
): WebGLFramebuffer {
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, colours, 0);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depths, 0);
  return framebuffer;
}

function createTargets(gl: WebGL2RenderingContext, width: number, height: number): Targets {
  const tileSize = { width: Math.ceil(width / TILE_SIZE), height: Math.ceil(height / TILE_SIZE) };
  const textures = {
    lit: createTexture(gl, gl.RGBA8, width, height),
    depths: createTexture(gl, gl.DEPTH_COMPONENT32F, width, height),
    tiles: createTexture(gl, gl.DEPTH_COMPONENT32F, tileSize.width, tileSize.height),
    darkness: createTexture(gl, gl.R8, width, height),
    composed: createTexture(gl, gl.RGBA8, width, height),
  };
  const target = (colours: WebGLTexture | null, depths: WebGLTexture | null): Target => ({
    framebuffer: createFramebuffer(gl, colours, depths),
    width,
    height,
  });
  return {
    textures,
    opaque: target(textures.lit, textures.depths),
    tiles: { ...target(null, textures.tiles), ...tileSize },
    darkness: target(textures.darkness, null),
    composed: target(textures.composed, null),
    sorted: target(textures.composed, textures.depths),
  };
}

/** Made when it is first needed, since few scenes have a translucent mesh. */
export function sheetOf(gl: WebGL2RenderingContext, targets: Targets): NonNullable<Targets['sheet']> {
  if (targets.sheet) return targets.sheet;
  const { width, height } = targets.opaque;
  const depths = createTexture(gl, gl.DEPTH_COMPONENT32F, width, height);
  targets.sheet = { framebuffer: createFramebuffer(gl, targets.textures.lit, depths), width, height, depths };
  return targets.sheet;
}

/** The same targets if they are of this size. Otherwise they are freed for new ones. */
export function fitTargets(
  gl: WebGL2RenderingContext,
  old: Targets | undefined,
  width: number,
  height: number,
): Targets {
  if (old?.opaque.width === width && old.opaque.height === height) return old;
  if (old) {
    const { textures, ...targets } = old;
    for (const { framebuffer } of Object.values(targets)) gl.deleteFramebuffer(framebuffer);
    for (const texture of Object.values(textures)) gl.deleteTexture(texture);
    gl.deleteTexture(old.sheet?.depths ?? null);
  }
  return createTargets(gl, width, height);
}

/** Sets all the state that drawing depends on, since a pick may have run since the last draw. */
export function drawInto(
  gl: WebGL2RenderingContext,
  target: Target,
  { depth, blend, faces }: DrawState = {},
): void {
  gl.bindFramebuffer(gl.FRAMEBUFFER, target.framebuffer);
  gl.viewport(0, 0, target.width, target.height);
  if (depth) gl.enable(gl.DEPTH_TEST);
  else gl.disable(gl.DEPTH_TEST);
  gl.depthFunc(depth === 'replace' ? gl.ALWAYS : gl.LESS);
  gl.depthMask(depth !== 'test');
  // Targets have their top row first, which mirrors what the GPU takes for anticlockwise.
  if (faces) gl.frontFace(faces.winding > 0 ? gl.CW : gl.CCW);
  if (faces && !faces.inside) gl.enable(gl.CULL_FACE);
  else gl.disable(gl.CULL_FACE);
  if (blend === undefined) gl.disable(gl.BLEND);
  else gl.enable(gl.BLEND);
  if (typeof blend === 'number') {
    gl.blendColor(0, 0, 0, blend);
    gl.blendFunc(gl.CONSTANT_ALPHA, gl.ONE_MINUS_CONSTANT_ALPHA);
  } else gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
}
