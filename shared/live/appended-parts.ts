import type { ChunkedFrame, Dataset } from '../data/dataset.ts';
import type { Description } from '../data/description.ts';
import type { Frame } from '../data/frame.ts';
import { joinFrames, numberRows, shouldMerge } from '../data/join-frames.ts';
import { asSegment, joinSegments } from '../data/join-segments.ts';
import { CHUNK_BALLS } from '../data/levels.ts';
import { chunkFrame, stillDataset } from '../data/memory-dataset.ts';
import { mergeFacts } from '../data/merge-facts.ts';

/** An accumulating layer: what is stored, which still loads coarse to fine, and the parts added since. */
export interface Accumulated {
  description: Description;
  stored: ChunkedFrame;
  parts: readonly { frame: Frame; chunked: ChunkedFrame }[];
}

export function addPart({ description, stored, parts }: Accumulated, added: Frame): Accumulated {
  // Rows are ids, so the part's rows count on from the earlier ones.
  const earlier = [stored, ...parts.map(({ chunked }) => chunked)];
  const kept = [...parts];
  let frame = numberRows(
    added,
    earlier.reduce((rows, { count, skipped }) => rows + count + skipped, 0),
  );
  for (
    let last = kept.at(-1);
    last && shouldMerge(last.chunked.count, frame.x.length, CHUNK_BALLS);
    last = kept.at(-1)
  ) {
    frame = joinFrames([last.frame, frame]);
    kept.pop();
  }
  return { description, stored, parts: [...kept, { frame, chunked: chunkFrame(frame, description) }] };
}

export function accumulatedDataset({ description, stored, parts }: Accumulated): Dataset {
  const all = [stored, ...parts.map(({ chunked }) => chunked)];
  return stillDataset(joinSegments(all.map(asSegment), mergeFacts(all)), description);
}
