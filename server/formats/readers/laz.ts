import type { LazPerf } from 'laz-perf';
import type { Column } from '#shared/data/frame';
import { readRecords } from '../binary/records.ts';
import { FormatError } from '../format-error.ts';
import type { Input } from '../input/input.ts';
import { findRecord, type LasHeader, WAVEFORM_FORMATS } from './las-header.ts';

/** The decoder needs the whole file in its memory, which stops at 2 GiB. */
const MAX_LAZ_BYTES = 1.5e9;
const DECODER_BYTES = 2 ** 27;
const BATCH_BYTES = 2 ** 17;

/** Decodes the points of a LAZ file with laz-perf. */
export async function readLazPoints(input: Input, header: LasHeader): Promise<Map<string, Column>> {
  const { count, fields, stride, format } = header;
  const settings = findRecord(header.bytes, 'laszip encoded', 22204);
  if (WAVEFORM_FORMATS.includes(format) || (settings?.[0] ?? 0) < 2) {
    throw input.fail('LAZ with waveforms, or from before LASzip 2, is not supported; convert it to LAS');
  }
  const module = await loadDecoder();
  const { pointer, length } = await copyFile(input, header, module);
  capMemory(module, 3 * length + DECODER_BYTES);
  const batch = Math.ceil(BATCH_BYTES / stride);
  const records = module._malloc(batch * stride);
  try {
    const decoder = new module.LASZip();
    decoder.open(pointer, length);
    return await readRecords(input, count, fields, stride, async (most) => {
      const taken = Math.min(most, batch);
      for (let point = 0; point < taken; point++) decoder.getPoint(records + point * stride);
      return Buffer.from(module.HEAPU8.buffer, records, taken * stride);
    });
  } catch (error) {
    if (error instanceof FormatError) throw error;
    throw new FormatError(
      input.name,
      `offset ${header.bytes.length}`,
      'the compressed points that start here are damaged',
    );
  }
}

/** A decoder for one file, so that its memory goes with it. */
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
  return loading;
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

async function copyFile(
  input: Input,
  { bytes, count }: LasHeader,
  module: LazPerf,
): Promise<{ pointer: number; length: number }> {
  const pieces = [bytes];
  for await (const piece of input.rest()) {
    pieces.push(piece);
    if (input.offset > MAX_LAZ_BYTES)
      throw input.fail(`a LAZ file is over the limit of ${MAX_LAZ_BYTES / 1e9} GB`);
  }
  const length = input.offset;
  if (length < bytes.length + 16) throw input.cutOff('the file ends before its points');
  const pointer = module._malloc(length);
  const file = Buffer.from(module.HEAPU8.buffer, pointer, length);
  pieces.reduce((offset, piece) => offset + piece.copy(file, offset), 0);
  // A writer that cannot seek puts the place of the chunk table at the end.
  if (file.readBigInt64LE(bytes.length) === -1n) file.copy(file, bytes.length, length - 8);
  const tableAt = Number(file.readBigUInt64LE(bytes.length));
  if (tableAt + 8 > length) throw input.cutOff('the file ends before its table of chunks');
  if (file.readUInt32LE(tableAt + 4) > Math.min(count + 1, length))
    throw input.fail('the table of chunks is damaged');
  // laz-perf refuses versions before 1.2, whose headers are laid out alike.
  file[25] = Math.max(file[25], 2);
  return { pointer, length };
}
