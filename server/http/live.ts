import { json, type Request, type Response, Router } from 'express';
import * as v from 'valibot';
import { BallroomError, parseInput } from '#shared/protocol/errors';
import { idSchema } from '#shared/room/records';
import type { Intake } from '../intake/plans.ts';
import { LiveLayer } from '../live/live-layer.ts';
import { accessOf, authorise } from './authorise.ts';
import { sendPieces } from './send.ts';

const sequenceSchema = v.pipe(v.number(), v.safeInteger());
const holdSchema = v.strictObject({ sequence: v.nullable(sequenceSchema) });

/** For viewers, who know a live layer by its id from the room's notices. */
export function liveRoutes({ context, streams }: Intake): Router {
  const router = Router();
  const path = '/rooms/:room/live/:layer';

  function layerOf(request: Request, response: Response): LiveLayer {
    return new LiveLayer(
      context,
      accessOf(response).room,
      parseInput(idSchema, request.params.layer, 'layer'),
    );
  }

  router.get(`${path}/frames/:sequence`, authorise(context, 'view'), async (request, response) => {
    const sequence = parseInput(sequenceSchema, Number(request.params.sequence), 'sequence number');
    const bytes = await layerOf(request, response).frame(sequence);
    if (!bytes) throw new BallroomError('not-found', 'That frame is not in the recent history.');
    sendPieces(response.type('application/octet-stream'), context.backlog, [bytes]);
  });

  router.get(`${path}/frames`, authorise(context, 'view'), async (request, response) => {
    response.json(await layerOf(request, response).arrivals());
  });

  router.post(
    `${path}/hold`,
    authorise(context, 'edit'),
    json({ type: () => true }),
    async (request, response) => {
      await streams.hold(layerOf(request, response), parseInput(holdSchema, request.body, 'hold').sequence);
      response.status(204).end();
    },
  );

  router.delete(path, authorise(context, 'edit'), async (request, response) => {
    await streams.end(layerOf(request, response));
    response.status(204).end();
  });

  return router;
}
