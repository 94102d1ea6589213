import * as v from 'valibot';

/** An exported room's entries: `room.json` first, then `blobs/HASH` for each blob that it refers to. */
export const INDEX_ENTRY = 'room.json';
export const BLOB_FOLDER = 'blobs/';

/** Megabytes of one HTML file, past which its data is thinned. */
export const FILE_MEGABYTES = 50;

export const thinningSchema = v.object({
  maxMb: v.optional(v.pipe(v.unknown(), v.transform(Number), v.number(), v.minValue(1), v.maxValue(500))),
  /** What a layer with several frames gives up first. With `never`, a room that does not fit is refused. */
  thin: v.optional(v.picklist(['frames', 'balls', 'never'])),
});

export type Thinning = v.InferOutput<typeof thinningSchema>;

/** What was left out of an HTML file, as an encoded URI component. */
export const THINNED_HEADER = 'ballroom-thinned';
