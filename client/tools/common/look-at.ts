import { boxAround, boxCentre, boxSize } from '#shared/projection/box';
import type { Vector } from '#shared/projection/camera';
import { length } from '#shared/projection/vector';
import { isNarrow } from '../../state/layout.ts';
import type { Workspace } from '../../state/workspace.ts';

/** Closes the panel where it would cover what the viewer has just asked to see. */
export function uncover(workspace: Workspace): void {
  if (isNarrow(workspace.viewport.value.width)) workspace.panel.value = null;
}

/** Flies to places, keeping the camera's angles. It comes near enough to tell neighbouring balls apart. */
export function lookAt(workspace: Workspace, places: readonly Vector[]): void {
  const camera = workspace.camera.value;
  const box = boxAround(places);
  const span = Math.max(length(boxSize(box)) * 2, length(boxSize(workspace.scene.drawable.bounds)) / 4);
  const focalLength = span / (2 * Math.tan(camera.fov / 2)) || camera.focalLength;
  workspace.flyTo({
    ...camera,
    position: boxCentre(box),
    focalLength: places.length === 1 ? Math.min(focalLength, camera.focalLength) : focalLength,
  });
  uncover(workspace);
}
