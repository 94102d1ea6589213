import type { ViewCamera } from '../projection/camera.ts';
import { interpolateCamera } from '../projection/interpolate.ts';
import { turnOnScreen } from '../projection/orientation.ts';
import { distance } from '../projection/vector.ts';
import { noSuchFrame } from '../room/ask.ts';
import { frameReached } from '../room/capture.ts';
import { formatTime } from '../room/clock.ts';
import type { SavedView } from '../room/records.ts';
import { dwellOf, tourOf } from '../room/tour.ts';
import type { Scene } from '../scene/scene.ts';
import { PictureError, type PictureSize } from './options.ts';
import { type Pose, poseScene } from './pose.ts';
import { composeSharpShot, type Shot } from './shot.ts';

export type MovieKind = 'frames' | 'turn' | 'tour';

export interface MovieOptions extends PictureSize {
  /** By default the frames, where there are several, and else a turn. */
  kind?: MovieKind;
  /** Pictures a second. */
  fps?: number;
  /** The first and last frame of a trajectory. A turn shows the first. */
  frames?: readonly [first: number, last: number];
  /** The look, frame and caption of a trajectory or a turn, and its camera unless one is given. */
  view?: SavedView;
  camera?: ViewCamera;
}

export interface Movie {
  fps: number;
  /** How many pictures have to be drawn. */
  count: number;
  /** Each is whole, however long it takes to load, and stays for `held` of the movie's frames. */
  shots(signal: AbortSignal): AsyncGenerator<{ shot: Shot; held: number }>;
}

/** One picture, before it is loaded. Without a caption it names its frame. */
interface Take {
  frame: number;
  camera?: ViewCamera;
  view?: SavedView;
  caption?: string;
  held?: number;
}

const USUAL_FPS = 30;
const SECONDS = { turn: 8, flight: 1.5, shortestTrajectory: 4 };
/** What H.264 players can be counted on for. */
const LONGEST_SIDE = 4096;
/** A movie is watched from across a room, or small in a chat. */
const CAPTION_SCALE = 1.6;
const FITTED_ANGLES = 16;

function checkMovieSize({ width, height }: PictureSize): void {
  if ([width, height].every((side) => side % 2 === 0 && side >= 16 && side <= LONGEST_SIDE)) return;
  throw new PictureError(
    `A movie cannot be ${width}x${height}. Each side must be an even number from 16 to ${LONGEST_SIDE}.`,
  );
}

function sharesOf(count: number): number[] {
  return Array.from({ length: count }, (_, at) => at / count);
}

/** A molecule has no up, so it turns about the screen's. */
function turned(scene: Scene, camera: ViewCamera, share: number): ViewCamera {
  const angle = 2 * Math.PI * share;
  const isUpright = scene.layers[0]?.dataset.description.kind !== 'molecule';
  return {
    ...camera,
    ...(isUpright ? { pan: camera.pan + angle } : turnOnScreen(camera, [0, -1, 0], angle)),
  };
}

/** Steps back from a fitted picture until the data stays in it all the way round. */
function fitForTurn(scene: Scene, { viewpoint, viewport }: Shot): ViewCamera {
  const free = { width: viewport.width - 2 * (viewport.shift?.[0] ?? 0), height: viewport.height };
  const distances = sharesOf(FITTED_ANGLES).map((share) => {
    const { position, focalLength, fov } = scene.fit(free, turned(scene, viewpoint, share));
    return focalLength + distance(position, viewpoint.position) / Math.tan(fov / 2);
  });
  return { ...viewpoint, focalLength: Math.max(...distances) };
}

/** As in the page, a view's look and caption come at once, and its camera after a flight. */
function tourTakes(views: readonly SavedView[], fps: number): Take[] {
  if (views.length === 0) throw new PictureError('The room has no saved views, and so no tour.');
  return views.flatMap((view, at) => {
    const take = { view, frame: view.frame, caption: view.caption };
    const flight = sharesOf(at > 0 ? Math.round(SECONDS.flight * fps) : 0).map((share) => ({
      ...take,
      camera: interpolateCamera(views[at - 1].camera, view.camera, share * share * (3 - 2 * share)),
    }));
    return [...flight, { ...take, camera: view.camera, held: Math.ceil((dwellOf(view) * fps) / 1000) }];
  });
}

function frameCaption({ layers, frameCount, shownFrame }: Scene): string {
  const longest = layers.find(({ dataset }) => dataset.frameCount === frameCount);
  const time = longest?.frame.time;
  return `Frame ${shownFrame}${time === undefined ? '' : ` · ${formatTime(time, longest?.dataset.description.timeUnit)}`}`;
}

/** Plans a movie of a room, on a scene that nothing else uses. Layers that spin stand still in it. */
export async function planMovie(
  scene: Scene,
  room: Omit<Pose, 'frame' | 'view'>,
  { kind: wanted, frames, view, ...options }: MovieOptions,
): Promise<Movie> {
  checkMovieSize(options);
  const { settings, views, layers, measurements } = room.document;
  if (Object.keys(layers).length === 0) throw new PictureError('The room has no data to make a movie of.');

  async function shoot({ frame, view, camera, caption }: Take): Promise<Shot> {
    const failure = await poseScene(scene, { ...room, frame, view });
    if (failure) throw new PictureError(failure);
    const subject = {
      scene,
      measurements: Object.values(measurements),
      caption: caption ?? frameCaption(scene),
      captionScale: CAPTION_SCALE,
    };
    return composeSharpShot(subject, { ...options, camera });
  }

  const [first, end] = frames ?? [0, Infinity];
  const given = options.camera ?? view?.camera ?? settings.camera ?? undefined;
  const opening = await shoot({ frame: first, view, camera: given });
  const { frameCount } = scene;
  if (first >= frameCount) throw new PictureError(noSuchFrame(first, frameCount));
  const length = Math.min(end + 1, frameCount) - first;
  const kind = wanted ?? (length > 1 ? 'frames' : 'turn');
  const slowest = Math.max(2, Math.ceil(length / SECONDS.shortestTrajectory));
  const { fps = kind === 'frames' ? Math.min(USUAL_FPS, slowest) : USUAL_FPS } = options;

  async function takesOf(): Promise<Take[]> {
    if (kind === 'tour') return tourTakes(tourOf(views), fps);
    const caption = view?.caption;
    if (kind === 'frames') {
      if (frameCount < 2) throw new PictureError('The data has only one frame. Make a turn instead.');
      // A camera fitted afresh to each frame would make the movie shake.
      const take = { view, camera: opening.viewpoint, caption: caption || undefined };
      return Array.from({ length }, (_, at) => ({ ...take, frame: first + at }));
    }
    const frame = frames?.[0] ?? view?.frame ?? frameReached(room.document, frameCount, room.now);
    const camera = given ?? fitForTurn(scene, await shoot({ frame, view }));
    const take = { view, frame, caption: caption ?? '' };
    return sharesOf(Math.ceil(SECONDS.turn * fps)).map((share) => ({
      ...take,
      camera: turned(scene, camera, share),
    }));
  }

  const takes = await takesOf();
  return {
    fps,
    count: takes.length,
    async *shots(signal) {
      for (const take of takes) {
        signal.throwIfAborted();
        yield { shot: await shoot(take), held: take.held ?? 1 };
      }
    },
  };
}
