import { defaultFilters, type FullStyle } from '#shared/style/defaults';
import type { Workspace } from './workspace.ts';

/** A layer's own filters, or else those that its data starts with. */
export function filtersOf({ document, scene }: Workspace, layer: string): FullStyle['filters'] {
  const frame = scene.layers.find(({ id }) => id === layer)?.frame;
  return document.value.styles[layer]?.filters ?? (frame ? defaultFilters(frame) : []);
}
