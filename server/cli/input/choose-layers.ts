import type { RoomDocument } from '#shared/room/document';
import { layerNamed } from '#shared/room/layer-names';
import { list } from '../../formats/format-error.ts';

/** The layer that `--layer` names, or else all, oldest first. */
export function chooseLayers(document: RoomDocument, name?: string): string[] {
  const { layers } = document;
  const all = Object.keys(layers).sort((a, b) => layers[a].createdAt - layers[b].createdAt);
  if (all.length === 0) throw new Error('The room has no layers.');
  if (name === undefined) return all;
  if (all.includes(layerNamed(document, name))) return [layerNamed(document, name)];
  throw new Error(`There is no layer "${name}". There are ${list(all.map((id) => layers[id].name))}.`);
}
