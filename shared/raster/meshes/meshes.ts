import { mat4 } from 'gl-matrix';
import { boxCorners } from '../../projection/box.ts';
import type { Box } from '../../projection/camera.ts';
import { applyMatrix, type Matrix } from '../../projection/matrix.ts';
import { layerMatrix, type View } from '../../projection/view.ts';
import { boxAroundEach } from '../depth/clusters.ts';
import type { DrawLayer, DrawScene, MeshBatch } from '../drawable.ts';
import { isWithin } from '../runs.ts';

/** A mesh with what it takes to draw it in one view. */
export interface PlacedMesh {
  layer: DrawLayer;
  batch: MeshBatch;
  matrix: Matrix;
  /** From the batch's normals to directions in eye space, of any length. */
  normalMatrix: Matrix;
  /** 1, or −1 where a negative stretch turns the triangles' order round. */
  winding: number;
  /** Whether a cut may have opened it, so that its inside must be drawn. */
  opened: boolean;
}

const knownBoxes = new WeakMap<Float32Array, Box>();

function boxOf(positions: Float32Array): Box {
  const known = knownBoxes.get(positions);
  if (known) return known;
  const [x, y, z, ...max] = boxAroundEach(positions, positions.length / 3);
  const box: Box = { min: [x, y, z], max: [max[0], max[1], max[2]] };
  knownBoxes.set(positions, box);
  return box;
}

export function placeMeshes(scene: DrawScene, view: View): PlacedMesh[] {
  return scene.layers.flatMap((layer) => {
    if (!layer.meshes || layer.opacity <= 0) return [];
    const { stretch } = layer.transform;
    const matrix = layerMatrix(view, layer.transform, layer.origin);
    const normalMatrix = matrix.slice();
    const [x, y, z] = stretch.map((factor) => factor ** -2);
    mat4.scale(normalMatrix, matrix, [x, y, z]);
    const winding = Math.sign(stretch[0] * stretch[1] * stretch[2]);
    return layer.meshes
      .filter(({ triangles }) => triangles.length > 0)
      .map((batch) => {
        const depths = boxCorners(boxOf(batch.positions)).map((corner) => applyMatrix(matrix, corner)[2]);
        const opened = !!layer.cut || Math.min(...depths) <= view.nearest;
        return { layer, batch, matrix, normalMatrix, winding, opened };
      });
  });
}

/**
 * For each vertex: x and y in pixels from the view's centre, and z in eye space, which is NaN if it is left out. In
 * perspective, a vertex before the near cut has no place on the picture, so its x and y are not yet divided by z.
 */
export function projectVertices({ batch, matrix, layer }: PlacedMesh, view: View): Float32Array {
  const { positions, colours } = batch;
  const { cut } = layer;
  const vertices = new Float32Array(positions.length);
  const orthographic = view.orthographic === true;
  const focal = view.zoom * (orthographic ? 1 : view.focalLength);
  const nearest = +view.nearest;
  for (let vertex = 0, at = 0; at < positions.length; vertex++, at += 3) {
    const x = positions[at];
    const y = positions[at + 1];
    const z = positions[at + 2];
    const depth = Math.fround(matrix[2] * x + matrix[6] * y + matrix[10] * z + matrix[14]);
    const scale = orthographic || depth <= nearest ? focal : focal / depth;
    const shown = colours[vertex] >>> 24 !== 0 && (cut === undefined || isWithin(cut, positions, at));
    vertices[at] = (matrix[0] * x + matrix[4] * y + matrix[8] * z + matrix[12]) * scale;
    vertices[at + 1] = (matrix[1] * x + matrix[5] * y + matrix[9] * z + matrix[13]) * scale;
    vertices[at + 2] = shown ? depth : Number.NaN;
  }
  return vertices;
}

export function translucentLayers(meshes: readonly PlacedMesh[]): DrawLayer[] {
  return [...new Set(meshes.map(({ layer }) => layer))].filter(({ opacity }) => opacity < 1);
}
