import { CHUNK_BALLS } from '../data/levels.ts';

type Maker<Values> = {
  BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, offset: number, length: number): Values;
};

/**
 * Gives arrays that share one buffer, up to the size of a chunk. Each holds what the last left, and serves only until
 * the next is asked for. New arrays for every chunk would have an import spend a quarter of its time collecting them.
 */
export function createScratch(): <Values>(Values: Maker<Values>, length: number) => Values {
  let buffer: ArrayBuffer | undefined;
  return (Values, length) => {
    const bytes = length * Values.BYTES_PER_ELEMENT;
    if (bytes > 8 * CHUNK_BALLS) return new Values(new ArrayBuffer(bytes), 0, length);
    buffer ??= new ArrayBuffer(8 * CHUNK_BALLS);
    return new Values(buffer, 0, length);
  };
}
