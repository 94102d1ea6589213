import { createWriteQueue } from '../chunks/writing/write-queue.ts';
import type { WriteBlob } from '../data/dataset.ts';
import { PIECE_BYTES, type UploadedFile } from './imports.ts';

async function* cutIntoPieces(stream: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  let piece = new Uint8Array(PIECE_BYTES);
  let filled = 0;
  for await (let rest of stream) {
    while (filled + rest.length >= PIECE_BYTES) {
      piece.set(rest.subarray(0, PIECE_BYTES - filled), filled);
      rest = rest.subarray(PIECE_BYTES - filled);
      yield piece;
      piece = new Uint8Array(PIECE_BYTES);
      filled = 0;
    }
    piece.set(rest, filled);
    filled += rest.length;
  }
  if (filled > 0) yield piece.slice(0, filled);
}

/** Stores a file's bytes as blobs, a few at a time. */
export async function writePieces(
  name: string,
  stream: AsyncIterable<Uint8Array>,
  writeBlob: WriteBlob,
): Promise<UploadedFile> {
  const queue = createWriteQueue(writeBlob);
  const file: UploadedFile = { name, size: 0, pieces: [] };
  for await (const piece of cutIntoPieces(stream)) {
    const at = file.pieces.push('') - 1;
    file.size += piece.length;
    await queue.push(piece, (hash) => {
      file.pieces[at] = hash;
    });
  }
  await queue.drain();
  return file;
}
