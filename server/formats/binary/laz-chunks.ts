import type { LazPerf } from 'laz-perf';

const DECODER_BYTES = 2 ** 29;
const BATCH_BYTES = 2 ** 17;

/** Chunks of a LAZ file, end to end. Each decodes by itself. */
export interface LazChunks {
  bytes: Uint8Array;
  chunks: { length: number; count: number }[];
  format: number;
  stride: number;
}

/** One for the thread, until a damaged chunk leaves it in an unknown state. */
let decoder: Promise<LazPerf> | undefined;

/** The points as the records of a LAS file, or undefined if they are damaged. */
export async function decodeLaz(given: LazChunks): Promise<Uint8Array | undefined> {
  decoder ??= loadDecoder();
  const module = await decoder;
  try {
    return decodeWith(module, given);
  } catch {
    decoder = undefined;
    return undefined;
  }
}

function decodeWith(module: LazPerf, { bytes, chunks, format, stride }: LazChunks): Uint8Array {
  const records = new Uint8Array(chunks.reduce((sum, { count }) => sum + count * stride, 0));
  const batch = Math.ceil(BATCH_BYTES / stride);
  const scratch = module._malloc(batch * stride + bytes.length);
  if (scratch === 0) throw new RangeError('The decoder is out of memory.');
  let pointer = scratch + batch * stride;
  module.HEAPU8.set(bytes, pointer);
  let filled = 0;
  for (const { length, count } of chunks) {
    const points = new module.ChunkDecoder();
    points.open(format, stride, pointer);
    for (let left = count; left > 0; left -= batch) {
      const end = scratch + Math.min(left, batch) * stride;
      for (let at = scratch; at < end; at += stride) points.getPoint(at);
      records.set(module.HEAPU8.subarray(scratch, end), filled);
      filled += end - scratch;
    }
    points.delete();
    pointer += length;
  }
  module._free(scratch);
  return records;
}

async function loadDecoder(): Promise<LazPerf> {
  const { createLazPerf } = await import('laz-perf');
  const emitter: NodeJS.EventEmitter = process;
  const before = ['uncaughtException', 'unhandledRejection'].map((event) => ({
    event,
    kept: emitter.listeners(event),
  }));
  const loading = createLazPerf({ printErr: () => undefined });
  // Emscripten adds handlers that rethrow, which would override those of the program and keep the memory alive.
  for (const { event, kept } of before) {
    for (const listener of emitter.listeners(event))
      if (!kept.includes(listener)) emitter.off(event, listener as () => void);
  }
  const module = await loading;
  capMemory(module, DECODER_BYTES);
  return module;
}

/** laz-perf sets aside whatever a damaged chunk claims. Emscripten takes a refusal to grow as being out of memory. */
function capMemory(module: LazPerf, limit: number): void {
  const { memory } = (
    module as LazPerf & { asm: { memory: { buffer: ArrayBuffer; grow(pages: number): number } } }
  ).asm;
  const grow = memory.grow.bind(memory);
  memory.grow = (pages) => {
    if (memory.buffer.byteLength + pages * 2 ** 16 > limit)
      throw new RangeError('The decoder is out of memory.');
    return grow(pages);
  };
}
