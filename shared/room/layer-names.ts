import * as v from 'valibot';
import type { Change, RoomDocument } from './document.ts';
import { idSchema, type Layer } from './records.ts';

/** The same name always gives the same id, so that scripts which start together meet in one layer. */
function idFromName(name: string): string {
  if (v.safeParse(idSchema, name).success) return name;
  let hash = 0x811c9dc5;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x01000193);
  return `${name.replace(/[^A-Za-z0-9]/g, '').slice(0, 40) || 'layer'}-${(hash >>> 0).toString(36)}`;
}

/** The id of the layer that a script means by a name or id, whether or not it exists yet. */
export function layerNamed({ layers }: RoomDocument, name: string): string {
  const id = idFromName(name);
  if (Object.hasOwn(layers, id)) return id;
  return Object.keys(layers).find((other) => layers[other].name === name) ?? id;
}

/** Gives a layer new data, and makes the layer if need be. Its place, style and notes stay. */
export function setLayerData({ layers }: RoomDocument, id: string, fresh: Layer): Change {
  return Object.hasOwn(layers, id)
    ? { type: 'patch', collection: 'layers', id, fields: { manifest: fresh.manifest } }
    : { type: 'put', collection: 'layers', id, value: fresh };
}
