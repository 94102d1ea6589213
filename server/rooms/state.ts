import { createHash } from 'node:crypto';
import { BallroomError } from '#shared/protocol/errors';
import { applyChanges } from '#shared/room/apply';
import { type Difference, differences } from '#shared/room/differences';
import { type Change, createDocument, type RoomDocument } from '#shared/room/document';
import { DOCUMENT_VERSION, migrateDocument } from '#shared/room/migrations';
import { type Entry, type RoomLog, unlessDamaged } from '../store/room-log.ts';
import { upgrade } from '../store/versions.ts';

const MOST_REMOVED = 5000;

/** All that the log adds up to. */
export interface RoomState {
  seq: number;
  document: RoomDocument;
  /** About the length of the document's JSON. */
  bytes: number;
  /** Fingerprints of lately removed records, which undo may put back under their author's name. */
  removed: readonly string[];
}

export interface Step {
  state: RoomState;
  differences: Difference[];
}

export function fingerprint({ collection, id }: Difference, record: object): string {
  const inOrder = (_: string, value: unknown): unknown =>
    value?.constructor === Object ? Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)) : value;
  return createHash('sha256')
    .update(JSON.stringify([collection, id, record], inOrder))
    .digest('base64')
    .slice(0, 16);
}

function growth(found: readonly Difference[]): number {
  const size = (id: string, record?: object): number =>
    record ? id.length + JSON.stringify(record).length : 0;
  return found.reduce((sum, { id, before, after }) => sum + size(id, after) - size(id, before), 0);
}

export function advance(state: RoomState, changes: readonly Change[]): Step {
  const document = applyChanges(state.document, changes);
  const found = differences(state.document, document);
  const gone = found.flatMap((difference) => {
    const { before, after } = difference;
    return before && !after && 'author' in before ? [fingerprint(difference, before)] : [];
  });
  const removed = gone.length > 0 ? [...state.removed, ...gone].slice(-MOST_REMOVED) : state.removed;
  return {
    state: { seq: state.seq + 1, document, bytes: state.bytes + growth(found), removed },
    differences: found,
  };
}

export function replay(state: RoomState, { seq, changes }: Entry): RoomState {
  if (seq !== state.seq + 1) {
    throw new BallroomError(
      'corrupt',
      `The room's log skips from edit ${state.seq} to ${seq}. Restore a backup.`,
    );
  }
  return unlessDamaged(() => advance(state, changes).state);
}

export function initialState(document: RoomDocument): RoomState {
  return { seq: 0, document, bytes: growth(differences(createDocument(''), document)), removed: [] };
}

export function encodeState({ document, bytes, removed }: RoomState): string {
  return JSON.stringify({ version: DOCUMENT_VERSION, document, bytes, removed });
}

/** The snapshot with the entries after it, and how many of those there were. Undefined for no room. */
export async function loadState(log: RoomLog): Promise<{ state: RoomState; replayed: Entry[] } | undefined> {
  const snapshot = await log.snapshot();
  if (!snapshot) return undefined;
  const { version, ...stored } = unlessDamaged(() => JSON.parse(snapshot.state));
  const document = upgrade(version, stored.document, migrateDocument);
  const bytes = document === stored.document ? stored.bytes : initialState(document).bytes;
  const replayed = await log.entriesAfter(snapshot.seq);
  return { state: replayed.reduce(replay, { ...stored, document, bytes, seq: snapshot.seq }), replayed };
}
