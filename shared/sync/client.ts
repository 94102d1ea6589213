import type { ReadBlob, WriteBlob } from '../data/dataset.ts';
import type { Vector, ViewCamera } from '../projection/camera.ts';
import type { RoomLink } from '../protocol/link.ts';
import type { Notice } from '../protocol/notices.ts';
import type { Change, Role, RoomDocument } from '../room/document.ts';

/** What a viewer tells the room about themselves. The newest value wins, and nothing is stored. */
export interface Presence {
  name: string;
  colour: string;
  camera: ViewCamera | null;
  /** Width over height of their picture, so that followers can hold all of it. */
  aspect: number;
  /** The laser pointer's spot in the world. */
  pointer: Vector | null;
  /** The viewer whom they follow. */
  following: string | null;
  /** Changes under an editor's hand, shown before the drag ends in an edit. */
  preview: Change[] | null;
}

export interface Viewer extends Presence {
  /** Public, and the same after a reload. */
  id: string;
  role: Role;
}

/**
 * `unsaved`: the server cannot store edits just now, and they are sent again until it can.
 * `closed` is final: the link was replaced, the room deleted, or `close` called.
 */
export type ConnectionStatus = 'connecting' | 'saved' | 'saving' | 'unsaved' | 'offline' | 'closed';

export type RoomEvents = {
  document: RoomDocument;
  status: ConnectionStatus;
  /** Someone came or left, or changed their name, colour, leader or preview. */
  viewers: undefined;
  /** A camera or pointer moved. */
  motion: undefined;
  notices: undefined;
  /** A rejected edit, or the reason for `closed`. */
  error: Error & { code: string };
};

/** One connection to a room, under the page, the command line and the SDK. It reconnects by itself. */
export interface RoomClient {
  readonly link: RoomLink;
  /** Resolves on the first welcome, and rejects when the link is refused. */
  readonly ready: Promise<void>;
  readonly status: ConnectionStatus;
  /** This viewer. After a reload the welcome brings back their camera. */
  readonly self: Viewer;
  /** The confirmed document with this client's pending edits on top. */
  readonly document: RoomDocument;
  /** The other viewers. In a crowd only those on show, out of `viewerCount`, which includes this one. */
  readonly viewers: ReadonlyMap<string, Viewer>;
  readonly viewerCount: number;
  /** How many follow this viewer, directly or through others. */
  readonly followerCount: number;
  readonly notices: readonly Notice[];
  readonly canUndo: boolean;
  readonly canRedo: boolean;
  /** The server's clock, in milliseconds. */
  now(): number;
  /** Shows at once, resolves once stored, and rejects if refused. One call is one step of undo. */
  edit(changes: Change[], options?: { undoable?: boolean }): Promise<void>;
  /** Makes a layer that the server added for this client, as by an import, its next step of undo. */
  adoptLayer(id: string): void;
  undo(): Promise<void>;
  redo(): Promise<void>;
  /** Call it freely: only changes are sent, at a bounded rate. */
  setPresence(fields: Partial<Presence>): void;
  /** A viewer's camera at this moment, interpolated, and whether it is still on its way. */
  cameraOf(viewer: string): { camera: ViewCamera; aspect: number; moving: boolean } | undefined;
  /** The viewer at the head of the chain that this one follows. */
  readonly leader: string | null;
  /** Fetches a path under the room's address with this link's secret, and throws the server's coded errors. */
  request(path: string, init?: RequestInit): Promise<Response>;
  readBlob: ReadBlob;
  writeBlob: WriteBlob;
  /** Returns the way to stop listening. */
  on<Name extends keyof RoomEvents>(name: Name, listener: (event: RoomEvents[Name]) => void): () => void;
  /** Waits for pending edits to be stored, then disconnects. */
  close(): Promise<void>;
}
