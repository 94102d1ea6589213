import { SCRIPT_AUTHOR } from '#shared/protocol/queries';
import type { Change, Role } from '#shared/room/document';
import { LiveLayer } from '../live/live-layer.ts';
import { checkBlobs } from '../rooms/check-blobs.ts';
import type { ServerContext } from '../rooms/context.ts';
import type SightJob from './sight-job.ts';
import type { SightInput } from './sight-job.ts';

/** A script that has no socket. All of them are one viewer, who may do what the link's role may. */
export interface Script {
  room: string;
  role: Role;
}

export async function editAsScript(
  { rooms, blobs }: ServerContext,
  { room, role }: Script,
  changes: Change[],
): Promise<void> {
  const refusal = await checkBlobs(blobs, room, await rooms.document(room), changes);
  if (refusal) throw refusal;
  await rooms.commit(room, changes, { role, viewer: SCRIPT_AUTHOR.viewer });
}

/** Stores a note, a view or the start camera, and gives the id of a record that this makes. */
export async function editFromSight(
  context: ServerContext,
  script: Script,
  wanted: Pick<SightInput, 'makes' | 'request'>,
  signal: AbortSignal,
): Promise<{ id?: string }> {
  const [{ rooms, jobs }, { room }] = [context, script];
  const input = {
    ...wanted,
    document: await rooms.document(room),
    notices: (await rooms.notices(room)).filter(({ kind }) => kind === 'live'),
    now: Date.now(),
    author: SCRIPT_AUTHOR,
  };
  const change = await jobs.run<typeof SightJob>('scripts/sight-job', input, {
    room,
    lane: 'queries',
    signal,
    host: { readLive: (sequence, layer = '') => new LiveLayer(context, room, layer).frame(sequence) },
  });
  await editAsScript(context, script, [change]);
  return change.type === 'put' ? { id: change.id } : {};
}
