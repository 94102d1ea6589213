import { answer, type QuestionOn, type Topic } from '#shared/charts/questions';
import type { Description } from '#shared/data/description';
import type { Frame } from '#shared/data/frame';
import { askLayer } from '#shared/room/ask';
import { createDocument, createLayer } from '#shared/room/document';
import { createMemoryBlobs } from './blobs.ts';

/** Stores frames as a layer, and answers questions about it. `reads` lists the blobs that the last one read. */
export async function layerToAsk(frames: Frame[], description: Description) {
  const store = createMemoryBlobs();
  const { manifest, dataset } = await store.store(frames, description);
  const document = { ...createDocument(''), layers: { main: createLayer('main', manifest, 0) } };
  const reads: string[] = [];
  function readBlob(hash: string): Promise<Uint8Array> {
    reads.push(hash);
    return store.readBlob(hash);
  }
  const open = () => askLayer({ document, readBlob }, 'main', 0);
  async function ask<Name extends Topic>(topic: Name, question: QuestionOn<Name>) {
    reads.length = 0;
    return answer(topic, question, await open());
  }
  return { ask, open, reads, dataset };
}
