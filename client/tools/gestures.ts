import { effect } from '@preact/signals';
import { isTouchScreen } from '../state/layout.ts';
import type { Gesture, Workspace } from '../state/workspace.ts';
import { act } from './actions.ts';
import { perWorkspace } from './common/per-workspace.ts';
import { reachOf, targetAt } from './common/targets.ts';
import { reporting } from './common/tasks.ts';
import { inspectorOf } from './inspect/inspector.ts';
import { measuringOf } from './measure/measuring.ts';
import { laserOf } from './point/laser.ts';
import { selectingOf } from './select/selecting.ts';

/** A lasso takes a corner for every few pixels, however often the pointer reports. */
const LASSO_STEP = 4;

/** Hands presses on the picture to the tool in hand. */
export const gesturesOf = perWorkspace((workspace) => {
  const [laser, inspector, selecting] = [laserOf(workspace), inspectorOf(workspace), selectingOf(workspace)];
  let mouse: Gesture | null = null;
  let laserKey = false;
  let laserDrag = false;
  let taps = Promise.resolve();

  const pointing = (): boolean => laserKey || workspace.tool.value === 'point';
  const adds = ({ shiftKey }: Gesture): boolean => shiftKey || selecting.adding.value;

  function tap(gesture: Gesture, reach = reachOf(gesture)): void {
    inspector.hover(null);
    if (pointing()) {
      laser.aim(gesture);
      if (gesture.touch) laser.release();
      return;
    }
    const tool = workspace.tool.value;
    const target = targetAt(workspace, gesture.x, gesture.y, reach);
    // Fields arrive in any order, but the order of taps decides an angle's corner.
    const turn = Promise.all([target, taps]).then(([found]) => act(workspace, tool, found, adds(gesture)));
    taps = reporting(workspace, 'That ball could not be read', turn);
  }

  function hover(gesture: Gesture | null): void {
    mouse = gesture;
    inspector.hover(pointing() ? null : gesture);
    if (gesture && pointing()) laser.aim(gesture);
    else if (!laserDrag) laser.switchOff();
  }

  function extendLasso({ x, y }: Gesture): void {
    const outline = selecting.outline.value;
    const [lastX, lastY] = outline.slice(-2);
    if (Math.hypot(x - lastX, y - lastY) >= LASSO_STEP) selecting.outline.value = [...outline, x, y];
  }

  function startDrag(gesture: Gesture): void {
    inspector.hover(null);
    laserDrag = gesture.type === 'long-press' ? !workspace.toolDrags.value || pointing() : pointing();
    if (laserDrag) laser.aim(gesture);
    else selecting.outline.value = [gesture.x, gesture.y];
  }

  function endDrag(gesture: Gesture): void {
    const outline = selecting.outline.value;
    if (laserDrag) laser.release();
    else if (gesture.type === 'drag-end' && outline.length >= 6) void selecting.lasso(outline, adds(gesture));
    laserDrag = false;
    selecting.outline.value = [];
  }

  const handlers: Record<Gesture['type'], (gesture: Gesture) => void> = {
    tap,
    hover,
    leave: () => hover(null),
    'long-press': startDrag,
    'drag-start': startDrag,
    drag: (gesture) => (laserDrag ? laser.aim(gesture) : extendLasso(gesture)),
    'drag-end': endDrag,
    cancel: endDrag,
  };

  return {
    tap,
    handle: (gesture: Gesture): void => handlers[gesture.type](gesture),
    holdLaser(held: boolean): void {
      if (held === laserKey) return;
      laserKey = held;
      hover(mouse);
    },
    /** Forgets what the last tool had under way. */
    reset(): void {
      measuringOf(workspace).picks.value = [];
      selecting.outline.value = [];
      if (workspace.tool.value) inspector.pinned.value = null;
      hover(mouse);
    },
  };
});

/** Returns the way to stop listening. */
export function listenToGestures(workspace: Workspace): () => void {
  const { handle, reset } = gesturesOf(workspace);
  const fingers = isTouchScreen();
  const stops = [
    workspace.onGesture(handle),
    workspace.tool.subscribe(reset),
    // Once the camera has moved, another ball lies under the pointer.
    workspace.camera.subscribe(() => inspectorOf(workspace).hover(null)),
    effect(() => {
      const tool = workspace.tool.value;
      // A mouse points by hovering, so its drag can stay with the camera.
      workspace.toolDrags.value =
        tool === 'select' ? selectingOf(workspace).lassoing.value : tool === 'point' && fingers;
    }),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}
