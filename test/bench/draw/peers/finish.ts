const pixel = new Uint8Array(4);

/** Reading a pixel of the canvas waits for all that was drawn on it. */
export function finishDrawing(gl: WebGL2RenderingContext): void {
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
}
