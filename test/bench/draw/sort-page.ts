import { createProjector } from '#shared/projection/projector';
import { median } from '../suite.ts';
import { threeSort } from './peers/three-sort.ts';
import { cameraAt, generateScene, interleave } from './scenes.ts';

/** A case does this many balls' worth of frames, after a third as many to warm up. */
const BALLS = 1.2e7;

/** Throws unless an order holds every ball, with no depth more than `tolerance` above the one before. */
function checkOrder(order: Uint32Array, depth: Float32Array, tolerance: number): void {
  const misplaced = order.some((ball, rank) => rank > 0 && depth[ball] > depth[order[rank - 1]] + tolerance);
  if (misplaced || new Set(order).size !== depth.length) throw new Error('The balls are not far to near.');
}

export function timeSort(count: number): { ours: number; peer: number } {
  const scene = generateScene('dense', count);
  const positions = interleave(scene);
  const projector = createProjector();
  const peerSort = threeSort(scene);
  const ours: number[] = [];
  const peer: number[] = [];
  const frames = BALLS / count;
  for (let frame = -frames / 3; frame < frames; frame++) {
    const camera = cameraAt(scene, frame);
    const start = performance.now();
    const { order, depth } = projector.project(positions, camera, {
      up: scene.up,
      near: -camera.focalLength,
    });
    const between = performance.now();
    const peerOrder = peerSort(camera);
    if (frame >= 0) {
      peer.push(performance.now() - between);
      ours.push(between - start);
    }
    if (frame === frames - 1) {
      checkOrder(order, depth, 0);
      // The peer rounds distances from the eye, which are coarser in float32 than depths from the pivot.
      checkOrder(peerOrder, depth, 1e-3);
    }
  }
  return { ours: median(ours), peer: median(peer) };
}
