import { realpathSync, statSync } from 'node:fs';
import type { Columns, ImportFile } from '#shared/protocol/imports';
import type { RoomListing } from '#shared/protocol/rooms';
import type { RoomDocument } from '#shared/room/document';
import { createRoom, deleteRoom, listRooms, readJson, requestRoom } from '#shared/sync/api';
import { type Requester, runImport } from '#shared/sync/imports';
import { pairFiles } from '#shared/sync/pair-files';
import { uploadSource } from '#shared/sync/upload';
import { isArchive } from '../archive/format.ts';
import { LOCAL_KEY_HEADER, type Owner } from '../imports/owner.ts';
import { createProgress, sayImported } from './progress.ts';
import type { Given } from './sources.ts';
import { say } from './terminal.ts';

/** A trajectory with this much still to read is announced at its first frames. */
const LONG_WAIT_MS = 3000;

export interface Filling {
  columns?: Columns;
  signal: AbortSignal;
  /** Called once, when the room has something to show. */
  onReady(room: RoomListing): Promise<void>;
}

/** The same for the same files until one of them changes. A pipe is never the same. */
function fingerprintOf(files: readonly Given[], columns?: Columns): string | undefined {
  const facts = files.map(({ path, size }) => path && [realpathSync(path), size, statSync(path).mtimeMs]);
  return facts.every(Boolean) ? JSON.stringify([facts, columns]) : undefined;
}

function roomNameOf(names: string[]): string {
  return (names.length > 2 ? `${names[0]} and ${names.length - 1} more` : names.join(' and ')).slice(0, 256);
}

/** Finds the files' room or makes it, and reads into it those that it lacks. A failure leaves no new room. */
export async function fillRoom(
  owner: Owner,
  files: readonly Given[],
  { columns, signal, onReady }: Filling,
): Promise<void> {
  const pairs = pairFiles(files);
  const source = fingerprintOf(files, columns);
  const [known] = source ? await listRooms(owner.link, { source }) : [];
  const room =
    known ?? (await createRoom(owner.link, { name: roomNameOf(pairs.map(({ file }) => file.name)), source }));
  const link = { base: owner.link.base, room: room.id, secret: room.secrets.owner };
  const client: Requester = { request: (path, init) => requestRoom(link, path, init) };
  const present = known ? Object.keys((await readJson<RoomDocument>(client.request('document'))).layers) : [];
  if (present.length > 0) say(`Back in the room "${room.name}", since its files have not changed.`);
  const progress = createProgress();
  let announced: Promise<void> | undefined;

  /** Once the links are out, people may have put things of their own in the room. */
  async function removeRoom(): Promise<void> {
    const document = announced && (await readJson<RoomDocument>(client.request('document')));
    const kept = ['layers', 'notes', 'views', 'measurements', 'questions'] as const;
    if (!kept.some((name) => Object.keys(document?.[name] ?? {}).length > 0)) await deleteRoom(link);
  }

  async function handOver(file: Given): Promise<ImportFile> {
    const { name, path, size = 0 } = file;
    return path ? { name, size, path: realpathSync(path) } : uploadSource(client, file, { signal });
  }

  try {
    for (const [order, pair] of pairs.entries()) {
      const layer = `file-${order + 1}`;
      if (isArchive(pair.file.name) ? present.length > 0 : present.includes(layer)) continue;
      const [file, topology] = [await handOver(pair.file), pair.topology && (await handOver(pair.topology))];
      const startedAt = Date.now();
      const result = await runImport(
        client,
        { from: 'file', layer, file, topology, columns: columns && [...columns] },
        {
          signal,
          headers: { [LOCAL_KEY_HEADER]: owner.localKey },
          onStatus({ progress: share, frames }) {
            const elapsed = Date.now() - startedAt;
            if (!announced && frames > 0 && elapsed > 1000 && elapsed / share - elapsed > LONG_WAIT_MS) {
              progress.clear();
              announced = onReady(room);
            } else progress.show(`reading ${file.name}`, share);
          },
        },
      ).finally(progress.clear);
      sayImported(result);
    }
  } catch (error) {
    if (!known) await removeRoom().catch(() => {});
    throw error;
  }
  await (announced ?? onReady(room));
}
