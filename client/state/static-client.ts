import { fromBase64 } from '@exodus/bytes/base64.js';
import { BallroomError } from '#shared/protocol/errors';
import { BLOB_FOLDER, INDEX_ENTRY } from '#shared/protocol/room-file';
import type { RoomDocument } from '#shared/room/document';
import type { RoomClient } from '#shared/sync/client';
import { ownColour, ownName } from './browser/identity.ts';

async function readEntry(name: string): Promise<Response> {
  const element = document.getElementById(name);
  if (!element) throw new BallroomError('corrupt', 'This file is cut short. Ask for it again.');
  const packed = new Blob([fromBase64(element.textContent) as Uint8Array<ArrayBuffer>]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream('gzip')));
}

async function refuse(): Promise<never> {
  throw new BallroomError(
    'forbidden',
    'This is a copy of a room, in a file. Open it in Ballroom to do that.',
  );
}

/** A view link to the room that came in this HTML file. Its holder's changes are private, and so need no server. */
export async function openStaticClient(): Promise<RoomClient> {
  const room: RoomDocument = (await (await readEntry(INDEX_ENTRY)).json()).document;
  const presence = { camera: null, aspect: 1, pointer: null, following: null, preview: null };
  return {
    link: { base: '', room: '', secret: '' },
    secrets: { view: '', pictures: '' },
    ready: Promise.resolve(),
    status: 'saved',
    self: { id: 'reader', role: 'view', name: ownName.peek(), colour: ownColour.peek(), ...presence },
    // Nobody is there to take an answer.
    document: {
      ...room,
      questions: Object.fromEntries(Object.entries(room.questions).filter(([, { revealed }]) => revealed)),
    },
    viewers: new Map(),
    viewerCount: 1,
    followerCount: 0,
    leader: null,
    hasPendingEdits: false,
    notices: [],
    now: Date.now,
    readBlob: async (hash) => new Uint8Array(await (await readEntry(BLOB_FOLDER + hash)).arrayBuffer()),
    edit: refuse,
    submit: refuse,
    request: refuse,
    writeBlob: refuse,
    withdraw: () => false,
    cameraOf: () => undefined,
    setPresence() {},
    setSpeaking() {},
    on: () => () => {},
    async close() {},
  };
}
