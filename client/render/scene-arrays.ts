import type { DrawLayer, DrawScene } from '#shared/raster/drawable';

export type SceneArray = Float32Array | Uint32Array;

export function batchesOf({ balls, sticks, meshes = [] }: DrawLayer): object[] {
  return [...balls, ...sticks, ...meshes];
}

/** Every array that a scene draws from. */
export function sceneArrays(scene: DrawScene): Set<SceneArray> {
  const fields = scene.layers.flatMap(batchesOf).flatMap(Object.values);
  return new Set(fields.filter((field) => typeof field === 'object'));
}

/** Forgets the arrays that are not in the scene, and returns what was held for them. */
export function dropOutside<Held>(held: Map<SceneArray, Held>, scene: DrawScene): Held[] {
  const kept = sceneArrays(scene);
  const dropped: Held[] = [];
  for (const [array, value] of held) {
    if (kept.has(array)) continue;
    held.delete(array);
    dropped.push(value);
  }
  return dropped;
}
