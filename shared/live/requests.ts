import type { ImportResult } from '../protocol/imports.ts';
import type { FrameArrival } from '../protocol/live.ts';
import { randomId } from '../room/ids.ts';
import { postJson, readJson } from '../sync/api.ts';
import { type Requester, runImport } from '../sync/imports.ts';

export interface Stretch {
  /** How far back it reaches. */
  seconds: number;
  /** The sequence number at which it ends: by default the frame on show. */
  last?: number;
  name?: string;
}

/** Freezes a live layer for everyone at a sequence number and keeps the history up to it. Null resumes. */
export async function holdLive(client: Requester, layer: string, sequence: number | null): Promise<void> {
  await client.request(`live/${layer}/hold`, postJson({ sequence }));
}

/** Stores a stretch of a live layer's recent history as a trajectory, in a new layer. */
export function keepHistory(client: Requester, live: string, stretch: Stretch): Promise<ImportResult> {
  return runImport(client, { from: 'history', layer: randomId(), live, ...stretch });
}

/** When each frame of a live layer's recent history arrived. */
export function readArrivals(client: Requester, layer: string): Promise<FrameArrival[]> {
  return readJson(client.request(`live/${layer}/frames`));
}

/** Forgets a layer's live frames, so that viewers see its stored data. */
export async function endLive(client: Requester, layer: string): Promise<void> {
  await client.request(`live/${layer}`, { method: 'DELETE' });
}
