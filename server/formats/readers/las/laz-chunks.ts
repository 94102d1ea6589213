import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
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

interface Decoder {
  module: LazPerf;
  /** `ChunkDecoder.getPoint`, given the addresses of the decoder and of the record. */
  getPoint(points: number, record: number): void;
}

type Call = (...numbers: number[]) => void;

interface Instance {
  exports: { __indirect_function_table: { get(index: number): Call } };
}

declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (compiled: object, imports: object) => Instance;
};

/** One for the thread, until a damaged chunk leaves it in an unknown state. */
let decoder: Promise<Decoder> | undefined;

/** The points as the records of a LAS file, or undefined if they are damaged. */
export async function decodeLaz(given: LazChunks): Promise<Uint8Array | undefined> {
  decoder ??= loadDecoder();
  const loaded = await decoder;
  try {
    return decodeWith(loaded, given);
  } catch {
    decoder = undefined;
    return undefined;
  }
}

function decodeWith({ module, getPoint }: Decoder, { bytes, chunks, format, stride }: LazChunks): Uint8Array {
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
    const address = (points as unknown as { $$: { ptr: number } }).$$.ptr;
    for (let left = count; left > 0; left -= batch) {
      const end = scratch + Math.min(left, batch) * stride;
      for (let at = scratch; at < end; at += stride) getPoint(address, at);
      records.set(module.HEAPU8.subarray(scratch, end), filled);
      filled += end - scratch;
    }
    points.delete();
    pointer += length;
  }
  module._free(scratch);
  return records;
}

/** Emscripten's wrapper of a method takes a quarter of the time for a point, so this notes where the method itself is. */
async function loadDecoder(): Promise<Decoder> {
  const path = createRequire(import.meta.url).resolve('laz-perf/lib/node/laz-perf.wasm');
  const compiled = new WebAssembly.Module(await readFile(path));
  const methods: { name: number; invoker: Call; context: number }[] = [];
  const module = await loadModule(
    (imports: { env: Record<string, Call> }, receive: (instance: Instance) => void) => {
      const register = imports.env._embind_register_class_function;
      imports.env._embind_register_class_function = (...given) => {
        const [, name, , , , invoker, context] = given;
        methods.push({ name, invoker: instance.exports.__indirect_function_table.get(invoker), context });
        register(...given);
      };
      const instance = new WebAssembly.Instance(compiled, imports);
      receive(instance);
      return instance.exports;
    },
  );
  // The first of that name belongs to the reader of whole files.
  const [, { invoker, context }] = methods.filter(
    ({ name }) => Buffer.from(module.HEAPU8.subarray(name, name + 9)).toString() === 'getPoint\0',
  );
  return { module, getPoint: (points, record) => invoker(context, points, record) };
}

async function loadModule(instantiateWasm: object): Promise<LazPerf> {
  const { createLazPerf } = await import('laz-perf');
  const emitter: NodeJS.EventEmitter = process;
  const before = ['uncaughtException', 'unhandledRejection'].map((event) => ({
    event,
    kept: emitter.listeners(event),
  }));
  const loading = createLazPerf({ printErr: () => undefined, instantiateWasm } as object);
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
