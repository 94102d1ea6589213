import type { Steps } from '#shared/async/steps';
import { type PlacedMesh, placeMeshes, translucentLayers } from '#shared/raster/meshes/meshes';
import { splitIntoRuns } from '#shared/raster/runs';
import { type Frame, placing } from './frame.ts';
import { MESHES } from './shaders/meshes.ts';
import { SHEET } from './shaders/screen.ts';
import { drawInto, sheetOf, type Target } from './targets.ts';

/** What a mesh's pixel holds in a picture drawn for picking. */
export const ON_MESH = 0xffffffff;

function* drawTriangles(frame: Frame, meshes: readonly PlacedMesh[], target: Target): Steps {
  const { gpu, uniforms, isPicking } = frame;
  for (const { layer, batch, matrix, normalMatrix, winding, opened } of meshes) {
    const isBlending = layer.opacity < 1;
    for (const { start, count } of splitIntoRuns(batch.triangles.length / 3)) {
      const depth = isBlending && isPicking ? 'test' : 'write';
      drawInto(gpu.gl, target, { depth, faces: { winding, inside: opened } });
      gpu.use(MESHES, uniforms, placing(matrix, layer.cut), {
        normalToEye: Float32Array.from(normalMatrix),
        isBlending,
      });
      const attributes = [
        { buffer: gpu.bufferOf(batch.positions), floats: 3, stride: 12, offset: 0 },
        { buffer: gpu.bufferOf(batch.normals), floats: 3, stride: 12, offset: 0 },
        { buffer: gpu.bufferOf(batch.colours), stride: 4, offset: 0 },
      ];
      gpu.drawTriangles(attributes, batch.triangles, start, count);
      yield;
    }
  }
}

export function* drawOpaqueMeshes(frame: Frame): Steps {
  const opaque = placeMeshes(frame.scene, frame.view).filter(({ layer }) => layer.opacity >= 1);
  yield* drawTriangles(frame, opaque, frame.targets.opaque);
}

/** Finds each translucent layer's nearest surface on a sheet of its own, and blends that in once. */
export function* paintSheets(frame: Frame): Steps {
  const { gpu, targets, uniforms } = frame;
  const { gl } = gpu;
  const meshes = placeMeshes(frame.scene, frame.view);
  for (const layer of translucentLayers(meshes)) {
    const own = meshes.filter((mesh) => mesh.layer === layer);
    if (frame.isPicking) {
      yield* drawTriangles(frame, own, targets.opaque);
      continue;
    }
    const sheet = sheetOf(gl, targets);
    drawInto(gl, sheet, { depth: 'write' });
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    yield* drawTriangles(frame, own, sheet);
    drawInto(gl, targets.sorted, { depth: 'test', blend: 'over' });
    gpu.cover(SHEET, uniforms, {
      depths: sheet.depths,
      colours: targets.textures.lit,
      opacity: layer.opacity,
    });
  }
}
