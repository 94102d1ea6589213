import { complete } from '#shared/async/steps';
import type { Dataset, ReadBlob } from '#shared/data/dataset';
import { checkSize, type PictureOptions } from '#shared/picture/options';
import { poseScene } from '#shared/picture/pose';
import { composeSharpShot } from '#shared/picture/shot';
import { drawSvg } from '#shared/picture/svg';
import type { ViewCamera } from '#shared/projection/camera';
import { BallroomError, type ErrorCode } from '#shared/protocol/errors';
import { frameAt } from '#shared/room/clock';
import type { RoomDocument } from '#shared/room/document';
import type { SavedView } from '#shared/room/records';
import { createScene } from '#shared/scene/create-scene';
import { drawPng } from './png.ts';

/** Holds every ball of the largest frame that can be read. */
export const MEMORY_BUDGET = 4 * 2 ** 30;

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

function refusing(discreet = false): Refuse {
  return (code, fact, detail) => new BallroomError(code, discreet ? fact : `${fact} ${detail}`);
}

export function findView({ views }: RoomDocument, wanted: string, refuse = refusing()): SavedView {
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
    const refuse = refusing(discreet);
    const view = options.view === undefined ? undefined : findView(document, options.view, refuse);
    const measurements = Object.values(document.measurements);

    async function showFrame(frame: number): Promise<void> {
      const failure = await poseScene(scene, {
        document,
        live,
        theme: options.theme ?? 'light',
        now,
        frame,
        view,
      });
      if (failure) throw refuse('corrupt', 'The picture failed.', failure);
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
    const shot = await composeSharpShot(
      { scene, measurements, caption: view?.caption },
      { ...options, camera },
    );
    return {
      bytes: options.format === 'svg' ? Buffer.from(complete(drawSvg(shot))) : await drawPng(shot),
      frameCount,
      camera: shot.viewpoint,
    };
  }

  return { take, dispose: () => scene.dispose() };
}
