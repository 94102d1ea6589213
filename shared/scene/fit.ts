import { boxAround, boxCorners } from '../projection/box.ts';
import type { UpAxis, ViewCamera, Viewport } from '../projection/camera.ts';
import { DEFAULT_CAMERA, fitCamera } from '../projection/fit.ts';
import { transformPoint } from '../projection/transform.ts';
import type { ComposedLayer } from './compose-layer.ts';

export function fitLayers(
  layers: readonly ComposedLayer[],
  up: UpAxis,
  viewport: Viewport,
  from?: ViewCamera,
): ViewCamera {
  const filled = layers.filter(({ about }) => about.frame.count > 0);
  if (filled.length === 0) return from ?? DEFAULT_CAMERA;
  const points = filled.flatMap(({ bounds, landmarks, about }) => [
    ...boxCorners(bounds),
    ...landmarks.map((point) => transformPoint(about.transform, point)),
  ]);
  return fitCamera(boxAround(points), viewport, from ?? { ...DEFAULT_CAMERA, pan: -0.6, pitch: 0.45 }, up);
}
