import * as v from 'valibot';
import type { ReadBlob, WriteBlob } from '../data/dataset.ts';
import { digest } from './digest.ts';

const INLINE = ':';

/** How a page names a chunk: by its blob's hash or, after a colon, with its very bytes in base64. */
export const referenceSchema = v.pipe(v.string(), v.regex(/^([0-9a-f]{32}|:[\w+/]+={0,2})$/));

export function isBlobReference(reference: string): boolean {
  return !reference.startsWith(INLINE);
}

/** A chunk up to this size stays in its page, since a blob costs a request, a block of the disk and a sync. */
export function inlining(writeBlob: WriteBlob, mostBytes: number): WriteBlob {
  return async (bytes) =>
    bytes.length <= mostBytes
      ? INLINE + btoa(Reflect.apply(String.fromCharCode, null, bytes))
      : writeBlob(bytes);
}

export function keyOfChunk(reference: string): string {
  return isBlobReference(reference) ? reference : digest(reference);
}

export async function readChunk(
  reference: string,
  readBlob: ReadBlob,
  signal?: AbortSignal,
): Promise<Uint8Array> {
  if (isBlobReference(reference)) return readBlob(reference, signal);
  return Uint8Array.from(atob(reference.slice(1)), (character) => character.charCodeAt(0));
}
