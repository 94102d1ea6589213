import * as v from 'valibot';
import { BallroomError, parseInput } from '#shared/protocol/errors';
import { visibleDocument } from '#shared/room/answers';
import type { RoomDocument } from '#shared/room/document';
import { documentSchema } from '#shared/room/schemas';

/** An exported room is a gzipped tar: `room.json` first, then `blobs/HASH` for each blob that it refers to. */
const ARCHIVE_VERSION = 1;
export const INDEX_ENTRY = 'room.json';
export const BLOB_FOLDER = 'blobs/';

const headerSchema = v.object({ format: v.literal('ballroom'), version: v.number(), document: v.unknown() });

export function isArchive(name: string): boolean {
  return /\.ballroom$/i.test(name);
}

export function encodeRoom(document: RoomDocument): string {
  const settings = { ...document.settings, presenter: null };
  return JSON.stringify({
    format: 'ballroom',
    version: ARCHIVE_VERSION,
    document: { ...visibleDocument(document), settings },
  });
}

export function decodeRoom(text: string): RoomDocument {
  const { version, document } = parseInput(headerSchema, JSON.parse(text), INDEX_ENTRY);
  if (version > ARCHIVE_VERSION) {
    const message = `It has format ${version}, and this Ballroom reads up to ${ARCHIVE_VERSION}. Upgrade Ballroom.`;
    throw new BallroomError('newer-data', message);
  }
  return parseInput(documentSchema, document, 'room');
}
