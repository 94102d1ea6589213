import { median } from 'd3-array';
import type { StoredSegment } from '#shared/chunks/manifest';
import {
  type SegmentedStill,
  type WrittenSegment,
  writeSegment,
} from '#shared/chunks/writing/segment-writer';
import { createWriteQueue } from '#shared/chunks/writing/write-queue';
import { countUp } from '#shared/data/columns';
import type { FrameFacts, WriteBlob } from '#shared/data/dataset';
import type { Description } from '#shared/data/description';
import type { Frame } from '#shared/data/frame';
import { joinFrames, pickBalls } from '#shared/data/join-frames';
import { chunksOf, LENT_LEVELS, LENT_STRIDE } from '#shared/data/levels';
import { mergeFacts } from '#shared/data/merge-facts';
import { boxSize } from '#shared/projection/box';
import type { Box, Vector } from '#shared/projection/camera';
import { mapAxes } from '#shared/projection/vector';
import type { ImportThreads } from './threads.ts';

/** The first level while an import runs. */
const PREVIEW_BALLS = 16_384;

interface Tier {
  /** Balls that are too few for a segment as yet. */
  waiting: Frame[];
  segments: StoredSegment[];
}

type Listed = Pick<SegmentedStill, 'segments' | 'facts'>;

function countOf(frames: readonly Frame[]): number {
  return frames.reduce((sum, { x }) => sum + x.length, 0);
}

/** A sample misses the outermost balls, which are strays only if they lie further out than the bulk is wide. */
function coreWithin(bounds: Box, sampled: Box): Box {
  const corner = (end: 'min' | 'max'): Vector =>
    mapAxes(
      (axis) =>
        (Math.abs(bounds[end][axis] - sampled[end][axis]) <= boxSize(sampled)[axis] ? bounds : sampled)[end][
          axis
        ],
    );
  return { min: corner('min'), max: corner('max') };
}

/**
 * Stores balls as tiers of segments. Each segment lends an even sample to the tier above, whose segments thus span
 * many of those below. The top tier is one segment, and its first level is the first picture. Each ball is stored once.
 */
export class Tiers {
  readonly #most: number;
  readonly #threads: Pick<ImportThreads, 'count' | 'encodeSegment'>;
  readonly #writeBlob: WriteBlob;
  readonly #tiers: Tier[] = [{ waiting: [], segments: [] }];
  /** Taken in the order of their start, so that a file always gives the same segments. */
  readonly #running: { tier: number; written: Promise<WrittenSegment> }[] = [];
  /** Of the lowest tier's segments, which together were made from every ball. */
  #facts: FrameFacts | undefined;
  readonly #spacings: number[] = [];
  description: Description;
  /** The balls that it has been given. */
  added = 0;

  /** A segment is made from up to `most` balls. */
  constructor(
    most: number,
    description: Description,
    threads: Pick<ImportThreads, 'count' | 'encodeSegment'>,
    writeBlob: WriteBlob,
  ) {
    this.#most = most;
    this.description = description;
    this.#threads = threads;
    this.#writeBlob = writeBlob;
  }

  /** Takes balls with numbered rows. It resolves when there is room for more. */
  async add(frame: Frame, tier = 0): Promise<void> {
    this.#tiers[tier] ??= { waiting: [], segments: [] };
    const { waiting } = this.#tiers[tier];
    if (tier === 0) this.added += frame.x.length;
    if (countOf(waiting) + frame.x.length > this.#most) this.#start(tier);
    if (frame.x.length > 0) waiting.push(frame);
    if (countOf(waiting) > 0.75 * this.#most) this.#start(tier);
    while (tier === 0 && this.#running.length > this.#threads.count) await this.#settleOldest();
  }

  /** The segments so far, under a first level that is made for the moment. */
  async preview(): Promise<Listed | undefined> {
    while (!this.#facts && this.#running.length > 0) await this.#settleOldest();
    if (!this.#facts) return undefined;
    const stride = Math.max(LENT_STRIDE ** (this.#tiers.length - 1), this.#facts.count / PREVIEW_BALLS);
    const sample = this.#tiers.flatMap(({ waiting }, tier) => {
      const step = stride / LENT_STRIDE ** tier;
      return (tier > 0 ? waiting : []).map((frame) =>
        pickBalls(
          frame,
          countUp(Math.ceil(frame.x.length / step)).map((at) => at * step),
        ),
      );
    });
    return sample.length > 0
      ? this.#under(joinFrames(sample), Math.round(stride), this.#tiers.length)
      : undefined;
  }

  async finish(): Promise<Listed> {
    for (let tier = 0; ; tier++) {
      const { waiting, segments } = this.#tiers[tier];
      if (segments.length + this.#running.length === 0)
        return this.#under(joinFrames(waiting), LENT_STRIDE ** tier, tier);
      this.#start(tier);
      while (this.#running.length > 0) await this.#settleOldest();
    }
  }

  #start(tier: number): void {
    const waiting = this.#tiers[tier].waiting.splice(0);
    if (waiting.length === 0) return;
    const task = { frame: joinFrames(waiting), description: this.description };
    const written = this.#threads.encodeSegment(task).then(async ({ blobs, ...segment }) => {
      const queue = createWriteQueue(this.#writeBlob);
      for (const bytes of blobs) await queue.push(bytes, () => {});
      await queue.drain();
      return segment;
    });
    // A failure is thrown when its turn comes.
    written.catch(() => {});
    this.#running.push({ tier, written });
  }

  async #settleOldest(): Promise<void> {
    const [{ tier, written }] = this.#running.splice(0, 1);
    const { entry, facts, lent } = await written;
    this.#tiers[tier].segments.push(entry);
    if (tier === 0) {
      this.#facts = this.#facts ? mergeFacts([this.#facts, facts]) : facts;
      this.#spacings.push(facts.spacing);
    }
    await this.add(lent as Frame, tier + 1);
  }

  /** Lists the lowest `tierCount` tiers under a top segment, which holds one ball in `stride`. */
  async #under(sample: Frame, stride: number, tierCount: number): Promise<Listed> {
    const top = await writeSegment(sample, this.description, false, this.#writeBlob);
    const segments = [{ ...top.entry, stride }];
    let level = 1 + (chunksOf(top.entry.count).at(-1)?.level ?? 0);
    for (let tier = tierCount - 1; tier >= 0; tier--) {
      const own = this.#tiers[tier].segments.filter(({ count }) => count > 0);
      segments.push(...own.map((entry) => ({ ...entry, level, stride: LENT_STRIDE ** tier })));
      if (own.length > 0) level += LENT_LEVELS;
    }
    const whole = this.#facts ?? top.facts;
    // What leaves out outliers comes from the even sample, and the rest from every ball.
    const columns = whole.columns.map((column) => {
      const { low, high } = top.facts.columns.find(({ name }) => name === column.name)?.range ?? {};
      return column.range && low !== undefined && high !== undefined
        ? { ...column, range: { ...column.range, low, high } }
        : column;
    });
    const count = segments.reduce((sum, entry) => sum + entry.count, 0);
    const core = coreWithin(whole.bounds, top.facts.core);
    return {
      segments,
      facts: { ...whole, count, core, columns, spacing: median(this.#spacings) ?? whole.spacing },
    };
  }
}
