import { Router } from 'express';
import type { Intake } from '../intake/plans.ts';
import { LiveLayer } from '../live/live-layer.ts';
import { accessOf, authorise } from './authorise.ts';

export function exportRoutes({ context, streams }: Intake): Router {
  const { rooms, blobs } = context;
  return Router().get('/rooms/:room/export', authorise(context, 'view'), async (_request, response) => {
    const { room } = accessOf(response);
    for (const { kind, layer } of await rooms.notices(room)) {
      if (kind === 'live') await streams.flush(new LiveLayer(context, room, layer));
    }
    const { writeArchive } = await import('../archive/write-archive.ts');
    await writeArchive(await rooms.document(room), blobs.of(room).readBlob, () =>
      response.attachment('room.ballroom'),
    );
  });
}
