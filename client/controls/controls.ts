import type { UpAxis, Vector, ViewCamera, Viewport } from '#shared/projection/camera';
import { eyePosition } from '#shared/projection/orientation';
import { add, normalise, scale, subtract } from '#shared/projection/vector';
import { composeView, unprojectPoint } from '#shared/projection/view';
import type { BallHit } from '#shared/raster/drawable';
import type { Renderer } from '../render/renderer.ts';
import type { Easing } from './easing.ts';
import { listenToHeldKeys } from './held-keys.ts';
import { type Handling, pivotOn, tilt, travel, turn, zoom } from './moves.ts';
import { type Gesture, listenToPointers } from './pointer.ts';

export interface ControlledScene {
  camera: Easing<ViewCamera>;
  pick: Renderer['pick'];
  centreOf(ball: BallHit): Vector | undefined;
  /** `size` is the length of the data's diagonal. */
  surroundings(): { viewport: Viewport; up: UpAxis; handling: Handling; size: number };
  /** The viewer has taken the camera in hand. */
  onSteer(): void;
  fit(): void;
  gesture(gesture: Gesture): void;
  toolActive(): boolean;
  toolDrags(): boolean;
}

const WHEEL_MILLISECONDS = 120;
/** Wheel steps further apart than this look afresh for the surface to zoom to. */
const BURST_MILLISECONDS = 300;

/** Steers a camera by pointers and keys. Call the result before each picture, to apply the held keys. */
export function attachControls(element: HTMLElement, scene: ControlledScene): () => void {
  const { camera, surroundings } = scene;
  let burst: { x: number; y: number; at: number; surface?: Vector } = { x: 0, y: 0, at: -Infinity };

  function jump(to: ViewCamera): void {
    camera.jump(to);
    scene.onSteer();
  }

  function ease(to: ViewCamera, milliseconds?: number): void {
    camera.ease(to, milliseconds);
    scene.onSteer();
  }

  /** Over a scan the pivot may hang in the air, and zooming towards its depth would never reach the ground. */
  function surfaceAt(x: number, y: number): Vector | undefined {
    const at = performance.now();
    if (at - burst.at > BURST_MILLISECONDS || Math.hypot(x - burst.x, y - burst.y) > 4) {
      const started: typeof burst = { x, y, at };
      burst = started;
      void scene.pick(x, y, 2).then((hit) => {
        started.surface = hit?.place;
      });
    }
    burst.at = at;
    return burst.surface;
  }

  function zoomed(from: ViewCamera, x: number, y: number, factor: number): ViewCamera {
    const { viewport, up, handling, size } = surroundings();
    const underCursor = unprojectPoint(composeView(from, viewport, up), x, y, 0);
    if (handling === 'fly' && !from.orthographic) {
      const heading = normalise(subtract(underCursor, eyePosition(from, up)));
      const step = scale(heading, -Math.log(factor) * Math.min(from.focalLength, size));
      return { ...from, position: add(from.position, step) };
    }
    const surface = handling === 'turntable' && from.near === null ? surfaceAt(x, y) : undefined;
    return zoom(from, surface ?? underCursor, factor, size);
  }

  function slide(right: number, down: number): void {
    const { viewport, up } = surroundings();
    const { zoom: pixels } = composeView(camera.value, viewport, up);
    jump(travel(camera.value, [-right / pixels, -down / pixels, 0], up));
  }

  listenToPointers(element, {
    turn(right, down) {
      const { viewport, up, handling } = surroundings();
      if (handling === 'flat') return slide(right, down);
      const shorterSide = Math.min(viewport.width, viewport.height);
      // A flier drags the scenery, which then keeps up with the pointer.
      const rate =
        handling === 'fly' ? -camera.value.fov / shorterSide : Math.PI / Math.min(shorterSide, 600);
      jump(turn(camera.value, right * rate, down * rate, handling, up));
    },
    slide,
    tilt: (angle) => jump(tilt(camera.value, surroundings().handling === 'flat' ? 0 : angle)),
    zoom(x, y, factor, eased) {
      if (eased) ease(zoomed(camera.goal, x, y, factor), WHEEL_MILLISECONDS);
      else jump(zoomed(camera.value, x, y, factor));
    },
    async doubleTap(x, y) {
      if (scene.toolActive()) return;
      const hit = await scene.pick(x, y, 4);
      if (!hit) return scene.fit();
      ease(pivotOn(camera.value, scene.centreOf(hit) ?? hit.place, surroundings().up));
    },
    gesture: scene.gesture,
    toolDrags: scene.toolDrags,
  });

  const keys = listenToHeldKeys(scene.onSteer);
  return () => {
    if (!keys.any) return;
    const { up, handling, size } = surroundings();
    jump(keys.steer(camera.value, handling, up, size));
  };
}
