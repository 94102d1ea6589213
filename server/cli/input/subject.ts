import { tmpdir } from 'node:os';
import type { Dataset, ReadBlob, WriteBlob } from '#shared/data/dataset';
import { liveSourceOf, snapshotLive } from '#shared/live/feed';
import type { TableChoices } from '#shared/protocol/imports';
import { applyChanges } from '#shared/room/apply';
import { createDocument, createLayer } from '#shared/room/document';
import { randomId } from '#shared/room/ids';
import { pairFiles } from '#shared/sync/pair-files';
import { isArchive } from '../../archive/format.ts';
import { archiveChanges } from '../../archive/merge.ts';
import { createScratchBlobs } from '../../blobs/scratch-blobs.ts';
import { withProgress } from '../../imports/sources.ts';
import { writeFile, writeIfLarge } from '../../imports/write-file.ts';
import type { RoomState } from '../../pictures/photographer.ts';
import type { Progress } from '../output/progress.ts';
import { say } from '../output/terminal.ts';
import { holdFrame } from './hold-frame.ts';
import { sourceOf } from './sources.ts';
import { choicesOf } from './table-options.ts';
import { waitForLayers } from './wait-for-layers.ts';

/** The room that a command works on: one on a server, or one made of files. */
export interface Subject extends RoomState {
  readBlob: ReadBlob;
  close(): Promise<void>;
}

interface FileOptions extends TableChoices {
  /** Reading stops after this frame. */
  lastFrame: number;
  /** Keeps the first frame in memory if it fits, in place of storing it. */
  holdsFirst?: boolean;
  progress: Progress;
  signal: AbortSignal;
}

export async function subjectOfLink(link: string, signal: AbortSignal): Promise<Subject> {
  const { joinRoom } = await import('../../sdk.ts');
  const { client } = await joinRoom(link);
  await waitForLayers(client, signal);
  const live = await snapshotLive(liveSourceOf(client));
  return {
    document: client.document,
    live,
    now: client.now(),
    readBlob: client.readBlob,
    close: () => client.close(),
  };
}

/** The chunks wait in a temporary folder, so that memory follows a frame and not the file. */
export async function subjectOfFiles(
  paths: string[],
  options: FileOptions,
): Promise<Subject & { writeBlob: WriteBlob }> {
  const { lastFrame, progress, signal } = options;
  const sources = paths
    .map((path) => sourceOf(path, signal))
    .map((source) =>
      withProgress(source, (share) => {
        signal.throwIfAborted();
        progress.show(`reading ${source.name}`, share);
      }),
    );
  const { readBlob, writeBlob, close } = createScratchBlobs();
  let document = createDocument('');
  const live = new Map<string, Dataset>();
  try {
    for (const [order, { file, parts, topology }] of pairFiles(sources).entries()) {
      if (isArchive(file.name)) {
        const { readArchive } = await import('../../archive/read-archive.ts');
        const room = await readArchive(file, writeBlob);
        document = applyChanges(
          document,
          archiveChanges(document, room, { salt: String(order), isOwner: true }),
        );
        continue;
      }
      const reading = { ...choicesOf(options), parts, topology, lastFrame, scratchDirectory: tmpdir() };
      const read = options.holdsFirst
        ? await writeIfLarge(file, reading, { writeBlob }, holdFrame)
        : await writeFile(file, reading, { writeBlob });
      progress.clear();
      for (const notice of read.description.notices) say(`${file.name}: ${notice}`);
      const id = randomId();
      const isStored = 'manifest' in read;
      if (!isStored) live.set(id, read);
      const value = createLayer(file.name, isStored ? await read.manifest() : '', order);
      document = applyChanges(document, [{ type: 'put', collection: 'layers', id, value }]);
    }
  } catch (error) {
    await close();
    throw error;
  }
  return { document, live, readBlob, writeBlob, close };
}
