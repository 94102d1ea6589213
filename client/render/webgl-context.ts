/** Names of drivers that imitate a GPU. The CPU renderer is several times faster than they are. */
const SOFTWARE = /swiftshader|llvmpipe|softpipe|software|basic render/i;

/** Null where WebGL2 is missing, or is software and that is not allowed. */
export function openContext(
  canvas: HTMLCanvasElement,
  allowSoftware: boolean,
): WebGL2RenderingContext | null {
  // Smoothing blends further samples into the picture that is already on the canvas.
  const gl = canvas.getContext('webgl2', { antialias: false, depth: false, preserveDrawingBuffer: true });
  if (!gl || allowSoftware) return gl;
  // `failIfMajorPerformanceCaveat` lets SwiftShader through, so the name decides.
  const info = gl.getExtension('WEBGL_debug_renderer_info');
  if (!SOFTWARE.test(gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER))) return gl;
  closeContext(gl);
  return null;
}

/** Frees everything that the context holds, without waiting for garbage collection. */
export function closeContext(gl: WebGL2RenderingContext): void {
  gl.getExtension('WEBGL_lose_context')?.loseContext();
}

/** What WebGL2 promises, and all that can be assumed of a context that is lost and so answers null. */
const LEAST_LIMIT = 2048;

/** A picture is drawn into textures and then the canvas, so it must fit the limits of both. */
export function longestSideOf(gl: WebGL2RenderingContext): number {
  const limits = [gl.MAX_TEXTURE_SIZE, gl.MAX_RENDERBUFFER_SIZE].map((name) => gl.getParameter(name));
  return Math.min(...limits, ...(gl.getParameter(gl.MAX_VIEWPORT_DIMS) ?? [])) || LEAST_LIMIT;
}
