import { PerspectiveCamera, Vector3 } from 'three';
import { radixSort } from 'three/addons/utils/SortUtils.js';
import type { Contender } from '../contender.ts';
import { type BenchScene, interleave, poseOf } from '../scenes.ts';

/** Projects with three.js and sorts with its `radixSort`, on typed arrays that are made once. */
export function threeSort(scene: BenchScene): (...frame: Parameters<Contender['draw']>) => Uint32Array {
  const positions = interleave(scene);
  const count = positions.length / 3;
  const [x, y, distances] = [0, 1, 2].map(() => new Float32Array(count));
  // The bits of a positive float sort as the float does.
  const keys = new Uint32Array(distances.buffer);
  const order = new Uint32Array(count);
  const options = { aux: new Uint32Array(count), get: (ball: number) => keys[ball], reversed: true };
  const lens = new PerspectiveCamera();
  const point = new Vector3();
  return (camera) => {
    const pose = poseOf(camera, scene.up);
    lens.position.fromArray(pose.eye);
    lens.up.fromArray(pose.up);
    lens.lookAt(...camera.position);
    lens.updateMatrixWorld();
    let visible = 0;
    for (let ball = 0; ball < count; ball++) {
      point.fromArray(positions, 3 * ball).applyMatrix4(lens.matrixWorldInverse);
      distances[ball] = -point.z;
      if (point.z < 0) order[visible++] = ball;
      point.applyMatrix4(lens.projectionMatrix);
      x[ball] = point.x;
      y[ball] = point.y;
    }
    const sorted = order.subarray(0, visible);
    radixSort(sorted, options);
    return sorted;
  };
}
