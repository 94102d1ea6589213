import { retry } from '../async/retry.ts';
import type { WriteBlob } from '../data/dataset.ts';
import { randomId } from '../room/ids.ts';
import { readJson } from './api.ts';
import type { Requester } from './imports.ts';

const RENEWAL_INTERVAL = 3_600_000;

/**
 * Writes blobs that the server keeps until the draft is closed. A write that fails is sent again. With the
 * `total` bytes of a file, the server gets ready to read it.
 */
export function draftWriter(
  client: Requester,
  draft: string,
  signal?: AbortSignal,
  total?: number,
): (bytes: Uint8Array | Blob) => Promise<string> {
  const path = `blobs?draft=${draft}${total ? `&total=${total}` : ''}`;
  return async (bytes) => {
    // A browser streams a Blob, where it copies plain bytes from process to process within the request's message.
    const body = bytes instanceof Uint8Array ? new Blob([bytes as Uint8Array<ArrayBuffer>]) : bytes;
    const post = (): Promise<{ hash: string }> =>
      readJson<{ hash: string }>(client.request(path, { method: 'POST', body, signal })).catch(
        async (error) => {
          // A file that has changed or gone fails like a lost connection, and only reading it tells them apart.
          await body.slice(0, 1).arrayBuffer();
          throw error;
        },
      );
    return (await retry(post, signal)).hash;
  };
}

/** For work that writes blobs and names them in an edit only at its end, however many days that takes. */
export async function inDraft<Result>(
  client: Requester,
  work: (writeBlob: WriteBlob) => Promise<Result>,
): Promise<Result> {
  const draft = randomId();
  // A draft outlives many lost renewals, and one that stays open ends by itself.
  const send = (method: string): Promise<unknown> =>
    client.request(`drafts/${draft}`, { method }).catch(() => {});
  const renewing = setInterval(() => send('PUT'), RENEWAL_INTERVAL);
  try {
    return await work(draftWriter(client, draft));
  } finally {
    clearInterval(renewing);
    await send('DELETE');
  }
}
