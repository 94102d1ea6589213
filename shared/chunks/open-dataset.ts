import type { ChunkedFrame, Dataset, ReadBlob } from '../data/dataset.ts';
import { Recent } from '../data/recent.ts';
import { decodePage, type Page, readManifest } from './manifest.ts';
import { openFrame, type Readers } from './stored-frame.ts';
import { correctPeriodicity } from './version-1-cells.ts';

/** Enough for playback to run across the end of one page while scrubbing returns to another. */
const FRAME_PAGES_KEPT = 8;
/** A walk through all chunks comes back to each segment for each level. */
const SEGMENT_PAGES_KEPT = 1024;

/** A longer step between frames is a jump, and says nothing of where playback goes. */
const MOST_SKIPPED = 64;

export function createReaders(readBlob: ReadBlob, pagesKept = SEGMENT_PAGES_KEPT): Readers {
  const kept = new Recent<string, Promise<Page>>(pagesKept);
  // Several frames wait on one page, so no caller's signal may cancel it.
  return { readBlob, readPage: (hash) => kept.load(hash, () => readBlob(hash).then(decodePage)) };
}

/** Opens a stored layer by its manifest. No chunk is fetched until it is asked for. */
export async function openDataset(hash: string, readBlob: ReadBlob, signal?: AbortSignal): Promise<Dataset> {
  const { version, description, pages, lastPage } = await readManifest(hash, readBlob, signal);
  const frameCount = pages.reduce((sum, page) => sum + page.frameCount, lastPage.frames.length);
  const readers = createReaders(readBlob, pages.length > 0 ? FRAME_PAGES_KEPT : SEGMENT_PAGES_KEPT);

  let latest = 0;

  async function frame(index: number): Promise<ChunkedFrame> {
    if (!(index >= 0 && index < frameCount))
      throw new RangeError(`There is no frame ${index} among ${frameCount}.`);
    let [place, within] = [0, index];
    for (; within >= pages[place]?.frameCount; place++) within -= pages[place].frameCount;
    // Small frames lie within their page, so playback would otherwise wait for each page and for nothing else.
    const ahead =
      Math.abs(index - latest) <= MOST_SKIPPED ? pages[place + Math.sign(index - latest)] : undefined;
    latest = index;
    const reading = place < pages.length ? readers.readPage(pages[place].hash) : lastPage;
    if (ahead) void readers.readPage(ahead.hash);
    return openFrame(await reading, within, readers);
  }

  if (version !== undefined) return { description, frameCount, frame };
  return {
    description,
    frameCount,
    frame: async (index) => correctPeriodicity(await frame(index), description),
  };
}
