import type { ViewCamera, Viewport } from '#shared/projection/camera';
import type { DrawLayer, DrawScene } from '#shared/raster/drawable';
import { batchesOf } from './scene-arrays.ts';

/** All that decides what the screen should show. */
export interface Shot {
  scene: DrawScene;
  camera: ViewCamera;
  viewport: Viewport;
  /** The screen's pixels for each CSS pixel. */
  pixelRatio: number;
}

/** `arrival` adds data to a picture that stands still, which is no reason to show it in less detail. `sticks` arrive last. */
export type Change = 'none' | 'arrival' | 'sticks' | 'motion';

export function classifyChange(before: Shot, after: Shot): Change {
  if (settings(before) !== settings(after)) return 'motion';
  if (before.scene === after.scene) return 'none';
  const pairs = before.scene.layers.map((layer, index) => [layer, after.scene.layers[index]]);
  if (!pairs.every(([old, next]) => holdsAllOf(next, old))) return 'motion';
  const grown = pairs.filter(([old, next]) => batchesOf(next).length > batchesOf(old).length);
  // The gap between a large scan's balls narrows as its chunks arrive.
  if (grown.length === 0) return pairs.some(([old, next]) => old.gap !== next.gap) ? 'arrival' : 'none';
  if (grown.some(([old]) => old.balls.length === 0 && !old.meshes?.length)) return 'motion';
  return grown.some(([old, next]) => next.sticks.length > old.sticks.length) ? 'sticks' : 'arrival';
}

function settings(shot: Shot): string {
  const layers = shot.scene.layers.map((layer) => ({ ...layer, balls: 0, sticks: 0, meshes: 0, gap: 0 }));
  return JSON.stringify({ ...shot, scene: { ...shot.scene, layers } });
}

function holdsAllOf(next: DrawLayer, old: DrawLayer): boolean {
  const balls = new Map(next.balls.map((batch) => [batch.positions, batch]));
  const sticks = new Map(next.sticks.map((batch) => [batch.ends, batch]));
  const meshes = new Map(next.meshes?.map((batch) => [batch.positions, batch]));
  return (
    (old.meshes ?? []).every(({ positions, normals, colours, triangles }) => {
      const batch = meshes.get(positions);
      return batch?.colours === colours && batch.normals === normals && batch.triangles === triangles;
    }) &&
    old.balls.every(({ positions, colours, radii }) => {
      const batch = balls.get(positions);
      return batch?.colours === colours && batch.radii === radii;
    }) &&
    old.sticks.every(({ ends, colours, radius }) => {
      const batch = sticks.get(ends);
      return batch?.colours === colours && batch.radius === radius;
    })
  );
}
