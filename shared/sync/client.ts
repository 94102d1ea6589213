import type { ReadBlob, WriteBlob } from '../data/dataset.ts';
import type { Vector, ViewCamera } from '../projection/camera.ts';
import type { RoomLink } from '../protocol/link.ts';
import type { Notice } from '../protocol/notices.ts';
import type { RoomSecrets } from '../protocol/rooms.ts';
import type { Change, Role, RoomDocument } from '../room/document.ts';
import type { Operation, Transition } from '../room/revert.ts';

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
 * `silent`: the socket is open, but an answer or a beat is overdue.
 * `closed` is final: the link was replaced, the room deleted, or `close` called.
 */
export type ConnectionStatus =
  'connecting' | 'saved' | 'saving' | 'unsaved' | 'silent' | 'offline' | 'closed';

export type RoomEvents = {
  document: RoomDocument;
  status: ConnectionStatus;
  /** Someone came or left, or changed their name, colour, leader or preview. */
  viewers: undefined;
  /** A camera or pointer moved. */
  motion: undefined;
  notices: undefined;
  /** On each welcome, and when the owner has replaced another link. */
  secrets: RoomSecrets;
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
  /** Whether edits of this client are not yet known to be stored. */
  readonly hasPendingEdits: boolean;
  readonly notices: readonly Notice[];
  /** The keys that this link may know. They are empty until the first welcome. */
  readonly secrets: RoomSecrets;
  /** The server's clock, in milliseconds. */
  now(): number;
  /** Shows at once, resolves once stored, and rejects if refused. */
  edit(changes: Change[]): Promise<void>;
  /**
   * An edit that may be an undo, and that waits for its `blobs` to be stored, however long the server is away.
   * Resolves to what it really did, unless that happened while this client was away.
   */
  submit(operation: Operation, blobs?: readonly Uint8Array[]): Promise<Transition | undefined>;
  /** Drops a submitted operation that has never left this client, and says whether it could. */
  withdraw(operation: Operation): boolean;
  /** Call it freely: only changes are sent, at a bounded rate. */
  setPresence(fields: Partial<Presence>): void;
  /**
   * Connections with one identity are one viewer, so only one of them should send its presence. Each call
   * with true sends all of it again.
   */
  setSpeaking(speaking: boolean): void;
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
