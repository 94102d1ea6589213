import { expect } from 'vitest';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import type { RoomClient } from '#shared/sync/client';

let turns = 0;

/** Turns a viewer's camera to where none has been, and waits until the others draw it there. */
export async function expectCameraSeen(mover: RoomClient, others: RoomClient[]): Promise<void> {
  const pan = ++turns / 100;
  mover.setPresence({ camera: { ...DEFAULT_CAMERA, pan } });
  const shown = () => others.map((other) => other.cameraOf(mover.self.id)?.camera.pan);
  await expect.poll(shown).toEqual(others.map(() => expect.closeTo(pan, 3)));
}

/** Waits until these viewers list each other, and nobody else. */
export async function expectTogether(viewers: RoomClient[]): Promise<void> {
  const ids = viewers.map(({ self }) => self.id).sort();
  const known = () =>
    viewers.map((viewer) => [viewer.viewerCount, [viewer.self.id, ...viewer.viewers.keys()].sort()]);
  await expect.poll(known).toEqual(viewers.map(() => [ids.length, ids]));
}
