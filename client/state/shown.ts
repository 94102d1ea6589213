import { batch, type ReadonlySignal, signal } from '@preact/signals';
import type { UpAxis } from '#shared/projection/camera';
import type { Label, Scene, SceneLayer } from '#shared/scene/scene';

/** What a scene shows, as signals that change only when their part does. */
export interface Shown {
  /** Not renewed for a spin alone, so read a layer's rotation from the scene. */
  layers: ReadonlySignal<readonly SceneLayer[]>;
  labels: ReadonlySignal<readonly Label[]>;
  progress: ReadonlySignal<Scene['progress']>;
  errors: ReadonlySignal<Scene['errors']>;
  up: ReadonlySignal<UpAxis>;
  version: ReadonlySignal<number>;
  /** `arrived` says that the scene has called back since the last time. */
  refresh(arrived: boolean): void;
}

function isSameLayer(a: SceneLayer, b: SceneLayer): boolean {
  const parts = ['id', 'dataset', 'frame', 'style', 'periodicity', 'legends'] as const;
  return parts.every((part) => a[part] === b[part]) && `${a.transform.stretch}` === `${b.transform.stretch}`;
}

export function watchScene(scene: Scene): Shown {
  const layers = signal(scene.layers);
  const labels = signal(scene.labels);
  const progress = signal(scene.progress);
  const errors = signal(scene.errors);
  const up = signal(scene.drawable.up);
  const version = signal(0);

  function refresh(arrived: boolean): void {
    const [old, current] = [layers.peek(), scene.layers];
    const same = old.length === current.length && old.every((layer, at) => isSameLayer(layer, current[at]));
    if (!same) layers.value = current;
    if (arrived || !same) version.value++;
    labels.value = scene.labels;
    progress.value = scene.progress;
    errors.value = scene.errors;
    up.value = scene.drawable.up;
  }

  return {
    layers,
    labels,
    progress,
    errors,
    up,
    version,
    refresh: (arrived) => batch(() => refresh(arrived)),
  };
}
