import * as v from 'valibot';
import { whole } from '../data/number-schemas.ts';
import type { Change, Role, RoomDocument } from '../room/document.ts';
import { idSchema, nameSchema } from '../room/records.ts';
import { changesSchema } from '../room/schemas.ts';
import { hexColourSchema } from '../style/style.ts';
import type { Problem } from './errors.ts';
import type { TrackState } from './motion-codec.ts';
import type { Notice } from './notices.ts';
import type { RoomSecrets } from './rooms.ts';

export const PROTOCOL_VERSION = 2;
/** The versions since this one have only added fields, which a client that does not know them leaves alone. */
const OLDEST_PROTOCOL = 1;
export const versionSchema = v.pipe(
  v.number(),
  v.integer(),
  v.minValue(OLDEST_PROTOCOL),
  v.maxValue(PROTOCOL_VERSION),
);

/** The largest message that a client may send. */
export const MESSAGE_BYTES = 2 * 2 ** 20;
/** How many edits a client may have sent and not yet heard back about. */
export const EDIT_WINDOW = 128;
/** The server sends a beat this often, in milliseconds, and either side gives up on the other after `SILENCE`. */
export const BEAT_INTERVAL = 10_000;
export const SILENCE = 30_000;

const token = v.pipe(v.string(), v.regex(/^[\w-]{16,128}$/));
const shortText = v.pipe(v.string(), v.maxLength(128));

export const profileSchema = v.strictObject({
  name: nameSchema,
  colour: hexColourSchema,
  following: v.nullable(idSchema),
  preview: v.nullable(v.pipe(changesSchema, v.maxLength(16))),
});

const helloSchema = v.strictObject({
  type: v.literal('hello'),
  version: versionSchema,
  room: shortText,
  secret: shortText,
  /** New for each page load. Edits are numbered under it. */
  client: token,
  /** Lasts across reloads. The public viewer id is derived from it. */
  identity: token,
  /** The last `seq` that this client heard, or null if it has sent no edit yet. */
  since: v.nullable(whole),
  /** A script is neither listed nor counted. */
  unseen: v.boolean(),
  profile: profileSchema,
});

/** The changes are checked when the edit's turn comes, so that bad ones use up its number. */
const editSchema = v.strictObject({
  type: v.literal('edit'),
  n: whole,
  changes: v.unknown(),
  held: v.optional(v.unknown()),
  seen: v.optional(v.unknown()),
});

export const clientMessageSchema = v.variant('type', [
  helloSchema,
  editSchema,
  v.strictObject({ type: v.literal('profile'), profile: profileSchema }),
  v.strictObject({ type: v.literal('beat') }),
]);

export type ClientMessage = v.InferOutput<typeof clientMessageSchema>;
export type Hello = v.InferOutput<typeof helloSchema>;
export type EditMessage = v.InferOutput<typeof editSchema>;
export type Profile = v.InferOutput<typeof profileSchema>;

/** A viewer on show. */
export interface Listing extends Profile {
  id: string;
  role: Role;
  /** Their number in motion frames, or null while their camera is not sent. */
  slot: number | null;
  /** How far behind to play their motion, in milliseconds, for the next sample to be there in time. */
  lag: number;
  /** Where their slot's deltas start from; present when the slot is new to the receiver. */
  track?: TrackState;
}

export interface RosterUpdate {
  /** Everyone in the room, on show or not. */
  count: number;
  put: Listing[];
  /** Null means everyone who is not in `put`. */
  gone: string[] | null;
}

export interface Standing {
  followers: number;
  /** The least time between this viewer's motion messages, in milliseconds. */
  pace: number;
}

/** `n` is there only for the client that made the edit, and so is an edit that was rejected. */
export interface CommittedEdit {
  changes: Change[];
  n?: number;
  rejection?: Problem;
}

export interface Welcome extends Standing {
  type: 'welcome';
  viewer: string;
  role: Role;
  secrets: RoomSecrets;
  time: number;
  seq: number;
  document: RoomDocument;
  /** The number of this client's last edit in the log. */
  n: number;
  rejections: (Problem & { n: number })[];
  /** This viewer's own last motion. */
  motion: TrackState['values'] | null;
  notices: Notice[];
  roster: RosterUpdate;
}

export type ServerMessage =
  | Welcome
  | { type: 'committed'; seq: number; edits: CommittedEdit[] }
  | ({ type: 'unsaved' } & Problem)
  | ({ type: 'roster' } & RosterUpdate)
  | ({ type: 'standing' } & Standing)
  | { type: 'unfollow'; viewer: string }
  | { type: 'recolour'; colour: string }
  | { type: 'links'; secrets: RoomSecrets }
  | { type: 'notices'; notices: Notice[] }
  | { type: 'beat'; time: number }
  | ({ type: 'error' } & Problem);
