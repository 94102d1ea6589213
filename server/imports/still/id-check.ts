import { hashText } from '#shared/chunks/digest';
import { joinColumns, pickValues } from '#shared/data/columns';
import type { Column } from '#shared/data/frame';
import { areUnique } from '#shared/data/id-finder';
import { sortIntoBuckets } from './cells.ts';
import { ScratchFile, type Slot } from './scratch-file.ts';

const BUCKET_BITS = 8;

function wordsOf({ buffer, byteOffset, length }: Float64Array | BigInt64Array | BigUint64Array): Int32Array {
  return new Int32Array(buffer, byteOffset, 2 * length);
}

/** Each id in 64 bits: a number's own, or two hashes of a text. Should two texts share both, rows serve as ids. */
function fingerprints(ids: Column): Int32Array {
  if (ids.kind === 'bigint') return wordsOf(ids.values);
  if (ids.kind === 'number') {
    const floats = new Float64Array(ids.values);
    const words = wordsOf(floats);
    // Whole numbers take the bits of 64-bit integers, since a later batch may hold ids that only those can.
    for (let row = 0; row < floats.length; row++) {
      const id = floats[row];
      if (!Number.isSafeInteger(id)) continue;
      words[2 * row] = id;
      words[2 * row + 1] = Math.floor(id / 2 ** 32);
    }
    return words;
  }
  const words = new Int32Array(2 * ids.values.length);
  for (let row = 0; row < ids.values.length; row++) hashText(ids.labels[ids.values[row]], words, 2 * row);
  return words;
}

/** Finds out whether a column names each ball of a still once, while holding only a share of the ids. */
export class IdCheck {
  readonly #directory: string;
  readonly #buckets: Slot[][] = Array.from({ length: 2 ** BUCKET_BITS }, () => []);
  #file: ScratchFile<BigInt64Array> | undefined;
  #areTexts: boolean | undefined;
  #mayBeUnique = true;

  constructor(directory: string) {
    this.#directory = directory;
  }

  add(ids: Column | undefined): void {
    this.#areTexts ??= ids?.kind === 'text';
    this.#mayBeUnique &&= ids !== undefined && (ids.kind === 'text') === this.#areTexts && areUnique(ids);
    if (!ids || !this.#mayBeUnique) return;
    this.#file ??= new ScratchFile(this.#directory);
    const words = fingerprints(ids);
    const buckets = new Uint16Array(ids.values.length);
    for (let row = 0; row < buckets.length; row++)
      buckets[row] = Math.imul(words[2 * row] ^ words[2 * row + 1], 0x2c1b3c6d) >>> (32 - BUCKET_BITS);
    const { rows, starts } = sortIntoBuckets(buckets, this.#buckets.length);
    const sorted = pickValues(new BigInt64Array(words.buffer, words.byteOffset, buckets.length), rows);
    for (const [bucket, slots] of this.#buckets.entries())
      slots.push(this.#file.put(sorted.subarray(starts[bucket], starts[bucket + 1])));
  }

  areUnique(): boolean {
    const file = this.#file;
    if (!file || !this.#mayBeUnique) return false;
    return this.#buckets.every((slots) =>
      areUnique(joinColumns(slots.map((slot) => ({ kind: 'bigint', values: file.get(slot) })))),
    );
  }

  close(): void {
    this.#file?.close();
  }
}
