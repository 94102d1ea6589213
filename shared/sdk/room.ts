import pLimit from 'p-limit';
import type { BallId } from '../data/frame.ts';
import { liveSourceOf, snapshotLive } from '../live/feed.ts';
import type { PictureOptions } from '../picture/options.ts';
import type { Vector, ViewCamera } from '../projection/camera.ts';
import { DEFAULT_CAMERA } from '../projection/fit.ts';
import { parseInput } from '../protocol/errors.ts';
import type { ImportResult } from '../protocol/imports.ts';
import { formatLink } from '../protocol/link.ts';
import type { BallsAnswer } from '../protocol/queries.ts';
import type { RoomData } from '../room/ask.ts';
import { type Change, isEditor, ROLES, type Role, type RoomDocument } from '../room/document.ts';
import { layerNamed } from '../room/layer-names.ts';
import { changesSchema } from '../room/schemas.ts';
import { readRoomInfo } from '../sync/api.ts';
import type { RoomClient } from '../sync/client.ts';
import { type UploadOptions, type UploadSource, uploadFiles } from '../sync/upload.ts';
import {
  cameraFieldsSchema,
  filesSchema,
  noteInputSchema,
  pictureInputSchema,
  viewInputSchema,
} from './arguments.ts';
import { noteChange, startCameraChange, viewChange } from './changes.ts';
import { editedQueries } from './edited-queries.ts';
import { RoomLayer } from './layer.ts';
import { checkQueries, post, type RowOptions, type SelectionEvent, selectionTeller } from './queries.ts';

export interface NoteInput {
  text: string;
  /** The ball that the note follows, by its layer's name, its id and, in an assembly or a repeated cell, its copy. */
  ball?: { layer: string; id: BallId; copy?: string };
  place?: Vector;
  /** The name that signs it. By default the script's. */
  author?: string;
  camera?: Partial<ViewCamera>;
  frame?: number;
}

export interface ViewInput {
  name: string;
  caption?: string;
  camera?: Partial<ViewCamera>;
  frame?: number;
}

/** A script's place in a room. Its calls take effect in the order in which they were made. */
export class Room {
  /** The connection underneath, which is the one that the page uses. */
  readonly client: RoomClient;
  readonly #layers = new Map<string, RoomLayer>();
  readonly #inTurn = pLimit(1);

  constructor(client: RoomClient) {
    this.client = client;
  }

  get document(): RoomDocument {
    return this.client.document;
  }

  /** The link that this script came by, and the weaker ones. */
  async links(): Promise<Partial<Record<Role, string>> & { view: string }> {
    const { link } = this.client;
    const { secrets } = await readRoomInfo(link);
    const links = ROLES.flatMap((role) =>
      secrets[role] ? [[role, formatLink({ ...link, secret: secrets[role] })]] : [],
    );
    return Object.fromEntries(links);
  }

  layer(name: string): RoomLayer {
    const layer =
      this.#layers.get(name) ?? new RoomLayer(this.client, name, (task) => this.#afterFrames(task));
    this.#layers.set(name, layer);
    return layer;
  }

  /** Adds files of any supported format, each in place of the layer with its name. */
  async upload(
    files: readonly UploadSource[],
    options?: Omit<UploadOptions, 'target'>,
  ): Promise<ImportResult[]> {
    parseInput(filesSchema, files, 'list of files');
    const target = (name: string): { layer: string } => ({ layer: layerNamed(this.document, name) });
    return this.#afterFrames(() => uploadFiles(this.client, files, { ...options, target }));
  }

  /** Makes any changes to the document, as one operation. */
  async edit(given: Change[]): Promise<void> {
    const changes = parseInput(changesSchema, given, 'edit');
    return this.#afterFrames(async () => {
      for (const [layer, queries] of editedQueries(this.document, changes))
        await checkQueries(this.client, layer, queries);
      await this.client.edit(changes);
    });
  }

  /** Moves this script's own camera, which viewers can follow if it joined with a name. */
  setCamera(given: Partial<ViewCamera>): void {
    const fields = parseInput(cameraFieldsSchema, given, 'camera');
    this.client.setPresence({ camera: { ...(this.client.self.camera ?? DEFAULT_CAMERA), ...fields } });
  }

  /** Makes everyone follow this script's camera, until it closes. */
  present(): Promise<void> {
    const presenter = { viewer: this.client.self.id, calledAt: this.client.now() };
    return this.edit([{ type: 'settings', fields: { presenter } }]);
  }

  /** Sets where new viewers start. What the fields leave open is fitted to the data. */
  async setStartCamera(given: Partial<ViewCamera>): Promise<void> {
    const fields = parseInput(cameraFieldsSchema, given, 'camera');
    await this.#editFromSight((room) => startCameraChange(room, fields));
  }

  /** Saves the room's look as a view, in place of any with this name. Gives its id. */
  async saveView(view: ViewInput): Promise<string> {
    const wanted = parseInput(viewInputSchema, view, 'view');
    return (await this.#editFromSight((room) => viewChange(room, wanted))).id;
  }

  /** Pins a note to a ball or a place. Gives its id. */
  async addNote(input: NoteInput): Promise<string> {
    const note = parseInput(noteInputSchema, input, 'note');
    const { id: viewer, name, colour } = this.client.self;
    return (await this.#editFromSight((room) => noteChange(room, note, { viewer, name, colour }))).id;
  }

  /** Calls back after each change to the document, this script's too. Returns the way to stop listening. */
  onEdit(listener: (document: RoomDocument, before: RoomDocument) => void): () => void {
    let known = this.document;
    return this.client.on('document', (document) => {
      const before = known;
      known = document;
      listener(document, before);
    });
  }

  /** Calls back when anyone selects balls or clears a selection. Returns the way to stop listening. */
  onSelection(listener: (selection: SelectionEvent) => void): () => void {
    return this.onEdit(selectionTeller(this.client, listener));
  }

  /** The balls of anyone's selection, by its key in the document. */
  selectionRows(id: string, options?: RowOptions): Promise<BallsAnswer> {
    const path = `selections/${encodeURIComponent(id)}/balls.json`;
    return this.#afterFrames(() => post(this.client, path, { ...options }));
  }

  /** The room as the server draws it: a PNG, unless `format` says SVG. */
  async picture(options: Partial<Omit<PictureOptions, 'camera'>> = {}): Promise<Uint8Array> {
    const { format, width, height, ...rest } = parseInput(pictureInputSchema, options, 'picture');
    const query = new URLSearchParams({ size: `${width}x${height}` });
    for (const [name, value] of Object.entries(rest)) {
      if (value !== undefined) query.set(name, String(typeof value === 'boolean' ? Number(value) : value));
    }
    return this.#afterFrames(async () => {
      const response = await this.client.request(`picture.${format}?${query}`);
      return new Uint8Array(await response.arrayBuffer());
    });
  }

  /** Resolves when everything so far is stored. */
  flush(): Promise<void> {
    return this.#inTurn(async () => {
      await Promise.all([...this.#layers.values()].map((layer) => RoomLayer.flushWithRoom(layer)));
    });
  }

  /** Flushes, then disconnects. */
  async close(): Promise<void> {
    try {
      await this.flush();
    } finally {
      await this.client.close();
    }
  }

  #editFromSight<Made extends Change>(make: (room: Required<RoomData>) => Promise<Made>): Promise<Made> {
    const { client } = this;
    return this.#afterFrames(async () => {
      const room = { document: client.document, now: client.now(), readBlob: client.readBlob };
      const change = await make({ ...room, live: await snapshotLive(liveSourceOf(client)) });
      await client.edit([change]);
      return change;
    });
  }

  #afterFrames<Result>(task: () => Promise<Result>): Promise<Result> {
    return this.#inTurn(async () => {
      await Promise.all([...this.#layers.values()].map((layer) => layer.sent()));
      // Frames and files go by HTTP. The answer to an empty edit comes after the socket's news of them.
      if (isEditor(this.client.self.role)) await this.client.edit([]);
      return task();
    });
  }
}
