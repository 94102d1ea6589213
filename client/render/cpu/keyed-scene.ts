import type { DrawScene } from '#shared/raster/drawable';
import type { SceneArray } from '../scene-arrays.ts';

/** Names an array that the worker already holds. */
interface ArrayKey {
  key: number;
}

/** A scene with keys in place of its arrays, which is cheap to send for every picture. */
export type KeyedScene = Omit<DrawScene, 'layers'> & { layers: object[] };

/** A copy of the scene in which each field of each batch has been through `convert`. */
function convertFields(scene: DrawScene, convert: (field: unknown) => unknown): KeyedScene {
  const converted = (batch: object): object =>
    Object.fromEntries(Object.entries(batch).map(([name, field]) => [name, convert(field)]));
  const layers = scene.layers.map((layer) => ({
    ...layer,
    balls: layer.balls.map(converted),
    sticks: layer.sticks.map(converted),
    meshes: layer.meshes?.map(converted),
  }));
  return { ...scene, layers };
}

export function withKeys(scene: DrawScene, keyOf: (array: SceneArray) => number): KeyedScene {
  return convertFields(scene, (field) =>
    ArrayBuffer.isView(field) ? { key: keyOf(field as SceneArray) } : field,
  );
}

export function withArrays(scene: KeyedScene, arrays: ReadonlyMap<number, SceneArray>): DrawScene {
  const restore = (field: unknown): unknown =>
    arrays.get((field as ArrayKey | undefined)?.key ?? -1) ?? field;
  return convertFields(scene as DrawScene, restore) as DrawScene;
}
