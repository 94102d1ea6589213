import { complete } from '#shared/async/steps';
import type { Dataset, ReadBlob } from '#shared/data/dataset';
import { checkSize, type PictureOptions } from '#shared/picture/options';
import { composeShot } from '#shared/picture/shot';
import { drawSvg } from '#shared/picture/svg';
import type { ViewCamera } from '#shared/projection/camera';
import { BallroomError, type ErrorCode } from '#shared/protocol/errors';
import { frameAt } from '#shared/room/clock';
import type { RoomDocument } from '#shared/room/document';
import type { SavedView } from '#shared/room/records';
import { createScene } from '#shared/scene/create-scene';
import { drawPng } from './png.ts';

/** Holds every ball of the largest frame that can be read. */
const MEMORY_BUDGET = 4 * 2 ** 30;

export interface RoomState {
  document: RoomDocument;
  /** Stands in for these layers' manifests. */
  live?: ReadonlyMap<string, Dataset>;
  /** Server time, for spin and playback. */
  now?: number;
  /** For a caller who may only see pictures, and so must learn nothing of the room from an error. */
  discreet?: boolean;
}

/** Takes one picture at a time, and keeps what it has loaded for the next. */
export interface Photographer {
  take(
    room: RoomState,
    options: PictureOptions,
  ): Promise<{ bytes: Uint8Array; frameCount: number; camera: ViewCamera }>;
  dispose(): void;
}

/** Makes an error from what anyone may be told, and what only those with a link may. */
type Refuse = (code: ErrorCode, fact: string, detail: string) => BallroomError;

function findView({ views }: RoomDocument, wanted: string, refuse: Refuse): SavedView {
  const all = Object.entries(views);
  const found = all.find(([id]) => id === wanted) ?? all.find(([, { name }]) => name === wanted);
  if (found) return found[1];
  const names = all.map(([, { name }]) => `"${name}"`).slice(0, 12);
  const remedy = all.length > 0 ? `Its views are ${names.join(', ')}.` : 'Save one in the page first.';
  throw refuse('not-found', `The room has no view "${wanted}".`, remedy);
}

export function createPhotographer(readBlob: ReadBlob, memoryBudget = MEMORY_BUDGET): Photographer {
  const scene = createScene({ readBlob, memoryBudget });

  async function take(
    { document, live, now = Date.now(), discreet }: RoomState,
    options: PictureOptions,
  ): ReturnType<Photographer['take']> {
    checkSize(options);
    const refuse: Refuse = (code, fact, detail) =>
      new BallroomError(code, discreet ? fact : `${fact} ${detail}`);
    const view = options.view === undefined ? undefined : findView(document, options.view, refuse);
    const styles = { ...document.styles, ...view?.styles };
    const measurements = Object.values(document.measurements);

    async function showFrame(frame: number): Promise<void> {
      const settings = { ...document.settings, playback: { frame, rate: 0, at: now, loop: false } };
      scene.update({
        document: { ...document, styles, settings, selections: view?.selections ?? document.selections },
        live,
        theme: options.theme ?? 'light',
        now,
      });
      await scene.settled();
      // The scene looks a ball up only once it has been asked for.
      for (const ball of measurements.flatMap(({ balls }) => balls)) scene.locate(ball, true);
      await scene.settled();
      for (const [layer, cause] of scene.errors) {
        throw refuse(
          'corrupt',
          'The picture failed.',
          `"${document.layers[layer].name}" cannot be drawn. ${cause}`,
        );
      }
    }

    const { playback } = document.settings;
    const chosen = options.frame ?? view?.frame;
    await showFrame(chosen ?? playback.frame);
    // Where a playing room has got to depends on its length, which is known only now.
    if (chosen === undefined && playback.rate !== 0)
      await showFrame(frameAt(playback, scene.frameCount, now));
    const { frameCount } = scene;
    if (options.frame !== undefined && options.frame >= Math.max(1, frameCount)) {
      throw refuse(
        'invalid',
        `There is no frame ${options.frame}.`,
        `Frames count from 0 to ${frameCount - 1}.`,
      );
    }

    const camera = options.camera ?? view?.camera ?? document.settings.camera ?? undefined;
    const shot = composeShot({ scene, measurements, caption: view?.caption }, { ...options, camera });
    return {
      bytes: options.format === 'svg' ? Buffer.from(complete(drawSvg(shot))) : await drawPng(shot),
      frameCount,
      camera: shot.viewpoint,
    };
  }

  return { take, dispose: () => scene.dispose() };
}
