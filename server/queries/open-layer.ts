import { BallroomError } from '#shared/protocol/errors';
import type { Notice } from '#shared/protocol/notices';
import { locateMistake, QueryError } from '#shared/query/query-error';
import { type AskedLayer, askLayer, noSuchFrame, type Reopened } from '#shared/room/ask';
import type { RoomDocument } from '#shared/room/document';
import type { JobHost } from '../jobs/job.ts';
import { liveDatasets } from '../jobs/live-datasets.ts';

/** What a job needs to know of a room, to ask about one layer. */
export interface LayerInput {
  document: RoomDocument;
  layer: string;
  /** The layer's, if it is live. */
  notices: Notice[];
  now: number;
}

/** Equal for equal data. A live layer's is never the same again, and has none. */
export function dataKey({ document: { layers, styles }, layer, notices }: LayerInput): string | undefined {
  const { elements, assembly } = styles[layer] ?? {};
  return notices.length > 0 ? undefined : JSON.stringify([layers[layer].manifest, elements, assembly]);
}

export async function openLayer(
  input: LayerInput & Reopened,
  host: JobHost,
  frame?: number,
): Promise<AskedLayer> {
  const live = await liveDatasets(input.notices, host);
  const asked = await askLayer({ ...input, live, readBlob: host.readBlob }, input.layer, frame);
  if (frame === undefined || frame === asked.frameIndex) return asked;
  throw new BallroomError('not-found', noSuchFrame(frame, asked.source.dataset.frameCount));
}

/** Gives a mistake in the query its code. */
export function explainMistake(error: unknown): never {
  throw error instanceof QueryError ? new BallroomError('invalid', locateMistake(error)) : error;
}
