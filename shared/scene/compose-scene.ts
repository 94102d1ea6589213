import { isFlat } from '../data/description.ts';
import { joinBoxes } from '../projection/box.ts';
import type { Box } from '../projection/camera.ts';
import type { DrawLayer, DrawScene } from '../raster/drawable.ts';
import type { Settings } from '../room/records.ts';
import { ROOM_DEFAULTS } from '../style/defaults.ts';
import type { ComposedLayer } from './compose-layer.ts';
import type { Theme } from './theme.ts';

const EMPTY_BOUNDS: Box = { min: [-1, -1, -1], max: [1, 1, 1] };

export function visibleLayers(layers: readonly ComposedLayer[]): ComposedLayer[] {
  return layers.filter(({ about }) => !about.style.hidden);
}

/** The balls of a mesh stand in for it while it loads. They then serve only to fit it and to lasso it. */
function withoutGuideBalls(layer: DrawLayer): DrawLayer {
  return layer.meshes?.length ? { ...layer, balls: [] } : layer;
}

/** `layers` are oldest first. The first decides the room's look, hidden or not. */
export function composeScene(
  layers: readonly ComposedLayer[],
  settings: Pick<Settings, 'up' | 'shading'>,
  theme: Theme,
): DrawScene {
  const first = layers[0]?.about.dataset.description;
  const defaults = ROOM_DEFAULTS[first && isFlat(first) ? 'flat' : (first?.kind ?? 'particles')];
  const visible = visibleLayers(layers);
  const boxes = visible.filter(({ about }) => about.frame.count > 0).map(({ bounds }) => bounds);
  return {
    layers: [
      ...visible.flatMap(({ copies }) => copies.map(withoutGuideBalls)),
      ...visible.flatMap(({ guides }) => guides),
    ],
    up: settings.up ?? defaults.up,
    look: {
      background: theme.background,
      shading: settings.shading ?? defaults.shading,
      depthCue: defaults.depthCue,
    },
    bounds: boxes.length > 0 ? joinBoxes(boxes) : EMPTY_BOUNDS,
  };
}
