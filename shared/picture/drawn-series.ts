import { orNull } from '../charts/makeup.ts';
import type { Series } from '../charts/series.ts';
import type { FrameRange } from '../charts/series-in-steps.ts';
import type { ReadBlob } from '../data/dataset.ts';
import { QueryError } from '../query/query-error.ts';
import { noSuchFrame } from '../room/ask.ts';
import type { RoomDocument } from '../room/document.ts';
import { readMeasurement } from '../room/geometry.ts';
import { createScene } from '../scene/create-scene.ts';
import type { DrawnQuantity } from '../style/charts.ts';
import { poseScene } from './pose.ts';

/** Nothing is drawn, and a ball is found whether it is loaded or not. */
const MEMORY_BUDGET = 2 ** 24;

/** Only the layers that are measured, on show and standing still. */
function roomAround({ balls }: DrawnQuantity, document: RoomDocument): RoomDocument {
  const ids = [...new Set(balls.map(({ layer }) => layer))];
  const lost = ids.find((id) => !Object.hasOwn(document.layers, id));
  if (lost !== undefined)
    throw new QueryError(`The measurement needs the layer "${lost}", which is not in the room.`);
  return {
    ...document,
    layers: Object.fromEntries(ids.map((id) => [id, { ...document.layers[id], spin: null }])),
    styles: Object.fromEntries(ids.map((id) => [id, { ...document.styles[id], hidden: false }])),
    selections: {},
    measurements: {},
  };
}

/** Between layers or copies, a value depends on how they are placed, which only a scene knows. */
export async function findDrawnSeries(
  quantity: DrawnQuantity,
  { document, readBlob, signal }: { document: RoomDocument; readBlob: ReadBlob; signal?: AbortSignal },
  [first, last]: FrameRange = [0, Infinity],
): Promise<Series> {
  const { balls, kind } = quantity;
  const pose = { document: roomAround(quantity, document), theme: 'light', now: 0 } as const;
  const scene = createScene({ readBlob, memoryBudget: MEMORY_BUDGET });
  const series: Series = { frames: [], times: [], values: [], unit: '', timeUnit: '', frameCount: Infinity };
  try {
    for (let frame = first; frame <= last && frame < series.frameCount; frame++) {
      signal?.throwIfAborted();
      const failure = await poseScene(scene, { ...pose, frame });
      if (failure) throw new Error(failure);
      const { frameCount } = scene;
      if (frame >= frameCount) throw new QueryError(noSuchFrame(frame, frameCount));
      // The first reading starts the search for the balls.
      readMeasurement(balls, scene, kind);
      await scene.settled();
      const reading = readMeasurement(balls, scene, kind);
      const longest = scene.layers.find(({ dataset }) => dataset.frameCount === frameCount);
      series.frames.push(frame);
      series.times.push(longest?.frame.time ?? null);
      series.values.push(typeof reading === 'object' ? orNull(reading.value) : null);
      if (typeof reading === 'object') series.unit = reading.unit;
      Object.assign(series, { frameCount, timeUnit: longest?.dataset.description.timeUnit ?? '' });
    }
    return series;
  } finally {
    scene.dispose();
  }
}
