import { effect, signal } from '@preact/signals';
import type { BallRef } from '#shared/room/records';
import type { BallDetails } from '#shared/scene/scene';
import type { Gesture } from '../../state/workspace.ts';
import { perWorkspace } from '../common/per-workspace.ts';
import { reachOf, targetAt } from '../common/targets.ts';
import { newestOnly } from '../common/tasks.ts';

/** A pointer that only passes over a ball loads none of its fields. */
const DWELL_MILLISECONDS = 70;

export const inspectorOf = perWorkspace((workspace) => {
  const hovered = signal<{ details: BallDetails; x: number; y: number } | null>(null);
  const pinned = signal<BallRef | null>(null);
  let pointer: Gesture | null = null;
  let dwell = 0;

  const look = newestOnly(async (gesture: Gesture) => {
    const { details } = await targetAt(workspace, gesture.x, gesture.y, reachOf(gesture));
    if (pointer) hovered.value = details && { details, x: gesture.x, y: gesture.y };
  });

  // A card goes with its layer.
  effect(() => {
    const { layers, styles } = workspace.document.value;
    const isGone = (ball?: BallRef | null): unknown =>
      ball && (!layers[ball.layer] || styles[ball.layer]?.hidden);
    if (isGone(pinned.value)) pinned.value = null;
    if (isGone(hovered.value?.details.ball)) hovered.value = null;
  });

  return {
    hovered,
    /** The ball that was tapped. Its card stays, and follows it. */
    pinned,
    hover(gesture: Gesture | null): void {
      pointer = gesture;
      clearTimeout(dwell);
      if (!gesture) hovered.value = null;
      else if (hovered.peek()) look(gesture);
      else dwell = window.setTimeout(look, DWELL_MILLISECONDS, gesture);
    },
  };
});
