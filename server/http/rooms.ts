import { json, type Response, Router } from 'express';
import * as v from 'valibot';
import { parseInput } from '#shared/protocol/errors';
import type { RoomInfo } from '#shared/protocol/rooms';
import { ROLES, type Role } from '#shared/room/document';
import { nameSchema } from '#shared/room/records';
import type { ServerContext } from '../rooms/context.ts';
import { secretsKnownTo } from '../rooms/secrets.ts';
import { accessOf, authorise, authoriseServer } from './authorise.ts';

const newRoomSchema = v.strictObject({
  name: v.optional(nameSchema, 'Room'),
  source: v.optional(v.string()),
});
const listQuerySchema = v.object({ sizes: v.optional(v.string()), source: v.optional(v.string()) });
const linkNameSchema = v.picklist([...ROLES, 'pictures']);

export function roomRoutes(context: ServerContext): Router {
  const { rooms } = context;
  const router = Router();

  async function sendInfo(response: Response): Promise<void> {
    const { room: id, link } = accessOf(response);
    const role = link as Role;
    const { secrets, ledger } = await rooms.open(id);
    const { name } = ledger.state.document.settings;
    const info: RoomInfo = {
      id,
      name,
      role,
      secrets: secretsKnownTo(role, secrets),
      publicBase: context.publicBase,
    };
    response.json(info);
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
    response.json(await rooms.document(accessOf(response).room));
  });

  router.post('/rooms/:room/links/:name', authorise(context, 'owner'), async (request, response) => {
    await rooms.replaceLink(
      accessOf(response).room,
      parseInput(linkNameSchema, request.params.name, 'link name'),
    );
    await sendInfo(response);
  });

  return router;
}
