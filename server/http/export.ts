import { Router } from 'express';
import { parseInput } from '#shared/protocol/errors';
import { frozenSchema } from '#shared/protocol/live';
import type { Intake } from '../intake/plans.ts';
import { withSnapshot } from '../live/snapshot.ts';
import { accessOf, authorise } from './authorise.ts';
import { whileWaiting } from './caller.ts';

export function exportRoutes({ context }: Intake): Router {
  return Router().get('/rooms/:room/export', authorise(context, 'view'), async (request, response) => {
    const frozen = parseInput(frozenSchema, request.query.frozen ?? '', 'list of frozen layers');
    const { writeArchive } = await import('../archive/write-archive.ts');
    await withSnapshot(
      context,
      accessOf(response).room,
      { frozen, signal: whileWaiting(response) },
      (document, readBlob) => writeArchive(document, readBlob, () => response.attachment('room.ballroom')),
    );
  });
}
