import type { DrawScene } from '#shared/raster/drawable';

export type SceneArray = Float32Array | Uint32Array;

/** Every array that a scene draws from. */
export function sceneArrays(scene: DrawScene): Set<SceneArray> {
  const arrays = new Set<SceneArray>();
  for (const layer of scene.layers) {
    for (const { positions, colours, radii } of layer.balls) {
      arrays.add(positions).add(colours);
      if (typeof radii !== 'number') arrays.add(radii);
    }
    for (const { ends, colours } of layer.sticks) arrays.add(ends).add(colours);
  }
  return arrays;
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
