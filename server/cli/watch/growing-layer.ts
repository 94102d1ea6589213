import pLimit from 'p-limit';
import { Throttle } from '#shared/async/throttle';
import { createDatasetWriter } from '#shared/chunks/writing/dataset-writer';
import { type Change, createLayer } from '#shared/room/document';
import { layerNamed, setLayerData } from '#shared/room/layer-names';
import type { RoomClient } from '#shared/sync/client';
import type { ReadFrame } from '../../formats/reader.ts';
import { sayImported } from '../output/progress.ts';

const PUBLISH_EVERY_MS = 1000;

/** A trajectory in a room, to which frames are added as they come. */
export interface GrowingLayer {
  readonly frames: number;
  add(read: ReadFrame): Promise<void>;
  /** Resolves when the room has every frame. */
  finish(): Promise<void>;
}

export function growLayer(
  client: RoomClient,
  name: string,
  onFailure: (error: unknown) => void,
): GrowingLayer {
  const writer = createDatasetWriter(client.writeBlob);
  const inTurn = pLimit(1);
  const throttle = new Throttle(
    () => void inTurn(publish).catch(onFailure),
    () => PUBLISH_EVERY_MS,
  );
  const told = new Set<string>();
  let newest: ReadFrame | undefined;
  let published = 0;

  async function publish(): Promise<void> {
    if (!newest || layer.frames === published) return;
    const fresh = createLayer(name, await writer.manifest(), client.now());
    const { document } = client;
    const changes: Change[] = [setLayerData(document, layerNamed(document, name), fresh)];
    // A room that is paused on the newest frame stays on the newest.
    const { playback } = document.settings;
    if (playback.rate === 0 && playback.frame === published - 1) {
      changes.push({ type: 'settings', fields: { playback: { ...playback, frame: layer.frames - 1 } } });
    }
    await client.edit(changes);
    published = layer.frames;
    const notices = newest.description.notices.filter((notice) => !told.has(notice));
    for (const notice of notices) told.add(notice);
    sayImported({
      name,
      kind: newest.description.kind,
      balls: newest.frame.x.length,
      frames: published,
      notices,
    });
  }

  const layer = {
    frames: 0,
    async add(read: ReadFrame): Promise<void> {
      await inTurn(async () => {
        // The server has no copy of the file from which to take other columns.
        await writer.add(read.frame, { ...read.description, axisChoices: undefined });
        newest = read;
        layer.frames++;
      });
      throttle.request();
    },
    finish(): Promise<void> {
      throttle.cancel();
      return inTurn(publish);
    },
  };
  return layer;
}
