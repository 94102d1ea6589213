import { once } from 'node:events';
import { type RequestHandler, type Response, Router, raw } from 'express';
import { questionSchemas, type Topic } from '#shared/charts/questions';
import { parseInput } from '#shared/protocol/errors';
import { checkedQueriesSchema, MAX_SELECTION_BYTES, questionSchema } from '#shared/protocol/queries';
import { ResultCache } from '../jobs/result-cache.ts';
import type { AnswerInput } from '../queries/answer-job.ts';
import { Queries } from '../queries/queries.ts';
import type { ServerContext } from '../rooms/context.ts';
import { accessOf, authorise } from './authorise.ts';
import { whileWaiting } from './caller.ts';
import { receiveJson } from './receive.ts';
import { sendPieces } from './send.ts';

const TYPES: [AnswerInput['format'], string][] = [
  ['count', 'json'],
  ['rows', 'json'],
  ['balls.json', 'json'],
  ['balls.csv', 'csv'],
];

/** A caller who reads nothing keeps a worker thread from others, and so is dropped after `silence`. */
async function drained(response: Response, silence: number, signal: AbortSignal): Promise<void> {
  const timer = setTimeout(() => response.destroy(), silence);
  try {
    await once(response, 'drain', { signal });
  } finally {
    clearTimeout(timer);
  }
}

export function queryRoutes(context: ServerContext): Router {
  const router = Router();
  const queriesFor = (response: Response, signal = whileWaiting(context, response)): Queries =>
    new Queries(context, accessOf(response).room, signal);

  for (const [format, type] of TYPES) {
    const answer: RequestHandler<{ name: string } | { selection: string }> = async (request, response) => {
      const question = parseInput(questionSchema, { ...request.query, ...request.body }, 'question');
      const signal = whileWaiting(context, response);
      response.type(type);
      await queriesFor(response, signal).answer(request.params, question, format, async (piece) => {
        if (!response.write(piece)) await drained(response, context.limits.silence, signal);
      });
      response.end();
    };
    const handlers = [authorise(context, 'view'), receiveJson(context.backlog), answer as RequestHandler];
    for (const asked of ['layers/:name', 'selections/:selection']) {
      const path = `/rooms/:room/${asked}/${format}`;
      // A long query does not fit in an address.
      router.get(path, handlers).post(path, handlers);
    }
  }

  const cache = new ResultCache();
  for (const topic of Object.keys(questionSchemas) as Topic[]) {
    router.post(
      `/rooms/:room/layers/:name/${topic}`,
      authorise(context, 'view'),
      receiveJson(context.backlog, 2 ** 20),
      async (request, response) => {
        const question = parseInput(questionSchemas[topic], request.body ?? {}, 'question');
        const bytes = await queriesFor(response).chart(String(request.params.name), topic, question, cache);
        sendPieces(response.type('json'), context.backlog, [bytes]);
      },
    );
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

  router.post(
    '/rooms/:room/layers/:name/check-queries',
    authorise(context, 'edit'),
    receiveJson(context.backlog, 2 ** 20),
    async (request, response) => {
      const queries = parseInput(checkedQueriesSchema, request.body, 'list of queries');
      await queriesFor(response).check(String(request.params.name), queries);
      response.status(204).end();
    },
  );
  return router;
}
