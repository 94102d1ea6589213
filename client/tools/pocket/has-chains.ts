import type { SceneLayer } from '#shared/scene/scene';
import { compositionOf } from '#shared/style/composition';

export function hasChains({ frame, calibration }: SceneLayer): boolean {
  return calibration.description.kind === 'molecule' && compositionOf(frame, calibration).polymer > 0;
}
