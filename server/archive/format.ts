import * as v from 'valibot';
import { parseInput } from '#shared/protocol/errors';
import { INDEX_ENTRY } from '#shared/protocol/room-file';
import { visibleDocument } from '#shared/room/answers';
import type { RoomDocument } from '#shared/room/document';
import { DOCUMENT_VERSION, migrateDocument } from '#shared/room/migrations';
import { documentSchema } from '#shared/room/schemas';
import { upgrade } from '../store/versions.ts';

const headerSchema = v.object({ format: v.literal('ballroom'), version: v.number(), document: v.unknown() });

export function isHtml(name: string): boolean {
  return /\.html?$/i.test(name);
}

/** Whether a file is an exported room: a gzipped tar of its entries, or an HTML file that holds them. */
export function isArchive(name: string): boolean {
  return /\.ballroom$/i.test(name) || isHtml(name);
}

export function encodeRoom(document: RoomDocument): string {
  const settings = { ...document.settings, presenter: null };
  return JSON.stringify({
    format: 'ballroom',
    version: DOCUMENT_VERSION,
    document: { ...visibleDocument(document), settings },
  });
}

export function decodeRoom(text: string): RoomDocument {
  const { version, document } = parseInput(headerSchema, JSON.parse(text), INDEX_ENTRY);
  return parseInput(documentSchema, upgrade(version, document as RoomDocument, migrateDocument), 'room');
}
