import { liveSourceOf, snapshotLive } from '../live/feed.ts';
import type { Vector, ViewCamera } from '../projection/camera.ts';
import type { BallRef } from '../room/records.ts';
import type { RoomClient } from '../sync/client.ts';

const VIEWPORT = { width: 1280, height: 720 };
/** A coarse sample is enough to fit a camera to. */
const MEMORY_BUDGET = 2 ** 24;

/** What a viewer would see: a camera that fits the data, under the given fields, and where a ball is. */
export async function survey(
  client: RoomClient,
  fields: Partial<ViewCamera> = {},
  ball?: BallRef,
): Promise<{ camera: ViewCamera; place?: Vector }> {
  const { createScene } = await import('../scene/create-scene.ts');
  const scene = createScene({ readBlob: client.readBlob, memoryBudget: MEMORY_BUDGET });
  try {
    scene.update({
      document: client.document,
      live: await snapshotLive(liveSourceOf(client)),
      theme: 'light',
      now: client.now(),
    });
    await scene.settled();
    const camera = { ...scene.fit(VIEWPORT, { ...scene.fit(VIEWPORT), ...fields }), ...fields };
    if (!ball) return { camera };
    while (scene.locate(ball) === undefined) await new Promise<void>((resolve) => scene.onChange(resolve));
    const found = scene.locate(ball);
    if (typeof found !== 'object') throw new RangeError(`The layer "${ball.layer}" has no ball ${ball.id}.`);
    return { camera, place: found.world };
  } finally {
    scene.dispose();
  }
}
