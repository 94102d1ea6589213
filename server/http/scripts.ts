import { type Response, Router } from 'express';
import { parseInput } from '#shared/protocol/errors';
import { MESSAGE_BYTES } from '#shared/protocol/messages';
import type { Role } from '#shared/room/document';
import { changesSchema } from '#shared/room/schemas';
import { editedQueries } from '#shared/sdk/edited-queries';
import { Queries } from '../queries/queries.ts';
import type { ServerContext } from '../rooms/context.ts';
import { serverFull } from '../rooms/limits.ts';
import { roomEvents } from '../scripts/room-events.ts';
import { editAsScript, editFromSight, type Script } from '../scripts/script-edits.ts';
import { accessOf, authorise } from './authorise.ts';
import { whileWaiting } from './caller.ts';
import { receiveJson } from './receive.ts';
import { sendStream } from './send.ts';

const SIGHTS = [
  ['notes', 'comment'],
  ['views', 'edit'],
  ['start-camera', 'edit'],
] as const;

function scriptOf(response: Response): Script {
  const { room, link } = accessOf(response);
  return { room, role: link as Role };
}

/** What the SDK does on its socket, for scripts that speak only HTTP. */
export function scriptRoutes(context: ServerContext): Router {
  const router = Router();
  const readBody = receiveJson(context.backlog, MESSAGE_BYTES);

  router.post('/rooms/:room/edits', authorise(context, 'edit'), readBody, async (request, response) => {
    const [script, changes] = [scriptOf(response), parseInput(changesSchema, request.body, 'edit')];
    const asked = new Queries(context, script.room, whileWaiting(context, response));
    for (const [layer, queries] of editedQueries(await context.rooms.document(script.room), changes))
      await asked.check(layer, queries);
    await editAsScript(context, script, changes);
    response.status(204).end();
  });

  for (const [makes, role] of SIGHTS) {
    router.post(`/rooms/:room/${makes}`, authorise(context, role), readBody, async (request, response) => {
      const wanted = { makes, request: request.body };
      response.json(
        await editFromSight(context, scriptOf(response), wanted, whileWaiting(context, response)),
      );
    });
  }

  router.get('/rooms/:room/events', authorise(context, 'view'), async (_request, response) => {
    const { limits, counters, backlog } = context;
    if (counters.eventStreams + counters.connections >= limits.connections) throw serverFull(limits);
    counters.eventStreams++;
    // nginx would otherwise hold events back until its buffer is full.
    response.type('text/event-stream').set('x-accel-buffering', 'no');
    response.setTimeout(limits.silence, () => response.destroy());
    try {
      const events = roomEvents(context, accessOf(response), whileWaiting(context, response));
      await sendStream(response, backlog, events);
    } finally {
      counters.eventStreams--;
    }
  });

  return router;
}
