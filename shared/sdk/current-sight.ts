import { openDataset } from '../chunks/open-dataset.ts';
import type { ReadBlob } from '../data/dataset.ts';
import type { Vector, ViewCamera } from '../projection/camera.ts';
import { BallroomError } from '../protocol/errors.ts';
import { applyChanges } from '../room/apply.ts';
import type { RoomData } from '../room/ask.ts';
import { frameReached, type Sight } from '../room/capture.ts';
import type { RoomDocument } from '../room/document.ts';
import type { BallRef } from '../room/records.ts';

const VIEWPORT = { width: 1280, height: 720 };
/** A coarse sample is enough to fit a camera to. */
const MEMORY_BUDGET = 2 ** 24;

export interface Wanted {
  /** What these leave open is fitted to the data. */
  camera?: Partial<ViewCamera>;
  /** By default, the one that playback has reached. */
  frame?: number;
  ball?: BallRef | null;
}

function pausedAt(document: RoomDocument, frame: number): RoomDocument {
  const playback = { ...document.settings.playback, frame, rate: 0 };
  return applyChanges(document, [{ type: 'settings', fields: { playback } }]);
}

/** The number of frames that playback goes through. */
export async function longestLayer(document: RoomDocument, readBlob: ReadBlob): Promise<number> {
  // A layer that cannot be opened shows no frames to a viewer either.
  const opened = await Promise.allSettled(
    Object.values(document.layers).map(({ manifest }) => openDataset(manifest, readBlob)),
  );
  return Math.max(1, ...opened.map((layer) => ('value' in layer ? layer.value.frameCount : 1)));
}

/** What a viewer would see at this moment, and where a ball is in that frame. */
export async function currentSight(
  { document, now, live, readBlob }: Required<RoomData>,
  { camera: fields, frame: wantedFrame, ball }: Wanted,
): Promise<Sight & { ballPlace?: Vector }> {
  const frame = wantedFrame ?? frameReached(document, await longestLayer(document, readBlob), now);
  const { createScene } = await import('../scene/create-scene.ts');
  const scene = createScene({ readBlob, memoryBudget: MEMORY_BUDGET });
  try {
    scene.update({ document: pausedAt(document, frame), live, theme: 'light', now });
    await scene.settled();
    const camera = { ...scene.fit(VIEWPORT, { ...scene.fit(VIEWPORT), ...fields }), ...fields };
    const sight = { document, camera, frame, now };
    if (!ball) return sight;
    while (scene.locate(ball) === undefined) await new Promise<void>((resolve) => scene.onChange(resolve));
    const found = scene.locate(ball);
    if (typeof found === 'object') return { ...sight, ballPlace: found.world };
    const { name } = document.layers[ball.layer];
    throw new BallroomError('not-found', `The layer "${name}" has no ball ${ball.id} in frame ${frame}.`);
  } finally {
    scene.dispose();
  }
}
