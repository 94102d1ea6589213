import { encodeColumns } from '#shared/chunks/writing/encode-columns';
import type { Column } from '#shared/data/frame';
import { idColumn } from '#shared/data/id-finder';
import { BallroomError, parseInput } from '#shared/protocol/errors';
import { SCRIPT_AUTHOR, selectingSchema } from '#shared/protocol/queries';
import { countMatches, findMatches } from '#shared/query/evaluate';
import { mentions } from '#shared/query/predicate';
import type { Selection } from '#shared/room/records';
import { defineJob, type JobHost } from '../jobs/job.ts';
import { explainMistake, type LayerInput, openLayer } from './open-layer.ts';

export interface SelectInput extends LayerInput {
  /** JSON, which is read here since it may list millions of ids. */
  body: Uint8Array;
}

type Members = Pick<Selection, 'ids' | 'query' | 'count'>;

function readJson(body: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(body));
  } catch (error) {
    throw new BallroomError('invalid', `Bad request: ${(error as Error).message}`);
  }
}

async function storeIds(ids: Column, host: JobHost): Promise<Members> {
  return { ids: await host.writeBlob(encodeColumns([ids])), count: ids.values.length };
}

/** A query follows the frames. One that builds on a selection cannot, since it may take that one's place. */
async function storeQuery(query: string, input: LayerInput, host: JobHost): Promise<Members> {
  const asked = await openLayer(input, host);
  const predicate = await asked.parse(query);
  if (!mentions(predicate, 'selected')) return { query, count: await countMatches(predicate, asked) };
  return storeIds(await (await findMatches(predicate, asked)).ids(), host);
}

export default defineJob(async (input: SelectInput, host): Promise<Selection> => {
  const { where, ids, effect, name, colour } = parseInput(selectingSchema, readJson(input.body), 'selection');
  const members =
    where === undefined
      ? await storeIds(idColumn([...new Set(ids)]), host)
      : await storeQuery(where, input, host).catch(explainMistake);
  return { ...members, author: { ...SCRIPT_AUTHOR, name, colour }, layer: input.layer, effect };
});
