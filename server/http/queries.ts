import { once } from 'node:events';
import { json, type RequestHandler, type Response, Router, raw } from 'express';
import { parseInput } from '#shared/protocol/errors';
import { MAX_SELECTION_BYTES, questionSchema } from '#shared/protocol/queries';
import type { AnswerInput } from '../queries/answer-job.ts';
import { Queries } from '../queries/queries.ts';
import type { ServerContext } from '../rooms/context.ts';
import { accessOf, authorise } from './authorise.ts';
import { whileWaiting } from './caller.ts';

const TYPES: [AnswerInput['format'], string][] = [
  ['count', 'json'],
  ['balls.json', 'json'],
  ['balls.csv', 'csv'],
];

export function queryRoutes(context: ServerContext): Router {
  const router = Router();
  const queriesFor = (response: Response, signal = whileWaiting(response)): Queries =>
    new Queries(context, accessOf(response).room, signal);

  for (const [format, type] of TYPES) {
    const answer: RequestHandler<{ name: string } | { selection: string }> = async (request, response) => {
      const question = parseInput(questionSchema, { ...request.query, ...request.body }, 'question');
      const signal = whileWaiting(response);
      response.type(type);
      await queriesFor(response, signal).answer(request.params, question, format, async (piece) => {
        if (!response.write(piece)) await once(response, 'drain', { signal });
      });
      response.end();
    };
    const paths = ['layers/:name', 'selections/:selection'].map((path) => `/rooms/:room/${path}/${format}`);
    // A long query does not fit in an address.
    for (const method of ['get', 'post'] as const)
      router[method](paths, authorise(context, 'view'), json({ type: () => true }), answer as RequestHandler);
  }

  router.post(
    '/rooms/:room/layers/:name/selection',
    authorise(context, 'edit'),
    raw({ type: () => true, limit: MAX_SELECTION_BYTES }),
    async (request, response) => {
      response.json(
        await queriesFor(response).select(String(request.params.name), request.body ?? new Uint8Array()),
      );
    },
  );
  return router;
}
