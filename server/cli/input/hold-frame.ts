import { arrange } from '#shared/data/arrangement';
import type { Dataset } from '#shared/data/dataset';
import { datasetOfFrame } from '#shared/data/memory-dataset';
import { CRYSTAL } from '#shared/style/periodicity';
import type { ReadFrame } from '../../formats/reader.ts';
import type { Frames } from '../../imports/write-frames.ts';

/** A file's first frame as a layer in memory. A picture then takes only the columns that it shows. */
export async function holdFrame({ frame, description: soFar }: ReadFrame, rest: Frames): Promise<Dataset> {
  // A file's last notices come only with its end.
  const next = await rest.next();
  const description = (next.done ? next.value : next.value.description) ?? soFar;
  // Only its second frame tells a small run from a crystal, which would be wrapped into its cell.
  const frames =
    !next.done && frame.cell && frame.x.length <= CRYSTAL.atoms ? [frame, next.value.frame] : [frame];
  const held = frames.map((each) => datasetOfFrame(each, description, arrange(each, description)));
  return { description, frameCount: held.length, isFinal: true, frame: (index) => held[index].frame(0) };
}
