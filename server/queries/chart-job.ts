import { answer, type QuestionOn, type Topic } from '#shared/charts/questions';
import { defineJob } from '../jobs/job.ts';
import { explainMistake, type LayerInput, openLayer } from './open-layer.ts';

export interface ChartInput extends LayerInput {
  topic: Topic;
  question: QuestionOn<Topic>;
}

/** Gives JSON, so that the main thread has nothing to do but send it. */
export default defineJob(async (input: ChartInput, host): Promise<Uint8Array> => {
  const { topic, question } = input;
  const asked = await openLayer(input, host, 'frame' in question ? question.frame : undefined);
  return new TextEncoder().encode(JSON.stringify(await answer(topic, question, asked).catch(explainMistake)));
});
