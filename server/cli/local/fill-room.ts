import type { TableChoices } from '#shared/protocol/imports';
import type { RoomListing } from '#shared/protocol/rooms';
import { createRoom, listRooms } from '#shared/sync/api';
import { type Pair, pairFiles } from '#shared/sync/pair-files';
import { isArchive } from '../../archive/format.ts';
import type { Owner } from '../../imports/owner.ts';
import type { Given } from '../input/sources.ts';
import { choicesOf } from '../input/table-options.ts';
import { say } from '../output/terminal.ts';
import { FileRoom } from './file-room.ts';
import { mendLayer } from './mend-layer.ts';
import { fingerprintOf, type LayerReceipt, openReceipts, type ReceiptBook } from './receipts.ts';

export interface Filling extends TableChoices {
  dataDirectory: string;
  /** Makes a new room even if the files have one. */
  isNew?: boolean;
  signal: AbortSignal;
  /** Called once, when the room has something to show. */
  onReady(room: RoomListing): Promise<void>;
}

function roomNameOf(pairs: readonly Pair<Given>[]): string {
  const names = pairs.flatMap(({ file, parts = [] }) => [file, ...parts].map(({ name }) => name));
  return (names.length > 2 ? `${names[0]} and ${names.length - 1} more` : names.join(' and ')).slice(0, 256);
}

/** With the room's id in it, no exported room brings a layer of the same id. */
function layerIdOf(room: FileRoom, order: number): string {
  return `${room.listing.id}-${order + 1}`;
}

async function receiptsFor(room: FileRoom, isWanted: (id: string) => boolean): Promise<LayerReceipt[]> {
  const layers = Object.entries((await room.document()).layers).filter(([id]) => isWanted(id));
  return Promise.all(
    layers.map(async ([id, { manifest }]) => ({
      id,
      manifest,
      table: (await room.tableOf(manifest))?.digest,
    })),
  );
}

async function addFile(
  room: FileRoom,
  pair: Pair<Given>,
  order: number,
  choices: TableChoices,
): Promise<LayerReceipt[]> {
  const { layers } = await room.document();
  const layer = layerIdOf(room, order);
  await room.read(pair, layer, choices);
  return receiptsFor(room, (id) => (isArchive(pair.file.name) ? !Object.hasOwn(layers, id) : id === layer));
}

/** A room without receipts, as version 0.1.0 left them, is taken to hold what its files gave. */
async function adoptFile(
  room: FileRoom,
  { file }: Pair<Given>,
  order: number,
): Promise<LayerReceipt[] | undefined> {
  const own = await receiptsFor(room, (id) => [layerIdOf(room, order), `file-${order + 1}`].includes(id));
  if (!isArchive(file.name)) return own.length > 0 ? own : undefined;
  return Object.keys((await room.document()).layers).length > 0 ? [] : undefined;
}

async function fill(
  owner: Owner,
  pairs: readonly Pair<Given>[],
  { source, book }: { source?: string; book: ReceiptBook },
  filling: Filling,
): Promise<void> {
  const earlier = await book.read();
  const rooms = source && !filling.isNew ? await listRooms(owner.link, { source }) : [];
  const known = rooms.find(({ id }) => id === earlier?.room) ?? rooms.at(0);
  const listing = known ?? (await createRoom(owner.link, { name: roomNameOf(pairs), source }));
  const room = new FileRoom(owner, listing, filling);
  const hasReceipts = earlier?.room === listing.id;
  const receipts = hasReceipts ? earlier : { room: listing.id, files: [] };
  if (known) say(`Back in the room "${known.name}", since its files have not changed.`);
  try {
    if (!known) await book.write(receipts);
    for (const [order, pair] of pairs.entries()) {
      const isRecorded = order < receipts.files.length;
      const read = known && !hasReceipts ? await adoptFile(room, pair, order) : receipts.files.at(order);
      for (const layer of read ?? []) await mendLayer(room, pair, layer, choicesOf(filling));
      if (isRecorded) continue;
      receipts.files.push(read ?? (await addFile(room, pair, order, choicesOf(filling))));
      await book.write(receipts);
    }
  } catch (error) {
    if (!known) await room.removeUnlessUsed().catch(() => {});
    throw error;
  }
  await room.announce();
}

/** Finds the files' room or makes it, and reads into it what it lacks. A failure leaves no new room. */
export async function fillRoom(owner: Owner, files: readonly Given[], filling: Filling): Promise<void> {
  const source = fingerprintOf(files, choicesOf(filling));
  const book = await openReceipts(filling.dataDirectory, source, filling.signal);
  await fill(owner, pairFiles(files), { source, book }, filling).finally(book.close);
}
