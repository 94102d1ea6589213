import { createHash } from 'node:crypto';
import { type Replace, replaceMarked } from '#shared/chunks/marks';
import type { Change, RoomDocument } from '#shared/room/document';
import { COLLECTIONS, recordSchemas } from '#shared/room/records';

export interface Arrival {
  /** New ids are derived from it, so an import that starts again writes the same records. */
  salt: string;
  isOwner: boolean;
}

/** Layers and views keep their order, and come after those that the room has. A question that it is asking stays the one on show. */
function placedAfter(room: RoomDocument, exported: RoomDocument): RoomDocument {
  function shifted<Field extends string, Entry extends Record<Field, number>>(
    field: Field,
    present: Readonly<Record<string, Entry>>,
    arriving: Readonly<Record<string, Entry>>,
  ): Record<string, Entry> {
    const last = Object.values(present).reduce((most, entry) => Math.max(most, entry[field]), -Infinity);
    const first = Object.values(arriving).reduce((least, entry) => Math.min(least, entry[field]), Infinity);
    const shift = Math.max(0, last + 1 - first);
    return Object.fromEntries(
      Object.entries(arriving).map(([id, entry]) => [id, { ...entry, [field]: entry[field] + shift }]),
    );
  }
  return {
    ...exported,
    layers: shifted('createdAt', room.layers, exported.layers),
    views: shifted('order', room.views, exported.views),
    ...(Object.keys(room.questions).length > 0 && { questions: {}, answers: {} }),
  };
}

/**
 * The changes that bring an exported room into another. Its records keep their ids only where there are no
 * others. Its people keep their names, and get viewer ids that nobody here can have, unless the owner is
 * restoring an empty room: anyone can write an export, so it must not speak for a person who is present.
 */
export function archiveChanges(room: RoomDocument, exported: RoomDocument, arrival: Arrival): Change[] {
  const isEmpty = COLLECTIONS.every((collection) => Object.keys(room[collection]).length === 0);
  const rename: Replace = (id, mark) => {
    if (!('record' in mark)) return id;
    if (isEmpty && (mark.record !== 'viewers' || arrival.isOwner)) return id;
    return createHash('sha256').update(`${arrival.salt}/${id}`).digest('hex').slice(0, 16);
  };
  const placed = placedAfter(room, exported);
  const records = COLLECTIONS.flatMap((collection) =>
    Object.entries(placed[collection]).map(([id, record]) => ({
      type: 'put',
      collection,
      id: rename(id, { record: collection === 'answers' ? 'viewers' : collection }),
      value: replaceMarked(recordSchemas[collection], record, rename),
    })),
  ) as Change[];
  if (Object.keys(room.layers).length > 0) return records;
  const { presenter: _, name, ...fields } = exported.settings;
  return [{ type: 'settings', fields: arrival.isOwner ? { ...fields, name } : fields }, ...records];
}
