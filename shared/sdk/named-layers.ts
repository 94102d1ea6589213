import { BallroomError } from '../protocol/errors.ts';
import type { Change, RoomDocument } from '../room/document.ts';
import { layerNamed } from '../room/layer-names.ts';

const NAMES_LISTED = 8;

/** The id of the layer with this name or id. For a misspelt one, the error lists those that there are. */
export function existingLayer(document: RoomDocument, name: string): string {
  const id = layerNamed(document, name);
  if (Object.hasOwn(document.layers, id)) return id;
  const names = Object.values(document.layers).map((layer) => JSON.stringify(layer.name));
  const listed = names.slice(0, NAMES_LISTED).join(', ') + (names.length > NAMES_LISTED ? ' and more' : '');
  const others = listed ? `It has ${listed}.` : 'A layer appears with its first data.';
  throw new BallroomError('not-found', `The room has no layer ${JSON.stringify(name)}. ${others}`);
}

export function layerRemoval(document: RoomDocument, name: string): Change[] {
  return [{ type: 'remove', collection: 'layers', id: existingLayer(document, name) }];
}
