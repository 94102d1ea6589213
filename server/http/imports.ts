import { json, Router } from 'express';
import { parseInput } from '#shared/protocol/errors';
import { discardSchema, importRequestSchema } from '#shared/protocol/imports';
import { idSchema } from '#shared/room/records';
import { DraftBlobs } from '../imports/draft-blobs.ts';
import type { Importer } from '../imports/importer.ts';
import { LOCAL_KEY_HEADER } from '../imports/owner.ts';
import { checkLocalFiles } from '../intake/local-files.ts';
import { type Intake, planImport } from '../intake/plans.ts';
import { accessOf, authorise } from './authorise.ts';

/** Holds the list of pieces of the largest file. */
const REQUEST_BYTES = 4 * 2 ** 20;
/** Milliseconds for which an answer waits for the import to end. */
const PATIENCE = 300;

export function importRoutes(intake: Intake, importer: Importer): Router {
  const { context } = intake;
  const router = Router();
  const readBody = json({ type: () => true, limit: REQUEST_BYTES });

  router.post('/rooms/:room/imports', authorise(context, 'edit'), readBody, async (request, response) => {
    const wanted = parseInput(importRequestSchema, request.body, 'import');
    await checkLocalFiles(context.dataDirectory, wanted, request.get(LOCAL_KEY_HEADER));
    const plan = planImport(intake, accessOf(response), wanted);
    // A longer list of pieces should be sent less often.
    response.json(await importer.ask(plan, PATIENCE + plan.pieces.length / 10));
  });

  router.post(
    '/rooms/:room/imports/discard',
    authorise(context, 'edit'),
    readBody,
    async (request, response) => {
      const { pieces, draft } = parseInput(discardSchema, request.body, 'list of pieces');
      await new DraftBlobs(context, accessOf(response).room, draft).discard({ pieces });
      response.status(204).end();
    },
  );

  router.delete('/rooms/:room/imports/:layer', authorise(context, 'edit'), async (request, response) => {
    await importer.cancel(accessOf(response).room, parseInput(idSchema, request.params.layer, 'layer'));
    response.status(204).end();
  });

  return router;
}
