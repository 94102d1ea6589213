import { batch, computed, effect, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import { createEmitter } from '#shared/async/emitter';
import { boxSize } from '#shared/projection/box';
import type { Vector, ViewCamera, Viewport } from '#shared/projection/camera';
import { transformPoint } from '#shared/projection/transform';
import { length, mapAxes } from '#shared/projection/vector';
import type { BallHit, DrawScene } from '#shared/raster/drawable';
import { reuseEqual } from '#shared/room/differences';
import { attachControls } from '../controls/controls.ts';
import { createEasing } from '../controls/easing.ts';
import type { Gesture } from '../controls/pointer.ts';
import { theme } from './browser/theme.ts';
import type { Following } from './following.ts';
import { shiftFor, showsCharts } from './layout.ts';
import { type Shown, watchScene } from './shown.ts';
import { createViewpoint, type Viewpoint } from './viewpoint.ts';
import type { Workspace } from './workspace.ts';

export interface Display extends Pick<Workspace, 'camera' | 'viewport' | 'onGesture'> {
  shown: Shown;
  viewpoint: Viewpoint;
  /** Whether any balls have reached the screen. */
  pictured: ReadonlySignal<boolean>;
}

interface Parts
  extends Pick<
    Workspace,
    | 'client'
    | 'scene'
    | 'renderer'
    | 'feed'
    | 'document'
    | 'draft'
    | 'panel'
    | 'covered'
    | 'tool'
    | 'toolDrags'
  > {
  following: Following;
  start: ViewCamera | null;
}

type Shift = readonly [number, number];

function mixShift(from: Shift, to: Shift, share: number): Shift {
  return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
}

/** From what is drawn, so that it needs nothing from the server. */
function drawnCentre({ layers }: DrawScene, { layer: id, index, copy }: BallHit): Vector | undefined {
  const layer = layers.find(
    (layer) => (layer.owner ?? layer.id) === id && layer.copy === copy && layer.balls.length > 0,
  );
  const batch = layer?.balls.find(({ first, colours }) => index >= first && index < first + colours.length);
  if (!layer || !batch) return undefined;
  const point = mapAxes((axis) => layer.origin[axis] + batch.positions[3 * (index - batch.first) + axis]);
  return transformPoint(layer.transform, point);
}

/**
 * The one loop that feeds the scene and the renderer. It runs only while something changes. The element's
 * `data-picture` is `final` once nothing more is on its way to the screen.
 */
export function runDisplay(element: HTMLElement, parts: Parts): Display {
  const { client, scene, renderer, feed, document, draft, panel } = parts;
  const size = signal({ width: element.clientWidth, height: element.clientHeight });
  const hasCharts = computed(() => showsCharts(document.value));
  const wantedShift = (): Shift =>
    shiftFor(panel.value, size.value.width, size.value.height, parts.covered.value, hasCharts.value);
  const shift = createEasing(wantedShift(), mixShift);
  const viewport: Signal<Viewport> = signal({ ...size.peek(), shift: shift.value });
  const shown = watchScene(scene);
  let [scheduled, arrived, loaded, painting] = [false, false, false, false];
  const viewpoint = createViewpoint({ ...parts, layers: shown.layers, viewport, redraw });
  const camera = signal(viewpoint.easing.value);
  const pictured = signal(false);
  const gestures = createEmitter<{ gesture: Gesture }>();

  const steerByKeys = attachControls(element, {
    camera: viewpoint.easing,
    pick: (x, y, reach) => renderer.pick(x, y, reach),
    centreOf: (ball) => drawnCentre(scene.drawable, ball),
    surroundings: () => ({
      viewport: viewport.peek(),
      up: scene.drawable.up,
      handling: viewpoint.handling.peek(),
      size: length(boxSize(scene.drawable.bounds)) || viewpoint.easing.value.focalLength,
    }),
    onSteer: viewpoint.steered,
    fit: viewpoint.fit,
    gesture: (gesture) => gestures.emit('gesture', gesture),
    toolActive: () => parts.tool.peek() !== null,
    toolDrags: () => parts.toolDrags.peek(),
  });

  function markProgress(): void {
    const state = !scheduled && loaded && renderer.resting ? 'final' : 'drawing';
    if (element.dataset.picture !== state) element.dataset.picture = state;
  }

  function redraw(): void {
    if (!scheduled) requestAnimationFrame(() => batch(draw));
    [scheduled, loaded] = [true, false];
    markProgress();
  }

  function feedScene(): void {
    scene.update({
      document: document.peek(),
      draft: draft.peek(),
      live: feed.datasets,
      sampleOnly: !pictured.peek(),
      theme: theme.peek(),
      now: client.now(),
    });
  }

  function draw(): void {
    scheduled = false;
    steerByKeys();
    feedScene();
    const shifting = shift.step();
    viewport.value = reuseEqual(viewport.peek(), { ...size.peek(), shift: shift.value });
    const visible = size.peek().width > 0 && size.peek().height > 0;
    const next = visible ? viewpoint.step(viewport.peek()) : { camera: null, moving: false };
    if (next.camera) scene.lookFrom(next.camera, viewport.peek());
    // Until the camera is placed, data would flash by at the wrong size.
    const drawable = next.camera ? scene.drawable : { ...scene.drawable, layers: [] };
    // An empty picture would hold up the first real one.
    painting ||= drawable.layers.length > 0;
    if (painting) renderer.show(drawable, next.camera ?? viewpoint.easing.value, viewport.peek());
    shown.refresh(arrived);
    arrived = false;
    if (shifting || next.moving || (visible && scene.animated)) redraw();
    if (scheduled) return;
    void scene.settled().then(() => {
      if (!painting && !scheduled) {
        painting = true;
        redraw();
      }
      loaded = !scheduled;
      markProgress();
    });
  }

  // The data is asked for at once, and travels while the page is laid out.
  feedScene();
  new ResizeObserver(() => {
    size.value = { width: element.clientWidth, height: element.clientHeight };
  }).observe(element);
  effect(() => {
    const wanted = wantedShift();
    if (`${wanted}` !== `${shift.goal}`) shift.ease(wanted);
    redraw();
  });
  document.subscribe(redraw);
  draft.subscribe(redraw);
  pictured.subscribe(redraw);
  theme.subscribe(redraw);
  feed.onChange(() => {
    // A live frame is built at once, and not an animation frame later.
    feedScene();
    redraw();
  });
  scene.onChange(() => {
    arrived = true;
    redraw();
  });
  renderer.onPicture((picture) => {
    camera.value = picture.camera;
    if (picture.drawn > 0) pictured.value = true;
    queueMicrotask(markProgress);
  });

  return {
    camera,
    viewport,
    shown,
    viewpoint,
    pictured,
    onGesture: (listener) => gestures.on('gesture', listener),
  };
}
