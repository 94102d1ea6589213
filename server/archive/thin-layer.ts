import { createDatasetWriter } from '#shared/chunks/writing/dataset-writer';
import type { Dataset, WriteBlob } from '#shared/data/dataset';
import type { Description } from '#shared/data/description';
import { grouped } from '../formats/limits.ts';
import { type Sample, sampleFrame } from './sample-frame.ts';

export interface Cut extends Omit<Sample, 'lasting'> {
  /** Every so-manyth frame stays. */
  stride: number;
}

/** What is left of a layer that has been thinned, also for an earlier file, in words. */
export function remainsOf({ notices }: Description): string[] {
  return notices.flatMap(
    (notice) => /^This copy has only (.*)\. The rest was skipped\.$/.exec(notice)?.[1] ?? [],
  );
}

/** A sample of ids that repeat may have none twice, and must still name its balls by row. */
async function describeSample(dataset: Dataset): Promise<Description> {
  const { description } = dataset;
  const { id, ...roles } = description.roles;
  const first = await dataset.frame(0);
  const isNamedByRow = id !== undefined && first.column(id, 0).key !== first.ids(0).key;
  return isNamedByRow ? { ...description, roles } : description;
}

/** Stores a layer anew with fewer frames or balls, and a notice of what is left of it. Gives its manifest. */
export async function thinLayer(
  dataset: Dataset,
  { stride, share, pinned }: Cut,
  writeBlob: WriteBlob,
): Promise<string> {
  const { frameCount } = dataset;
  const description = share < 1 ? await describeSample(dataset) : dataset.description;
  const writer = createDatasetWriter(writeBlob);
  const parts: string[] = [];
  if (stride > 1 && frameCount > 1) parts.push(`one frame in ${grouped(stride)} of ${grouped(frameCount)}`);
  for (let index = 0; index < frameCount; index += stride) {
    const stored = await dataset.frame(index);
    const sample = { share, pinned, lasting: frameCount > 1 };
    const frame = await sampleFrame(stored, sample);
    if (index === 0 && share < 1)
      parts.push(`an even sample of ${grouped(frame.x.length)} of ${grouped(stored.count)} balls`);
    await writer.add(frame, description);
  }
  const notices = [
    ...description.notices,
    `This copy has only ${parts.join(', and ')}. The rest was skipped.`,
  ];
  return writer.manifest({
    description: { ...description, axisChoices: undefined, notices },
  });
}
