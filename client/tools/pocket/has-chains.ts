import type { SceneLayer } from '#shared/scene/scene';
import { compositionOf } from '#shared/style/composition';

export function hasChains({ frame, dataset: { description } }: SceneLayer): boolean {
  return description.kind === 'molecule' && compositionOf(frame, description).polymer > 0;
}
