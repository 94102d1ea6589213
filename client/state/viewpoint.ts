import { computed, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import { transformBox } from '#shared/projection/box';
import type { ViewCamera, Viewport } from '#shared/projection/camera';
import { DEFAULT_CAMERA, fitCamera } from '#shared/projection/fit';
import { interpolateCamera } from '#shared/projection/interpolate';
import type { RoomDocument } from '#shared/room/document';
import type { Scene, SceneLayer } from '#shared/scene/scene';
import type { RoomClient } from '#shared/sync/client';
import { createEasing, type Easing } from '../controls/easing.ts';
import { freeSize, type Handling, holdWholeView } from '../controls/moves.ts';
import type { Following } from './following.ts';
import { fitBetweenBars, isFlatRoom } from './layout.ts';

/** Where this viewer's camera is, and who moves it. */
export interface Viewpoint {
  easing: Easing<ViewCamera>;
  handling: ReadonlySignal<Handling>;
  /** Null takes the room's way, or the one that suits the data. */
  chosenHandling: Signal<Handling | null>;
  flyTo(camera: ViewCamera): void;
  /** Changes the camera at once, as a typed number or a slider does. */
  adjust(fields: Partial<ViewCamera>): void;
  fit(): void;
  fitLayer(layer: string): void;
  /** Backs away until all of a layer shows, also the strays that a fit leaves out. */
  showStrays(layer: SceneLayer): void;
  /** The viewer has moved the camera by hand. */
  steered(): void;
  /** Moves on to the next picture. The camera is null until there is something to point it at. */
  step(viewport: Viewport): { camera: ViewCamera | null; moving: boolean };
}

interface Parts {
  client: RoomClient;
  scene: Scene;
  document: ReadonlySignal<RoomDocument>;
  layers: ReadonlySignal<readonly SceneLayer[]>;
  viewport: ReadonlySignal<Viewport>;
  following: Following;
  /** From the link, or from before a reload. */
  start: ViewCamera | null;
  redraw(): void;
}

const JOIN_MILLISECONDS = 400;
const ROOM_FOR_LASSO = 1.15;

export function createViewpoint(parts: Parts): Viewpoint {
  const { client, scene, document, layers, following, start, redraw } = parts;
  const easing = createEasing(start ?? DEFAULT_CAMERA, interpolateCamera);
  const chosenHandling = signal<Handling | null>(null);
  const seenLayers = new Set<string>();
  let placed = start !== null;
  let wasEmpty = false;
  let plotted: { id?: string; axes: string } | undefined;
  /** Whether the room was a flat plot at the last picture. */
  let facesFlat = false;
  /** The frame of a scan under import that the camera was fitted to, until the viewer moves. */
  let arriving: SceneLayer | undefined;
  let ledBy: string | null = null;
  /** The leader's own field of view, while the camera still has the one that holds their picture. */
  let plainFov: number | null = null;

  function flyTo(camera: ViewCamera): void {
    if (placed) easing.ease(camera);
    else easing.jump(camera);
    [placed, plainFov] = [true, null];
    steered();
  }

  function steered(): void {
    arriving = undefined;
    following.lookAway();
    redraw();
  }

  function fitTo(only?: string): void {
    if (scene.layers.length === 0) return;
    // A flat plot is fitted face on, and a plot that stops being flat from its usual side.
    const flat = isFlatRoom(scene.layers);
    const from = flat || facesFlat ? undefined : { ...easing.goal, fov: plainFov ?? easing.goal.fov };
    flyTo(fitBetweenBars(scene, parts.viewport.peek(), from, only));
  }

  /** New data moves no camera, unless it is the first in an empty room. */
  function place(viewport: Viewport): void {
    const { layers: records, settings } = document.peek();
    const ids = Object.keys(records);
    if (wasEmpty && ids.length > 0 && !ids.some((id) => seenLayers.has(id))) placed = false;
    wasEmpty = ids.length === 0;
    for (const id of ids) seenLayers.add(id);
    if (placed) return;
    const arrived = ids.every((id) => scene.errors.has(id) || scene.layers.some((layer) => layer.id === id));
    if (!arrived || !scene.layers.some(({ frame }) => frame.count > 0)) return;
    easing.jump(settings.camera ?? fitBetweenBars(scene, viewport));
    placed = true;
    const isImported = ({ id }: SceneLayer): boolean =>
      client.notices.some(({ kind, layer }) => kind === 'import' && layer === id);
    arriving = settings.camera ? undefined : scene.layers.find(isImported);
  }

  /** A large scan fills in from one edge, and a camera that nobody has moved keeps all of it in sight. */
  function followImport(viewport: Viewport): void {
    const now = arriving && scene.layers.find(({ id }) => id === arriving?.id);
    if (!now || client.leader || now.frame.count === arriving?.frame.count || now.dataset.frameCount > 1)
      return;
    arriving = now;
    easing.ease(fitBetweenBars(scene, viewport));
  }

  /** A table with other columns is somewhere else, and at another scale. The first layer sets the room's space. */
  function followColumns(): void {
    const { id, dataset } = scene.layers[0] ?? {};
    const [before, axes] = [plotted, String(dataset?.description.axes)];
    plotted = { id, axes };
    if (placed && !client.leader && before && before.id === id && before.axes !== axes) fitTo();
    facesFlat = isFlatRoom(scene.layers);
  }

  function chase(viewport: Viewport): boolean {
    const { leader } = client;
    const seen = leader ? client.cameraOf(leader) : undefined;
    if (seen) {
      const camera = holdWholeView(seen.camera, seen.aspect, viewport);
      if (!placed) easing.jump(camera);
      else if (leader === ledBy) easing.aim(camera);
      else easing.ease(camera, JOIN_MILLISECONDS);
      [placed, plainFov] = [true, seen.camera.fov];
    }
    ledBy = seen ? leader : null;
    return seen?.moving ?? false;
  }

  following.leader.subscribe(redraw);
  client.on('motion', () => client.leader && redraw());

  return {
    easing,
    chosenHandling,
    flyTo,
    steered,
    handling: computed(() => {
      if (chosenHandling.value) return chosenHandling.value;
      if (document.value.settings.navigation === 'fly') return 'fly';
      if (isFlatRoom(layers.value)) return 'flat';
      return layers.value[0]?.dataset.description.kind === 'molecule' ? 'trackball' : 'turntable';
    }),
    adjust(fields) {
      easing.jump({ ...easing.goal, ...fields });
      if (fields.fov) plainFov = null;
      steered();
    },
    fit: () => fitTo(),
    fitLayer: fitTo,
    showStrays({ transform, frame }) {
      const box = transformBox(transform, frame.bounds);
      const camera = fitCamera(box, parts.viewport.peek(), easing.goal, scene.drawable.up);
      flyTo({ ...camera, focalLength: camera.focalLength * ROOM_FOR_LASSO });
    },
    step(viewport) {
      place(viewport);
      followColumns();
      followImport(viewport);
      const leaderMoves = chase(viewport);
      const moving = easing.step() || leaderMoves;
      if (!placed) return { camera: null, moving };
      const [width, height] = freeSize(viewport);
      client.setPresence({ camera: easing.value, aspect: width / height });
      return { camera: easing.value, moving };
    },
  };
}
