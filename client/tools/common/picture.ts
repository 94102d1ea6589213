import { computed, signal } from '@preact/signals';
import type { Vector } from '#shared/projection/camera';
import { composeView, type ProjectedPoint, projectPoint, type View } from '#shared/projection/view';
import { perWorkspace } from './per-workspace.ts';

export const pictureOf = perWorkspace((workspace) => {
  const pictures = signal(0);
  workspace.renderer.onPicture(() => pictures.value++);
  const drawable = computed(() => {
    // A spin moves the balls from picture to picture with no new data.
    void pictures.value;
    return workspace.scene.drawable;
  });
  const up = computed(() => drawable.value.up);
  return {
    /** Changes whenever balls may have moved, and not when only the camera has. */
    balls: computed(() => ({ drawable: drawable.value, version: workspace.sceneVersion.value })),
    view: computed(() => composeView(workspace.camera.value, workspace.viewport.value, up.value)),
  };
});

/** Where a place in the world shows, or null when it is off the picture. */
export function onScreen(view: View, place: Vector): ProjectedPoint | null {
  const spot = projectPoint(view, place);
  return spot.visible && spot.x >= 0 && spot.y >= 0 && spot.x <= view.width && spot.y <= view.height
    ? spot
    : null;
}

export function placed({ x, y }: { x: number; y: number }): { translate: string } {
  return { translate: `${Math.round(x)}px ${Math.round(y)}px` };
}
