import type { Answers, QuestionOn, Topic } from '../charts/questions.ts';
import { type FrameRange, seriesInSteps } from '../charts/series-in-steps.ts';
import { createDatasetWriter } from '../chunks/writing/dataset-writer.ts';
import type { WriteBlob } from '../data/dataset.ts';
import type { BallId } from '../data/frame.ts';
import { createPublisher, type Publisher } from '../live/publisher.ts';
import { endLive } from '../live/requests.ts';
import type { Vector } from '../projection/camera.ts';
import { parseInput } from '../protocol/errors.ts';
import { fileNameSchema } from '../protocol/imports.ts';
import type { LiveMode } from '../protocol/live.ts';
import type { BallsAnswer, CountAnswer, Selecting } from '../protocol/queries.ts';
import { createLayer } from '../room/document.ts';
import { layerNamed, setLayerData } from '../room/layer-names.ts';
import type { Quantity, Slice } from '../style/charts.ts';
import { type Style, styleSchema } from '../style/style.ts';
import { newQueries } from '../style/style-queries.ts';
import type { RoomClient } from '../sync/client.ts';
import { inDraft } from '../sync/draft.ts';
import { placementSchema } from './arguments.ts';
import { type Balls, toFrame } from './balls.ts';
import { placementChange } from './changes.ts';
import { existingLayer, layerRemoval } from './named-layers.ts';
import { checkQueries, post, type RowOptions, type SelectOptions, type SeriesOptions } from './queries.ts';

/** Angles are radians about x, y and z, and `spin` is in radians a second. */
export interface Placement {
  translation?: Vector;
  rotation?: Vector;
  spin?: Vector | null;
  pivot?: Vector | null;
  stretch?: Vector | null;
}

/** Runs a task after the room's earlier tasks and frames, so that a script need not await each call. */
export type InTurn = <Result>(task: () => Promise<Result>) => Promise<Result>;

/** One layer of a room, by name. It appears with its first data. */
export class RoomLayer {
  readonly name: string;
  readonly #client: RoomClient;
  readonly #inTurn: InTurn;
  readonly #publisher: Publisher;
  /** A style may come before the layer's data, so a misspelt name shows only when none has come by a flush. */
  #use: 'none' | 'styled' | 'filled' = 'none';
  /** Fields that came before the data. A mistake in their queries likewise shows at a flush. */
  #unchecked: Style = {};

  constructor(client: RoomClient, name: string, inTurn: InTurn) {
    this.name = parseInput(fileNameSchema, name, "layer's name");
    this.#client = client;
    this.#inTurn = inTurn;
    this.#publisher = createPublisher(client, name);
    client.on('status', (status) => status === 'offline' && this.#publisher.rescue());
  }

  /** Its key in the room's document. */
  get id(): string {
    return layerNamed(this.#client.document, this.name);
  }

  /** How many pushed frames gave way to a newer one before they were sent. */
  get dropped(): number {
    return this.#publisher.dropped;
  }

  /** Shows a live frame. It copies the arrays and returns at once. */
  push(balls: Balls): void {
    this.#send('push', balls);
  }

  /** Adds balls to those that the layer has, and drops none. It copies the arrays and returns at once. */
  append(balls: Balls): void {
    this.#send('append', balls);
  }

  /** Resolves when the server has everything that was pushed or appended. */
  sent(): Promise<void> {
    return this.#publisher.sent();
  }

  /** Resolves when the server has stored it. */
  async flush(): Promise<void> {
    if (this.#use !== 'filled') await this.#inTurn(async () => this.#existingId());
    await this.#flushFrames();
    await this.#checkEarlyStyle();
  }

  /** What the room's flush does for this layer. One that the script has not changed need not exist. */
  static async flushWithRoom(layer: RoomLayer): Promise<void> {
    if (layer.#use === 'styled') layer.#existingId();
    await layer.#flushFrames();
    await layer.#checkEarlyStyle();
  }

  /** Stores a still, or the frames of a trajectory, in place of the layer's data. */
  set(frames: Balls | Iterable<Balls> | AsyncIterable<Balls>): Promise<void> {
    const client = this.#client;
    const store = async (writeBlob: WriteBlob): Promise<void> => {
      const writer = createDatasetWriter(writeBlob);
      const isSeries = Symbol.iterator in Object(frames) || Symbol.asyncIterator in Object(frames);
      for await (const balls of (isSeries ? frames : [frames]) as AsyncIterable<Balls>) {
        // The writer knows a column by its array, and a script may fill the same one for every frame.
        const { frame, description } = structuredClone(toFrame(balls));
        await writer.add(frame, description);
      }
      const layer = createLayer(this.name, await writer.manifest(), client.now());
      // Other data ends a stream by itself, but this may be the very data that the stream began from.
      await endLive(client, this.id);
      await client.edit([setLayerData(client.document, this.id, layer)]);
      this.#publisher.abandon();
      this.#use = 'filled';
    };
    return this.#inTurn(() => inDraft(client, store));
  }

  /** Changes the given parts of the style. Null restores a default. */
  async style(given: Style): Promise<void> {
    const fields = parseInput(styleSchema, given, 'style');
    if (this.#use === 'none') this.#use = 'styled';
    return this.#inTurn(async () => {
      const { layers, styles } = this.#client.document;
      const hasData = Object.hasOwn(layers, this.id);
      if (hasData) await checkQueries(this.#client, this.id, newQueries(fields, styles[this.id]));
      await this.#client.edit([{ type: 'patch', collection: 'styles', id: this.id, fields }]);
      for (const field of Object.keys(fields) as (keyof Style)[]) delete this.#unchecked[field];
      if (!hasData) Object.assign(this.#unchecked, fields);
    });
  }

  async place(given: Placement): Promise<void> {
    const [client, placement] = [this.#client, parseInput(placementSchema, given, 'placement')];
    return this.#inTurn(() =>
      client.edit([placementChange(client.document, this.name, placement, client.now())]),
    );
  }

  /** How many balls match a query. */
  async count(where: string, { frame }: Pick<RowOptions, 'frame'> = {}): Promise<number> {
    const answer = this.#inTurn(() =>
      post<CountAnswer>(this.#client, `layers/${this.id}/count`, { where, frame }),
    );
    return (await answer).count;
  }

  /** The balls that match a query, in the file's order. */
  rows(where: string, options?: RowOptions): Promise<BallsAnswer> {
    return this.#inTurn(() => post(this.#client, `layers/${this.id}/balls.json`, { ...options, where }));
  }

  /** A column's histogram, or the counts of its classes. */
  distribution(
    column: string,
    options?: Omit<QuestionOn<'distribution'>, 'column'>,
  ): Promise<Answers['distribution']> {
    return this.#ask('distribution', { ...options, column });
  }

  /** What the selected balls are made of, beside the rest. */
  makeup(options: QuestionOn<'makeup'> = {}): Promise<Answers['makeup']> {
    return this.#ask('makeup', options);
  }

  /** The points of an upright slice. */
  section(slice: Slice, options?: QuestionOn<'makeup'>): Promise<Answers['section']> {
    return this.#ask('section', { ...options, ...slice });
  }

  /** A number for each frame. */
  series(quantity: Quantity, { frames, onProgress, signal }: SeriesOptions = {}): Promise<Answers['series']> {
    const ask = (run: FrameRange): Promise<Answers['series']> =>
      this.#ask('series', { quantity, frames: run }, signal);
    return seriesInSteps(ask, frames, onProgress);
  }

  /** Selects balls for everyone, by a query or their ids. No ids clear the selection. Gives how many they are. */
  select(balls: string | Iterable<BallId | bigint>, options?: SelectOptions): Promise<number> {
    const plain = (id: BallId | bigint): BallId => (typeof id === 'bigint' ? String(id) : id);
    const members = typeof balls === 'string' ? { where: balls } : { ids: Array.from(balls, plain) };
    return this.#inTurn(async () => {
      const body: Selecting = { ...members, name: this.#client.self.name, ...options };
      const { count } = await post<{ count: number }>(this.#client, `layers/${this.id}/selection`, body);
      // The answer to an empty edit comes after the socket's news of the selection.
      await this.#client.edit([]);
      return count;
    });
  }

  remove(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#client.edit(layerRemoval(this.#client.document, this.name));
      this.#publisher.abandon();
      this.#use = 'filled';
    });
  }

  #ask<Name extends Topic>(
    topic: Name,
    question: QuestionOn<Name>,
    signal?: AbortSignal,
  ): Promise<Answers[Name]> {
    return this.#inTurn(() => post(this.#client, `layers/${this.id}/${topic}`, question, signal));
  }

  async #checkEarlyStyle(): Promise<void> {
    const queries = newQueries({ ...this.#unchecked, elements: undefined });
    this.#unchecked = {};
    if (Object.hasOwn(this.#client.document.layers, this.id))
      await checkQueries(this.#client, this.id, queries);
  }

  #send(mode: LiveMode, balls: Balls): void {
    const { frame, description } = toFrame(balls);
    this.#publisher.send(mode, frame, description);
    this.#use = 'filled';
  }

  /** A layer that someone has deleted since has nothing to store, which is no failure of the script's. */
  #flushFrames(): Promise<void> {
    return this.#publisher.flush().catch(async (error) => {
      if (error.code !== 'not-found') throw error;
      // The answer to an empty edit comes after the socket's news of the deletion.
      await this.#client.edit([]);
      if (Object.hasOwn(this.#client.document.layers, this.id)) throw error;
    });
  }

  #existingId(): string {
    return existingLayer(this.#client.document, this.name);
  }
}
