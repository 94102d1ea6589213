import * as v from 'valibot';
import { hashSchema } from '../chunks/marks.ts';
import { idSchema } from '../room/records.ts';

const importNoticeSchema = v.object({
  kind: v.literal('import'),
  layer: idSchema,
  name: v.string(),
  /** The share of the file that has been read, from 0 to 1. */
  progress: v.number(),
  /** The frames so far, once there is one. */
  manifest: v.nullable(hashSchema),
  /** Why it failed. */
  error: v.nullable(v.string()),
});

const liveNoticeSchema = v.object({
  kind: v.literal('live'),
  layer: idSchema,
  /** The sequence numbers of the frames that can still be fetched. */
  oldest: v.number(),
  newest: v.number(),
  /** When the newest arrived, on the server's clock, and the milliseconds between it and the one before. */
  newestAt: v.number(),
  gap: v.number(),
  /** The time from the oldest to the newest. */
  seconds: v.number(),
  /** The frame at which an editor has frozen the layer for everyone. */
  held: v.nullable(v.number()),
  /** While it is held, the history ends at this frame. */
  heldUntil: v.nullable(v.number()),
  /** Set when the layer accumulates: the manifest to which the frames from `oldest` to `newest` add. */
  base: v.nullable(hashSchema),
});

/** Passing news from the server about a layer. The newest of each kind for a layer wins. */
export const noticeSchema = v.variant('kind', [importNoticeSchema, liveNoticeSchema]);

export type Notice = v.InferOutput<typeof noticeSchema>;
export type ImportNotice = v.InferOutput<typeof importNoticeSchema>;
export type LiveNotice = v.InferOutput<typeof liveNoticeSchema>;
