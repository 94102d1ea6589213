import type { ReadBlob } from '#shared/data/dataset';
import type { ImportFile, UploadedFile } from '#shared/protocol/imports';
import { fileSource } from '../formats/input/file-source.ts';
import type { Source } from '../formats/reader.ts';

async function* readPieces({ pieces }: UploadedFile, readBlob: ReadBlob): AsyncIterable<Uint8Array> {
  let ahead: Promise<Uint8Array> | undefined;
  for (const [at, hash] of pieces.entries()) {
    const piece = await (ahead ?? readBlob(hash));
    ahead = at + 1 < pieces.length ? readBlob(pieces[at + 1]) : undefined;
    // The reader may stop before it waits for this one.
    ahead?.catch(() => {});
    yield piece;
  }
}

export function sourceOf(file: ImportFile, readBlob: ReadBlob): Source {
  if ('path' in file) return { ...fileSource(file.path), name: file.name };
  return { name: file.name, size: file.size, open: () => readPieces(file, readBlob) };
}

/** The same source, which tells the share of its bytes that have been read. */
export function withProgress(source: Source, onShare: (share: number) => unknown): Source {
  async function* open(): AsyncIterable<Uint8Array> {
    let read = 0;
    for await (const chunk of source.open()) {
      read += chunk.length;
      if (source.size) onShare(Math.min(1, read / source.size));
      yield chunk;
    }
  }
  return { ...source, open };
}
