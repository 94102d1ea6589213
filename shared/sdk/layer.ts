import { createDatasetWriter } from '../data/dataset-writer.ts';
import type { BallId } from '../data/frame.ts';
import { createPublisher, type Publisher } from '../live/publisher.ts';
import { endLive } from '../live/requests.ts';
import type { Vector } from '../projection/camera.ts';
import type { BallsAnswer, CountAnswer, Selecting } from '../protocol/queries.ts';
import { rotationAt } from '../room/clock.ts';
import { createLayer } from '../room/document.ts';
import { layerNamed, setLayerData } from '../room/layer-names.ts';
import type { Style } from '../style/style.ts';
import type { RoomClient } from '../sync/client.ts';
import { type Balls, toFrame } from './balls.ts';
import { post, type RowOptions, type SelectOptions } from './queries.ts';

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

  constructor(client: RoomClient, name: string, inTurn: InTurn) {
    this.name = name;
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
    const { frame, description } = toFrame(balls);
    this.#publisher.send('push', frame, description);
  }

  /** Adds balls to those that the layer has, and drops none. It copies the arrays and returns at once. */
  append(balls: Balls): void {
    const { frame, description } = toFrame(balls);
    this.#publisher.send('append', frame, description);
  }

  /** Resolves when the server has everything that was pushed or appended. */
  sent(): Promise<void> {
    return this.#publisher.sent();
  }

  /** Resolves when the server has stored it. */
  flush(): Promise<void> {
    return this.#publisher.flush();
  }

  /** Stores a still, or the frames of a trajectory, in place of the layer's data. */
  set(frames: Balls | Iterable<Balls> | AsyncIterable<Balls>): Promise<void> {
    const client = this.#client;
    return this.#inTurn(async () => {
      const writer = createDatasetWriter(client.writeBlob);
      for await (const balls of Symbol.iterator in frames || Symbol.asyncIterator in frames
        ? frames
        : [frames]) {
        // The writer knows a column by its array, and a script may fill the same one for every frame.
        const { frame, description } = toFrame(structuredClone(balls));
        await writer.add(frame, description);
      }
      const layer = createLayer(this.name, await writer.manifest(), client.now());
      await this.#endLive();
      await client.edit([setLayerData(client.document, this.id, layer)]);
    });
  }

  /** Changes the given parts of the style. Null restores a default. */
  style(fields: Style): Promise<void> {
    return this.#inTurn(() =>
      this.#client.edit([{ type: 'patch', collection: 'styles', id: this.id, fields }]),
    );
  }

  place({ spin, ...placement }: Placement): Promise<void> {
    return this.#inTurn(async () => {
      const layer = this.#client.document.layers[this.id];
      if (!layer) throw new RangeError(`The layer "${this.name}" has no data yet.`);
      const at = this.#client.now();
      const rate = spin === undefined ? layer.spin?.rate : spin;
      const fields = { rotation: rotationAt(layer, at), ...placement, spin: rate ? { rate, at } : null };
      await this.#client.edit([{ type: 'patch', collection: 'layers', id: this.id, fields }]);
    });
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
      await this.#endLive();
      await this.#client.edit([{ type: 'remove', collection: 'layers', id: this.id }]);
    });
  }

  async #endLive(): Promise<void> {
    await this.flush();
    await endLive(this.#client, this.id);
  }
}
