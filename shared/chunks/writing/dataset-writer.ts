import { type Arrangement, arrange } from '../../data/arrangement.ts';
import type { WriteBlob } from '../../data/dataset.ts';
import type { Description } from '../../data/description.ts';
import type { Frame } from '../../data/frame.ts';
import { chunksOf } from '../../data/levels.ts';
import { inlining } from '../chunk-references.ts';
import type { Manifest, StoredColumn } from '../manifest.ts';
import { encodeIndex } from './encode-index.ts';
import { toPage, type WrittenColumns, type WrittenFrame, writeFrame } from './frame-writer.ts';
import { createWriteQueue } from './write-queue.ts';

/** A page closes at about this many hashes and classes, which keeps it to some tens of kilobytes. */
const PAGE_ENTRIES = 2000;
/** What a frame's or column's own numbers count for against that. */
const OVERHEAD_ENTRIES = 8;
const ENTRY_BYTES = 64;
/** In a long trajectory, a chunk that would not fill a block of the disk stays in its page. */
const INLINE_BYTES = 4096;

export interface DatasetWriter {
  /** Resolves when the next frame may be added. The frame's arrays must not change afterwards. */
  add(frame: Frame, description: Description): Promise<void>;
  /** Stores a manifest of the frames so far and gives its hash. Call it between `add`s, as often as wanted. */
  manifest(extra?: Partial<Pick<Manifest, 'description' | 'source'>>): Promise<string>;
}

/** Turns frames, one at a time, into chunks in spatial order and the manifest that lists them. */
export function createDatasetWriter(writeBlob: WriteBlob): DatasetWriter {
  const pages: Manifest['pages'] = [];
  let unpaged: WrittenFrame[] = [];
  let entries = 0;
  let described: Description | undefined;
  let arrangement: Arrangement | undefined;
  let written: WrittenColumns = new WeakMap();
  const counted = new WeakSet<StoredColumn['chunks']>();
  const queue = createWriteQueue((bytes) => {
    const inlineBytes = pages.length > 0 ? INLINE_BYTES : 0;
    entries += bytes.length <= inlineBytes ? Math.ceil(bytes.length / ENTRY_BYTES) : 1;
    return inlining(writeBlob, inlineBytes)(bytes);
  });
  const pageQueue = createWriteQueue(writeBlob);

  async function closePage(): Promise<void> {
    await queue.drain();
    const page = { hash: '', frameCount: unpaged.length };
    pages.push(page);
    await pageQueue.push(encodeIndex(toPage(unpaged)), (hash) => {
      page.hash = hash;
    });
    unpaged = [];
    entries = 0;
  }

  async function add(frame: Frame, description: Description): Promise<void> {
    if (entries >= PAGE_ENTRIES) await closePage();
    described = description;
    const earlier = arrangement;
    arrangement = arrange(frame, description, earlier);
    if (arrangement.order !== earlier?.order) written = new WeakMap();
    const stored = await writeFrame(frame, arrangement, chunksOf(frame.x.length), queue, { written });
    if (stored.boxes?.length === 6) stored.boxes = undefined;
    unpaged.push(stored);
    entries += OVERHEAD_ENTRIES + Object.keys(frame.values ?? {}).length + (stored.boxes?.length ?? 0) / 3;
    for (const { chunks, classes = [] } of stored.columns) {
      if (!counted.has(chunks)) entries += OVERHEAD_ENTRIES + classes.length;
      counted.add(chunks);
    }
  }

  async function manifest({ description = described, source }: Partial<Manifest> = {}): Promise<string> {
    if (!description || unpaged.length === 0) throw new Error('A layer needs at least one frame.');
    await Promise.all([queue.drain(), pageQueue.drain()]);
    return writeBlob(encodeIndex({ description, source, pages, lastPage: toPage(unpaged) }));
  }

  return { add, manifest };
}
