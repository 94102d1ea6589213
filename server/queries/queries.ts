import { isDrawn, type QuestionOn, type Topic } from '#shared/charts/questions';
import { digest } from '#shared/chunks/digest';
import { BallroomError } from '#shared/protocol/errors';
import type { Question } from '#shared/protocol/queries';
import type { Change, RoomDocument } from '#shared/room/document';
import { layerNamed } from '#shared/room/layer-names';
import type { Selection } from '#shared/room/records';
import type { JobHost } from '../jobs/job.ts';
import type { RunOptions } from '../jobs/jobs.ts';
import type { ResultCache } from '../jobs/result-cache.ts';
import { LiveLayer } from '../live/live-layer.ts';
import type { ServerContext } from '../rooms/context.ts';
import type AnswerJob from './answer-job.ts';
import type { AnswerHost, AnswerInput } from './answer-job.ts';
import type ChartJob from './chart-job.ts';
import type CheckJob from './check-job.ts';
import { dataKey, type LayerInput } from './open-layer.ts';
import type SelectJob from './select-job.ts';

/** A layer by its name or id, or a selection by its id. */
export type Asked = { name: string } | { selection: string };

function layerOf(document: RoomDocument, asked: Asked): string {
  if ('selection' in asked) {
    if (Object.hasOwn(document.selections, asked.selection))
      return document.selections[asked.selection].layer;
    throw new BallroomError('not-found', `The room has no selection "${asked.selection}".`);
  }
  const layer = layerNamed(document, asked.name);
  if (Object.hasOwn(document.layers, layer)) return layer;
  throw new BallroomError('not-found', `The room has no layer "${asked.name}".`);
}

/** Scripts share one selection of each effect in a layer, so one that runs again takes its own place. */
function selectionId(layer: string, effect: Selection['effect']): string {
  return `script-${effect}-${digest(layer)}`;
}

/** Whether the answer follows from the layer's data alone, and not from the room's clock or selections. */
function standsAlone(question: QuestionOn<Topic>): boolean {
  if (isDrawn(question) || /\bselected\b/i.test(JSON.stringify(Object.values(question)))) return false;
  return (
    'quantity' in question ||
    (question.frame !== undefined && (question.selections ?? question.selected) !== undefined)
  );
}

/** What one caller asks of a room. The work runs in a worker thread, and ends when `signal` aborts. */
export class Queries {
  readonly #context: ServerContext;
  readonly #room: string;
  readonly #signal: AbortSignal;

  constructor(context: ServerContext, room: string, signal: AbortSignal) {
    this.#context = context;
    this.#room = room;
    this.#signal = signal;
  }

  async answer(
    asked: Asked,
    question: Question,
    format: AnswerInput['format'],
    send: AnswerHost['send'],
  ): Promise<void> {
    const { input, options } = await this.#prepare(asked);
    await this.#context.jobs.run<typeof AnswerJob>(
      'queries/answer-job',
      { ...input, ...asked, ...question, format },
      { ...options, host: { ...options.host, send } },
    );
  }

  /** The numbers behind a chart, as JSON. */
  async chart(
    name: string,
    topic: Topic,
    question: QuestionOn<Topic>,
    cache: ResultCache,
  ): Promise<Uint8Array> {
    const { input, options } = await this.#prepare({ name });
    const work = (signal: AbortSignal): Promise<Uint8Array> =>
      this.#context.jobs.run<typeof ChartJob>(
        'queries/chart-job',
        { ...input, room: this.#room, topic, question },
        { ...options, signal },
      );
    const data = dataKey(input);
    if (!data || !standsAlone(question)) return work(this.#signal);
    return cache.get(digest(JSON.stringify([this.#room, data, topic, question])), this.#signal, work);
  }

  /** No ids at all clear the selection. */
  async select(name: string, body: Uint8Array): Promise<{ id: string; count: number }> {
    const { input, options } = await this.#prepare({ name });
    const value = await this.#context.jobs.run<typeof SelectJob>(
      'queries/select-job',
      { ...input, body },
      options,
    );
    const id = selectionId(input.layer, value.effect);
    await this.#context.rooms.commit(this.#room, (document): Change[] => {
      // The layer may have gone in the meantime.
      layerOf(document, { name: input.layer });
      if (value.ids && value.count === 0) return [{ type: 'remove', collection: 'selections', id }];
      return [{ type: 'put', collection: 'selections', id, value }];
    });
    return { id, count: value.count };
  }

  /** Throws the first mistake that the layer's data shows in these queries. */
  async check(name: string, queries: string[]): Promise<void> {
    if (queries.length === 0) return;
    const { input, options } = await this.#prepare({ name });
    await this.#context.jobs.run<typeof CheckJob>('queries/check-job', { ...input, queries }, options);
  }

  async #prepare(asked: Asked): Promise<{ input: LayerInput; options: RunOptions<JobHost> }> {
    const [{ rooms, blobs }, room] = [this.#context, this.#room];
    const document = await rooms.document(room);
    const layer = layerOf(document, asked);
    const notices = (await rooms.notices(room)).filter(
      (notice) => notice.kind === 'live' && notice.layer === layer,
    );
    const live = new LiveLayer(this.#context, room, layer);
    const { writeBlob } = blobs.of(room);
    const host = { writeBlob, readLive: (sequence: number) => live.frame(sequence) };
    return {
      input: { document, layer, notices, now: Date.now() },
      options: { room, lane: 'queries', signal: this.#signal, host },
    };
  }
}
