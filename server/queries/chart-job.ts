import { answer, isDrawn, type QuestionOn, type Topic } from '#shared/charts/questions';
import { findDrawnSeries } from '#shared/picture/drawn-series';
import type { DataSource } from '#shared/query/data-source';
import { defineJob, type JobHost } from '../jobs/job.ts';
import { dataKey, explainMistake, type LayerInput, openLayer } from './open-layer.ts';

export interface ChartInput extends LayerInput {
  room: string;
  topic: Topic;
  question: QuestionOn<Topic>;
}

/** Questions come in runs, from a brush or the steps of a series. So a thread keeps its last layer's columns until it ends. */
let kept: { key: string; source: DataSource } | undefined;
/** A kept source reads through the job that is running. */
let running: JobHost;

const asJson = (value: object): Uint8Array => new TextEncoder().encode(JSON.stringify(value));

/** Gives JSON, so that the main thread has nothing to do but send it. */
export default defineJob(async (input: ChartInput, host): Promise<Uint8Array> => {
  const { room, topic, question } = input;
  if (isDrawn(question)) {
    const scope = { document: input.document, readBlob: host.readBlob };
    return asJson(await findDrawnSeries(question.quantity, scope, question.frames).catch(explainMistake));
  }
  const data = dataKey(input);
  const key = `${room} ${data}`;
  const source = kept?.key === key ? kept.source : undefined;
  // A job that fails may leave loads behind that never end.
  [kept, running] = [undefined, host];
  const reader = { ...host, readBlob: (hash: string) => running.readBlob(hash) };
  const asked = await openLayer(
    { ...input, source },
    reader,
    'frame' in question ? question.frame : undefined,
  );
  const answered = await answer(topic, question, asked).catch(explainMistake);
  if (data) kept = { key, source: asked.source };
  return asJson(answered);
});
