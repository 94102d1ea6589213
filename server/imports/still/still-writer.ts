import type { Manifest } from '#shared/chunks/manifest';
import { type SegmentedStill, writeSegmentList } from '#shared/chunks/writing/segment-writer';
import { idColumnOf } from '#shared/data/arrangement';
import type { WriteBlob } from '#shared/data/dataset';
import type { Description } from '#shared/data/description';
import { numberRows } from '#shared/data/join-frames';
import { axisScale } from '#shared/data/lengths';
import type { Box } from '#shared/projection/camera';
import { BallroomError } from '#shared/protocol/errors';
import { rowsInBatch } from '../../formats/batches.ts';
import { grouped, MAX_STILL_BALLS } from '../../formats/limits.ts';
import type { ReadFrame } from '../../formats/reader.ts';
import { IdCheck } from './id-check.ts';
import type { ImportThreads } from './threads.ts';
import { Tiers } from './tiers.ts';
import { areAlike, shuffledBox, Unshuffler } from './unshuffler.ts';

/** What a stream of unknown length is taken to hold. */
const USUAL_SEGMENTS = 200;

export interface StillTools {
  batchRows: number;
  threads: Pick<ImportThreads, 'count' | 'encodeSegment' | 'sortIntoCells'>;
  /** Where shuffled balls and ids wait. */
  scratchDirectory: string;
  /** The share of the input that has been read, or 0 where that is unknown. */
  shareRead(): number;
}

/** Stores one frame that comes in batches, holding only a few of them at a time. */
export class StillWriter {
  balls = 0;
  readonly #tools: StillTools;
  readonly #writeBlob: WriteBlob;
  readonly #most: number;
  readonly #tiers: Tiers;
  readonly #ids: IdCheck;
  readonly #idName: string | undefined;
  #rows = 0;
  #blank: readonly string[] = [];
  /** Of the last batch, if its rows were shuffled. */
  #box: Box | undefined;
  #unshuffler: Unshuffler | undefined;

  constructor({ frame, description }: ReadFrame, tools: StillTools, writeBlob: WriteBlob) {
    this.#tools = tools;
    this.#writeBlob = writeBlob;
    this.#most = rowsInBatch(3 + frame.columns.size, tools);
    this.#tiers = new Tiers(this.#most, description, tools.threads, writeBlob);
    this.#ids = new IdCheck(tools.scratchDirectory);
    this.#idName = description.roles.id;
  }

  /** The batch's arrays may be empty afterwards. `progress` is called wherever the work takes long. */
  async add({ frame, description, blank = [] }: ReadFrame, progress: () => Promise<void>): Promise<void> {
    const batch = { ...numberRows(frame, this.#rows), skipped: 0 };
    this.#rows += frame.x.length + (frame.skipped ?? 0);
    this.balls += frame.x.length;
    if (this.#rows > MAX_STILL_BALLS)
      throw new BallroomError('too-large', `A layer holds up to ${grouped(MAX_STILL_BALLS)} balls.`);
    this.#blank = blank;
    this.#tiers.description = description;
    if (frame.x.length === 0) return;
    this.#ids.add(idColumnOf(batch, description));
    const lengths = axisScale(description);
    const [before, box] = [this.#box, shuffledBox(batch, lengths)];
    this.#box = box;
    if (before && box && areAlike(before, box, lengths)) {
      const share = this.#tools.shareRead();
      const segments =
        share > 0 ? (this.balls / share - this.balls + frame.x.length) / this.#most : USUAL_SEGMENTS;
      this.#unshuffler ??= new Unshuffler(
        batch,
        segments,
        lengths,
        this.#tools.scratchDirectory,
        this.#tools.threads,
      );
      await this.#unshuffler.add(batch);
    } else {
      await this.drain(progress);
      await this.#tiers.add(batch);
    }
  }

  /** Stores the shuffled balls that wait. */
  async drain(progress: () => Promise<void>): Promise<void> {
    for await (const frame of this.#unshuffler?.take(this.#most) ?? []) {
      await this.#tiers.add(frame);
      await progress();
    }
    this.#unshuffler?.close();
    this.#unshuffler = undefined;
  }

  /** The share of the balls so far that no longer wait on the disk. */
  get shareStored(): number {
    return this.#tiers.added / Math.max(1, this.balls);
  }

  /** A manifest of what is stored so far, once there is any. */
  async preview(): Promise<string | undefined> {
    const listed = await this.#tiers.preview();
    return listed && this.#list({ ...listed, description: this.#tiers.description, uniqueIds: false });
  }

  /** Call it once, after `drain`. */
  async finish(description: Description): Promise<(extra?: Pick<Manifest, 'source'>) => Promise<string>> {
    const { segments, facts } = await this.#tiers.finish();
    const uniqueIds = description.roles.id === this.#idName && this.#ids.areUnique();
    const skipped = this.#rows - this.balls;
    return (extra) =>
      this.#list({ ...extra, description, segments, facts: { ...facts, skipped }, uniqueIds });
  }

  close(): void {
    this.#unshuffler?.close();
    this.#ids.close();
  }

  #list(still: SegmentedStill): Promise<string> {
    const columns = still.facts.columns.filter(({ name }) => !this.#blank.includes(name));
    return writeSegmentList({ ...still, facts: { ...still.facts, columns } }, this.#writeBlob);
  }
}
