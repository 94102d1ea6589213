import { json, type Response, Router } from 'express';
import * as v from 'valibot';
import { parseInput } from '#shared/protocol/errors';
import { LINK_NAMES, type RoomInfo } from '#shared/protocol/rooms';
import type { Role } from '#shared/room/document';
import { nameSchema } from '#shared/room/records';
import type { ServerContext } from '../rooms/context.ts';
import { accessOf, authorise, authoriseServer } from './authorise.ts';
import { sendPieces } from './send.ts';

const newRoomSchema = v.strictObject({
  name: v.optional(nameSchema, 'Room'),
  source: v.optional(v.string()),
});
const listQuerySchema = v.object({ sizes: v.optional(v.string()), source: v.optional(v.string()) });
const replacementSchema = v.object({
  name: v.picklist(LINK_NAMES),
  weaker: v.optional(v.picklist(['true', 'false'])),
});

export function roomRoutes(context: ServerContext): Router {
  const { rooms, backlog, publicBase } = context;
  const router = Router();

  async function sendInfo(response: Response): Promise<void> {
    const { room, link } = accessOf(response);
    response.json({ ...(await rooms.describe(room, link as Role)), publicBase } satisfies RoomInfo);
  }

  router.get('/rooms', authoriseServer(context), async (request, response) => {
    const { sizes, source } = parseInput(listQuerySchema, request.query, 'query');
    response.json(await rooms.list({ source, sizes: Boolean(sizes) }));
  });

  router.post('/rooms', authoriseServer(context), json({ type: () => true }), async (request, response) => {
    response.status(201).json(await rooms.create(parseInput(newRoomSchema, request.body ?? {}, 'room')));
  });

  router.get('/rooms/:room', authorise(context, 'view'), (_request, response) => sendInfo(response));

  router.delete('/rooms/:room', authorise(context, 'owner'), async (_request, response) => {
    await rooms.delete(accessOf(response).room);
    response.status(204).end();
  });

  router.get('/rooms/:room/document', authorise(context, 'view'), async (_request, response) => {
    sendPieces(response.type('json'), backlog, await rooms.documentText(accessOf(response).room));
  });

  router.post('/rooms/:room/links/:name', authorise(context, 'owner'), async (request, response) => {
    const { name, weaker } = parseInput(
      replacementSchema,
      { ...request.query, ...request.params },
      'request',
    );
    await rooms.replaceLink(accessOf(response).room, name, { weaker: weaker === 'true' });
    await sendInfo(response);
  });

  return router;
}
