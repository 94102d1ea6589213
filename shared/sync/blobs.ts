import type { RoomLink } from '../protocol/link.ts';
import { readJson, requestRoom, unreachable } from './api.ts';

export async function fetchBlob(link: RoomLink, hash: string, signal?: AbortSignal): Promise<Uint8Array> {
  const response = await requestRoom(link, `blobs/${hash}`, { signal });
  const bytes = await response.arrayBuffer().catch((error) => {
    throw signal?.aborted ? error : unreachable(link.base, error);
  });
  return new Uint8Array(bytes);
}

export async function postBlob(link: RoomLink, bytes: Uint8Array, signal?: AbortSignal): Promise<string> {
  // Chromium holds up the page while it copies a body of plain bytes, but not a Blob.
  const init = { method: 'POST', body: new Blob([bytes as Uint8Array<ArrayBuffer>]), signal };
  return (await readJson<{ hash: string }>(requestRoom(link, 'blobs', init))).hash;
}
