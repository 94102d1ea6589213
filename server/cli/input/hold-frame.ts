import { arrange } from '#shared/data/arrangement';
import type { Dataset } from '#shared/data/dataset';
import { datasetOfFrame } from '#shared/data/memory-dataset';
import type { ReadFrame } from '../../formats/reader.ts';
import type { Frames } from '../../imports/write-frames.ts';

/** A file's first frame as a layer in memory. A picture then takes only the columns that it shows. */
export async function holdFrame({ frame, description: soFar }: ReadFrame, rest: Frames): Promise<Dataset> {
  // A file's last notices come only with its end.
  const next = await rest.next();
  const description = (next.done ? next.value : next.value.description) ?? soFar;
  return { ...datasetOfFrame(frame, description, arrange(frame, description)), isFinal: true };
}
