import type { Region } from '#shared/raster/depth-buffer';
import type { BallBatch, DrawLayer, DrawScene, StickBatch } from '#shared/raster/drawable';
import type { BallPick } from '#shared/raster/pick';
import type { Picture } from '#shared/raster/rasteriser';
import type { Shot } from '../change.ts';
import type { PickJob } from '../painter.ts';
import type { SceneArray } from '../scene-arrays.ts';

/** Names an array that the worker already holds. */
export interface ArrayKey {
  key: number;
}

type Keyed<Batch> = {
  [Field in keyof Batch]:
    | Exclude<Batch[Field], SceneArray>
    | (Batch[Field] extends number ? never : ArrayKey);
};

/** A scene with keys in place of its arrays, which is cheap to send for every picture. */
export interface KeyedScene extends Omit<DrawScene, 'layers'> {
  layers: (Omit<DrawLayer, 'balls' | 'sticks'> & {
    balls: Keyed<BallBatch>[];
    sticks: Keyed<StickBatch>[];
  })[];
}

export interface DrawJob extends Shot {
  smooth: boolean;
  region: Region;
  /** The pixels of an earlier picture, to be used again. */
  into?: ArrayBuffer;
}

export type Sent<Job> = Omit<Job, 'scene'> & { scene: KeyedScene };

export type Request =
  | { type: 'hold'; key: number; array: SceneArray }
  | { type: 'forget'; keys: number[] }
  | { type: 'draw'; id: number; job: Sent<DrawJob>; mayAbort: boolean }
  | { type: 'abort'; id: number }
  | { type: 'pick'; id: number; job: Sent<PickJob> };

/** An aborted picture and a miss both give null. */
export type Reply = { id: number; result: Picture | BallPick | null } | { id: number; error: unknown };
