import { bisectRight } from 'd3-array';
import type { ReadBlob } from '#shared/data/dataset';
import { Recent } from '#shared/data/recent';
import { type ImportFile, PIECE_BYTES, type UploadedFile } from '#shared/protocol/imports';
import { fileSource } from '../formats/input/file-source.ts';
import type { Source } from '../formats/reader.ts';

/** So many pieces are fetched and unzipped while one is read. */
const PIECES_AHEAD = 3;

async function* readPieces({ pieces }: UploadedFile, readBlob: ReadBlob): AsyncIterable<Uint8Array> {
  const ahead: Promise<Uint8Array>[] = [];
  for (const hash of pieces) {
    const reading = readBlob(hash);
    // The reader may stop before it waits for this one.
    reading.catch(() => {});
    if (ahead.push(reading) > PIECES_AHEAD) yield* ahead.splice(0, 1);
  }
  yield* ahead;
}

/** Where each piece ends in the file. Ballroom's own clients send pieces of one size, and others need not. */
async function findEnds({ pieces, size }: UploadedFile, readBlob: ReadBlob): Promise<number[]> {
  const even = pieces.map((_, at) => Math.min((at + 1) * PIECE_BYTES, size));
  const lengthOf = async (at: number): Promise<number> => (await readBlob(pieces[at])).length;
  const last = pieces.length - 1;
  if (last < 1 || ((await lengthOf(0)) === PIECE_BYTES && (await lengthOf(last)) === size - even[last - 1]))
    return last < 1 ? [size] : even;
  const ends: number[] = [];
  for (const at of pieces.keys()) ends.push((ends.at(-1) ?? 0) + (await lengthOf(at)));
  return ends;
}

function rangeReader(file: UploadedFile, readBlob: ReadBlob): Source['read'] {
  // Small ranges that follow each other lie in the same piece.
  const recent = new Recent<string, Promise<Uint8Array>>(8);
  const readPiece = (hash: string): Promise<Uint8Array> => recent.load(hash, () => readBlob(hash));
  let finding: Promise<number[]> | undefined;
  return async (offset, length) => {
    finding ??= findEnds(file, readPiece);
    const ends = await finding;
    const bytes = new Uint8Array(length);
    let filled = 0;
    for (let at = bisectRight(ends, offset); filled < length && at < file.pieces.length; at++) {
      const from = offset + filled - (ends[at - 1] ?? 0);
      const part = (await readPiece(file.pieces[at])).subarray(from, from + length - filled);
      bytes.set(part, filled);
      filled += part.length;
    }
    return bytes.subarray(0, filled);
  };
}

export function sourceOf(file: ImportFile, readBlob: ReadBlob): Source {
  if ('path' in file) return { ...fileSource(file.path), name: file.name };
  return {
    name: file.name,
    size: file.size,
    open: () => readPieces(file, readBlob),
    read: rangeReader(file, readBlob),
  };
}

/** The same source, which tells the share of its bytes that have been read. */
export function withProgress(source: Source, onShare: (share: number) => unknown): Source {
  const { read, size } = source;
  let total = 0;
  function counted(bytes: Uint8Array): Uint8Array {
    total += bytes.length;
    if (size) onShare(Math.min(1, total / size));
    return bytes;
  }
  async function* open(): AsyncIterable<Uint8Array> {
    total = 0;
    for await (const chunk of source.open()) yield counted(chunk);
  }
  return { ...source, open, read: read && (async (offset, length) => counted(await read(offset, length))) };
}
