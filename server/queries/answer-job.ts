import { countedBy } from '#shared/charts/counted';
import { BallroomError } from '#shared/protocol/errors';
import { type CountAnswer, MAX_ANSWER_VALUES, type Question } from '#shared/protocol/queries';
import { countMatches, findMatches } from '#shared/query/evaluate';
import { exportBalls, exportedColumns } from '#shared/query/export-csv';
import { exportMembers } from '#shared/query/export-json';
import { allOf, NOTHING } from '#shared/query/predicate';
import { findTerm, unknownColumn, vocabularyOf } from '#shared/query/vocabulary';
import type { AskedLayer } from '#shared/room/ask';
import { defineJob, type JobHost } from '../jobs/job.ts';
import { explainMistake, type LayerInput, openLayer } from './open-layer.ts';

export interface AnswerInput extends LayerInput, Question {
  /** Only this selection's balls are asked about. */
  selection?: string;
  format: 'count' | 'rows' | 'balls.csv' | 'balls.json';
}

export interface AnswerHost extends JobHost {
  /** Resolves when the caller can take more. */
  send(piece: Uint8Array | string): Promise<void>;
}

function columnsNamed({ source, frame }: AskedLayer, names?: string[]): string[] {
  const { description } = source.dataset;
  if (!names) return exportedColumns(frame, description);
  const vocabulary = { ...vocabularyOf(frame, description), aliases: [] };
  const exact = names.map((name) => {
    const term = findTerm(vocabulary, name);
    if (term) return term.name;
    throw new BallroomError('invalid', unknownColumn(vocabulary, name).message);
  });
  return [...new Set(exact)];
}

function checkSize(count: number, names: readonly string[]): void {
  if (count * (names.length + 1) <= MAX_ANSWER_VALUES) return;
  const limit = `An answer holds up to ${MAX_ANSWER_VALUES / 1e6} million values, and ${count} balls match.`;
  throw new BallroomError('too-large', `${limit} Narrow the query or the fields, or use "ballroom select".`);
}

async function answer(input: AnswerInput, host: AnswerHost): Promise<void> {
  const { document, selection, format } = input;
  const asked = await openLayer(input, host, input.frame);
  const { source, frame, frameIndex } = asked;
  const predicate = allOf(
    ...(selection === undefined ? [] : [asked.predicateOf(document.selections[selection])]),
    await countedBy(input, asked),
    // A chart takes an empty query for none, but a script's search for nothing finds nothing.
    ...(input.where?.trim() === '' ? [NOTHING] : []),
  );
  const summary = (count: number): string =>
    JSON.stringify({ count, frame: frameIndex } satisfies CountAnswer);
  if (format === 'count') return host.send(summary(await countMatches(predicate, asked)));
  const names = format === 'rows' ? [] : columnsNamed(asked, input.fields);
  // Holding the matches of a large scan, only to refuse them, would take gigabytes.
  if (frame.count > MAX_ANSWER_VALUES) checkSize(await countMatches(predicate, asked), names);
  const balls = await findMatches(predicate, asked);
  checkSize(balls.count, names);
  if (format === 'balls.csv') {
    for await (const piece of exportBalls(source, frame, balls, { names, plain: true }))
      await host.send(piece);
    return;
  }
  await host.send(`${summary(balls.count).slice(0, -1)},`);
  for await (const piece of exportMembers(source, frame, balls, format === 'rows' ? undefined : names))
    await host.send(piece);
  await host.send('}');
}

export default defineJob((input: AnswerInput, host: AnswerHost) => answer(input, host).catch(explainMistake));
