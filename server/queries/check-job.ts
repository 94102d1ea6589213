import { BallroomError } from '#shared/protocol/errors';
import { countMatches } from '#shared/query/evaluate';
import { mentions } from '#shared/query/predicate';
import { locateMistake, QueryError } from '#shared/query/query-error';
import { defineJob } from '../jobs/job.ts';
import { type LayerInput, openLayer } from './open-layer.ts';

export interface CheckInput extends LayerInput {
  queries: string[];
}

/** Throws the first mistake. */
export default defineJob(async (input: CheckInput, host): Promise<void> => {
  const asked = await openLayer(input, host);
  for (const query of input.queries) {
    try {
      const predicate = await asked.parse(query);
      // Whether a bare word is some ball's text or a mistake shows only in the data.
      if (mentions(predicate, 'first')) await countMatches(predicate, asked);
    } catch (error) {
      if (!(error instanceof QueryError)) throw error;
      throw new BallroomError('invalid', `Bad query ${JSON.stringify(query)}. ${locateMistake(error)}`);
    }
  }
});
