import { Router } from 'express';
import { parseInput } from '#shared/protocol/errors';
import { frozenSchema } from '#shared/protocol/live';
import { Exporter } from '../archive/exporter.ts';
import type { Intake } from '../intake/plans.ts';
import { accessOf, authorise } from './authorise.ts';
import { whileWaiting } from './caller.ts';
import { sendStream } from './send.ts';

export function exportRoutes({ context }: Intake): Router {
  const exporter = new Exporter(context);
  return Router().get('/rooms/:room/export', authorise(context, 'view'), async (request, response) => {
    const frozen = parseInput(frozenSchema, request.query.frozen ?? '', 'list of frozen layers');
    await exporter.export(accessOf(response).room, { frozen, signal: whileWaiting(response) }, (bytes) => {
      // A reader who has stopped gives the turn back.
      response.setTimeout(context.limits.silence, () => response.destroy());
      return sendStream(response.attachment('room.ballroom'), context.backlog, bytes);
    });
  });
}
