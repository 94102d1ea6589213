import type { Change } from '#shared/room/document';
import { defaultFilters, type FullStyle } from '#shared/style/defaults';
import type { Style } from '#shared/style/style';
import type { Workspace } from './workspace.ts';

export type Filter = FullStyle['filters'][number];

/** A layer's own filters, or else those that its data starts with. */
export function filtersOf({ document, scene }: Workspace, layer: string): Filter[] {
  const frame = scene.layers.find(({ id }) => id === layer)?.frame;
  return document.value.styles[layer]?.filters ?? (frame ? defaultFilters(frame) : []);
}

export function styleChange(id: string, fields: Style): Change {
  return { type: 'patch', collection: 'styles', id, fields };
}

export function restyle(workspace: Workspace, layer: string, fields: Style): void {
  workspace.change([styleChange(layer, fields)]);
}

/** A slider's handlers: it shows a style while it is dragged, and sets it when it is let go. */
export function styleSlider<Value>(
  workspace: Workspace,
  layer: string,
  styleAt: (value: Value) => Style,
): { onDrag(value: Value): void; onChange(value: Value): void } {
  return {
    onDrag: (value) => workspace.preview([styleChange(layer, styleAt(value))]),
    onChange: (value) => restyle(workspace, layer, styleAt(value)),
  };
}

/** The filters with exactly these classes of a column hidden. */
export function withHidden(filters: readonly Filter[], column: string, hidden: string[]): Filter[] {
  const others = filters.filter((filter) => filter.by !== 'class' || filter.column !== column);
  return hidden.length > 0 ? [...others, { by: 'class', column, hidden }] : others;
}
