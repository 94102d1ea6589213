import { inOrder } from '#shared/async/time-slices';
import { type Page, readManifest, type StoredSegment } from '#shared/chunks/manifest';
import { createReaders } from '#shared/chunks/open-dataset';
import { openFrame } from '#shared/chunks/stored-frame';
import { encodeIndex } from '#shared/chunks/writing/encode-index';
import { writeSegment, writeSegmentList } from '#shared/chunks/writing/segment-writer';
import { idColumnOf } from '#shared/data/arrangement';
import type { ChunkedFrame, WriteBlob } from '#shared/data/dataset';
import type { Column } from '#shared/data/frame';
import { areUnique, createIdFinder } from '#shared/data/id-finder';
import { chainFrames, joinFrames, numberRows, shouldMerge } from '#shared/data/join-frames';
import { SEGMENT_BALLS } from '#shared/data/levels';
import { mergeFacts } from '#shared/data/merge-facts';
import { summariseFrame } from '#shared/data/summary';
import type { ReadFrame } from '../formats/reader.ts';
import type { Written } from '../imports/write-frames.ts';
import type { JobHost } from '../jobs/job.ts';
import { loadFrame } from './load-frame.ts';

/** A frame that lists its own chunks is one segment, and its page serves as that segment's. */
async function segmentsOf(page: Page, writeBlob: WriteBlob): Promise<StoredSegment[]> {
  const [{ segments, count, boxes, bonds, bondOrders }] = page.frames;
  if (segments || count === 0) return [...(segments ?? [])];
  return [
    {
      hash: await writeBlob(encodeIndex(page)),
      count,
      lent: 0,
      level: 0,
      stride: 1,
      boxes,
      bonds,
      bondOrders,
    },
  ];
}

async function areNew(ids: Column | undefined, stored: ChunkedFrame): Promise<boolean> {
  if (!ids) return false;
  const find = createIdFinder(ids);
  for await (const earlier of inOrder(stored.chunks.length, (chunk) => stored.ids(chunk).load()))
    if (find(earlier).some((row) => row >= 0)) return false;
  return areUnique(ids, find);
}

/** Stores parts as one more segment of a stored still. Of the rest, only small segments at its end are written again. */
export async function appendSegment(
  manifest: string,
  parts: readonly ReadFrame[],
  { readBlob, writeBlob }: Pick<JobHost, 'readBlob' | 'writeBlob'>,
): Promise<Written> {
  const { description: known, lastPage } = await readManifest(manifest, readBlob);
  const readers = createReaders(readBlob);
  const stored = openFrame(lastPage, 0, readers);
  const description = stored.count > 0 ? { ...known, axisChoices: undefined } : parts[0].description;
  const added = chainFrames(
    parts.map(({ frame }) => frame),
    stored.count + stored.skipped,
  );
  const [{ ids, rows }] = lastPage.frames;
  const hadIds = ids !== rows || stored.count === 0;
  const uniqueIds =
    hadIds && (added.x.length === 0 || (await areNew(idColumnOf(added, description), stored)));

  const segments = await segmentsOf(lastPage, writeBlob);
  const standsAlone = ({ level, stride }: StoredSegment): boolean => level === 0 && stride === 1;
  let frame = added;
  for (let last = segments.at(-1); last && standsAlone(last); last = segments.at(-1)) {
    if (!shouldMerge(last.count, frame.x.length, SEGMENT_BALLS)) break;
    const earlier = await loadFrame(openFrame(await readers.readPage(last.hash), 0, readers));
    frame = joinFrames([numberRows(earlier, 0), frame]);
    segments.pop();
  }
  const written = frame.x.length > 0 ? await writeSegment(frame, description, false, writeBlob) : undefined;
  const merged = mergeFacts([stored, { ...summariseFrame(added), spacing: stored.spacing }]);
  // A segment that has taken in all the others knows more than their summaries did.
  const facts = written && segments.length === 0 ? { ...written.facts, skipped: merged.skipped } : merged;
  if (written) segments.push(written.entry);
  return {
    manifest: await writeSegmentList({ description, segments, facts, uniqueIds }, writeBlob),
    balls: facts.count,
    frames: 1,
    kind: description.kind,
    notices: description.notices,
  };
}
