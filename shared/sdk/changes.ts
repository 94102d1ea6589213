// What a script's requests do to the document. The SDK and the HTTP API both edit through these.
import type * as v from 'valibot';
import type { ViewCamera } from '../projection/camera.ts';
import type { RoomData } from '../room/ask.ts';
import { createNote, createView } from '../room/capture.ts';
import { rotationAt } from '../room/clock.ts';
import type { Change, RoomDocument } from '../room/document.ts';
import { randomId } from '../room/ids.ts';
import type { Author } from '../room/records.ts';
import type { noteInputSchema, placementSchema, viewInputSchema } from './arguments.ts';
import { currentSight } from './current-sight.ts';
import { existingLayer } from './named-layers.ts';

type Put = Extract<Change, { type: 'put' }>;

export async function noteChange(
  room: Required<RoomData>,
  { text, place, author: name, ...note }: v.InferOutput<typeof noteInputSchema>,
  author: Author,
): Promise<Put> {
  const ball = note.ball ? { ...note.ball, layer: existingLayer(room.document, note.ball.layer) } : null;
  const sight = await currentSight(room, { ...note, ball });
  const pinned = { text, ball, place: sight.ballPlace ?? place ?? sight.camera.position };
  const value = createNote(sight, { ...author, name: name ?? author.name }, pinned);
  return { type: 'put', collection: 'notes', id: randomId(), value };
}

/** The view takes the place of any with its name. */
export async function viewChange(
  room: Required<RoomData>,
  { name, caption, ...wanted }: v.InferOutput<typeof viewInputSchema>,
): Promise<Put> {
  const sight = await currentSight(room, wanted);
  const { views } = sight.document;
  const id = Object.keys(views).find((other) => views[other].name === name) ?? randomId();
  const value = createView(sight, { name, caption, order: views[id]?.order });
  return { type: 'put', collection: 'views', id, value };
}

export async function startCameraChange(
  room: Required<RoomData>,
  fields: Partial<ViewCamera>,
): Promise<Change> {
  const { camera } = await currentSight(room, { camera: fields });
  return { type: 'settings', fields: { camera } };
}

/** A spinning layer goes on from the angle that it has reached at `now`. */
export function placementChange(
  document: RoomDocument,
  name: string,
  { spin, rotation, ...placement }: v.InferOutput<typeof placementSchema>,
  now: number,
): Change {
  const id = existingLayer(document, name);
  const layer = document.layers[id];
  const rate = spin === undefined ? layer.spin?.rate : spin;
  const fields = {
    ...placement,
    rotation: rotation ?? rotationAt(layer, now),
    spin: rate ? { rate, at: now } : null,
  };
  return { type: 'patch', collection: 'layers', id, fields };
}
