import { LRUCache } from 'lru-cache';
import type { ChunkedFrame, Dataset, ReadBlob } from './dataset.ts';
import { decodePage, type Page, readManifest } from './manifest.ts';
import { withoutEntryRepeats } from './released-entries.ts';
import { openFrame, type Readers } from './stored-frame.ts';

/** Enough for playback to run across the end of one page while scrubbing returns to another. */
const FRAME_PAGES_KEPT = 8;
/** A walk through all chunks comes back to each segment for each level. */
const SEGMENT_PAGES_KEPT = 1024;

export function createReaders(readBlob: ReadBlob, pagesKept = SEGMENT_PAGES_KEPT): Readers {
  const kept = new LRUCache<string, Page>({
    max: pagesKept,
    // Several frames wait on one page, so neither a caller's signal nor its eviction may cancel it.
    ignoreFetchAbort: true,
    fetchMethod: async (hash) => decodePage(await readBlob(hash)),
  });
  return { readBlob, readPage: (hash) => kept.forceFetch(hash) };
}

/** Opens a stored layer by its manifest. Nothing else is fetched until it is asked for. */
export async function openDataset(hash: string, readBlob: ReadBlob, signal?: AbortSignal): Promise<Dataset> {
  const { version, description, pages, lastPage } = await readManifest(hash, readBlob, signal);
  const frameCount = pages.reduce((sum, page) => sum + page.frameCount, lastPage.frames.length);
  const readers = createReaders(readBlob, pages.length > 0 ? FRAME_PAGES_KEPT : SEGMENT_PAGES_KEPT);

  async function frame(index: number): Promise<ChunkedFrame> {
    if (!(index >= 0 && index < frameCount))
      throw new RangeError(`There is no frame ${index} among ${frameCount}.`);
    let within = index;
    for (const page of pages) {
      if (within < page.frameCount) return openFrame(await readers.readPage(page.hash), within, readers);
      within -= page.frameCount;
    }
    return openFrame(lastPage, within, readers);
  }

  if (version !== undefined) return { description, frameCount, frame };
  return {
    description,
    frameCount,
    frame: async (index) => withoutEntryRepeats(await frame(index), description),
  };
}
