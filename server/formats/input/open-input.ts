import { createGunzip } from 'node:zlib';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { FormatError } from '../format-error.ts';
import { FREE_EXPANSION_BYTES, MAX_EXPANSION, MAX_FILE_BYTES } from '../limits.ts';
import type { Source } from '../reader.ts';
import { Input } from './input.ts';

/** An inner stream returns `broken` if it ends before it should. */
type Layer = (input: Input) => AsyncGenerator<Uint8Array, 'broken' | undefined>;

/** Opens a source as plain bytes: unzipped, and in UTF-8 if a byte-order mark gave another encoding. */
export async function openInput(source: Source): Promise<Input> {
  if ((source.size ?? 0) > MAX_FILE_BYTES) {
    throw new FormatError(source.name, undefined, `the file is over the limit of ${MAX_FILE_BYTES / 1e9} GB`);
  }
  let input = new Input(source.name, source.open());
  if (source.read && source.size !== undefined) input.ranges = { size: source.size, read: source.read };
  const wrap = (layer: Layer): Input => new Input(source.name, layer(input));
  if ((await input.fill(2)) && input.bytes.readUInt16BE() === 0x1f8b) {
    input = wrap(gunzip);
    input.checked = true;
  }
  await input.fill(3);
  const encoding = getBOMEncoding(input.bytes);
  if (encoding) input = wrap((marked) => transcode(marked, encoding));
  if (source.size !== undefined || source.keep) input.reopen = () => openInput(source);
  input.keep = () => source.keep?.();
  return input;
}

async function* gunzip(input: Input): ReturnType<Layer> {
  const stream = createGunzip({ chunkSize: 2 ** 18 });
  const feed = async (): Promise<void> => {
    for await (const chunk of input.rest()) {
      await new Promise((resolve) => stream.write(chunk, resolve));
      if (stream.destroyed) return;
    }
    stream.end();
  };
  feed().catch((error) => stream.destroy(error));
  let expanded = 0;
  try {
    for await (const chunk of stream) {
      expanded += chunk.length;
      if (expanded > FREE_EXPANSION_BYTES + MAX_EXPANSION * stream.bytesWritten) {
        throw input.fail(`the gzip expands over ${MAX_EXPANSION} times; if it is real data, unzip it first`);
      }
      yield chunk;
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'Z_BUF_ERROR') return 'broken';
    if (!code?.startsWith('Z_')) throw error;
    throw new FormatError(input.name, `offset ${stream.bytesWritten}`, `the gzip is damaged (${message})`);
  } finally {
    // The feed may be waiting on a source that never ends, so closing cannot be waited for.
    input.close().catch(() => undefined);
  }
}

async function* transcode(input: Input, encoding: string): ReturnType<Layer> {
  const decoder = new TextDecoder(encoding);
  try {
    for await (const chunk of input.rest()) yield Buffer.from(decoder.decode(chunk, { stream: true }));
    return input.broken ? 'broken' : undefined;
  } finally {
    await input.close();
  }
}
