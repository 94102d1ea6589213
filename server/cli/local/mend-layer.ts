import type { TableChoices } from '#shared/protocol/imports';
import { randomId } from '#shared/room/ids';
import type { Layer } from '#shared/room/records';
import type { Pair } from '#shared/sync/pair-files';
import { isArchive } from '../../archive/format.ts';
import type { Given } from '../input/sources.ts';
import { say } from '../output/terminal.ts';
import type { FileRoom } from './file-room.ts';
import type { LayerReceipt } from './receipts.ts';

async function setAside(room: FileRoom, layer: Layer): Promise<void> {
  const [id, name] = [randomId(), `${layer.name.slice(0, 240)} (other data)`];
  await room.edit([
    { type: 'put', collection: 'layers', id, value: { ...layer, name, createdAt: Date.now() } },
    { type: 'put', collection: 'styles', id, value: { hidden: true } },
  ]);
  say(`The layer "${layer.name}" held other data, which is kept as the hidden layer "${name}".`);
}

/** Makes a layer show its file again if it is damaged or holds other data. A deleted one stays deleted. */
export async function mendLayer(
  room: FileRoom,
  pair: Pair<Given>,
  { id, manifest, table }: LayerReceipt,
  choices: TableChoices,
): Promise<void> {
  // Live frames that wait are other data too. One that was lost cannot be kept.
  await room.request(`layers/${id}/flush`, { method: 'POST' }).catch((error) => {
    if (!['lost', 'not-found'].includes(error.code)) throw error;
  });
  const layer = (await room.document()).layers[id];
  if (!layer) {
    say(`A layer of ${pair.file.name} was deleted from this room. Add --new for a new room that has it.`);
    return;
  }
  const present = layer.manifest === manifest ? undefined : await room.tableOf(layer.manifest);
  // Someone has chosen other columns of the same table in the page.
  const chosen = table && present?.digest === table ? present.choices : undefined;
  if (layer.manifest !== manifest && !chosen) await setAside(room, layer);
  else if (await room.isIntact(id)) return;
  else say(`The layer "${layer.name}" is damaged, so ${pair.file.name} is read again.`);
  if (!isArchive(pair.file.name)) return room.read(pair, id, chosen ?? choices);
  await room.restoreBlobs(pair.file);
  await room.edit([{ type: 'patch', collection: 'layers', id, fields: { manifest } }]);
}
