import pLimit from 'p-limit';
import { Recent } from '#shared/data/recent';
import type { Bucket } from './bucket.ts';
import { isIntact } from './packing.ts';
import { createS3Client } from './s3-client.ts';
import type { BlobStorage, StoredBlob } from './storage.ts';
import { elementsOf, textOf, xmlOf } from './xml.ts';

/** S3's own time of an object is in whole seconds, too coarse to tell whose write came last. */
const WRITTEN_AT = 'x-amz-meta-written-at';
const CACHE = { bytes: 256 * 2 ** 20, lifetime: 60_000 };

/** Blobs as objects: `PREFIX/ROOM/HASH`. */
export function openS3Storage(bucket: Bucket): BlobStorage {
  const send = createS3Client(bucket);
  /** A lecture hall asks for the same chunks within a minute. A directory has the system's cache for that. */
  const recent = new Recent<string, Buffer>(CACHE.bytes, CACHE.lifetime);
  const keyOf = (room: string, hash = ''): string => `${bucket.prefix}${room}/${hash}`;

  async function list(room: string): Promise<StoredBlob[]> {
    const prefix = keyOf(room);
    const blobs: StoredBlob[] = [];
    let token = '';
    do {
      const query = `?list-type=2&prefix=${encodeURIComponent(prefix)}`;
      const page = xmlOf(
        await send('GET', query + (token && `&continuation-token=${encodeURIComponent(token)}`)),
      );
      for (const { children } of elementsOf(page, 'Contents')) {
        blobs.push({
          hash: textOf(children, 'Key').slice(prefix.length),
          bytes: Number(textOf(children, 'Size')),
          writtenAt: Date.parse(textOf(children, 'LastModified')),
        });
      }
      token = textOf(page, 'NextContinuationToken');
    } while (token);
    return blobs;
  }

  async function remove(room: string, hash: string): Promise<void> {
    await send('DELETE', keyOf(room, hash));
    recent.delete(keyOf(room, hash));
  }

  return {
    async put(room, hash, body): Promise<void> {
      await send('PUT', keyOf(room, hash), { body, headers: { [WRITTEN_AT]: String(Date.now()) } });
      recent.delete(keyOf(room, hash));
    },
    renew: async () => false,
    async get(room, hash): Promise<Buffer | undefined> {
      const cached = recent.get(keyOf(room, hash));
      if (cached) return cached;
      const { status, body } = await send('GET', keyOf(room, hash));
      if (status === 404) return undefined;
      if (isIntact(hash, body)) recent.set(keyOf(room, hash), body, body.length);
      return body;
    },
    async stat(room, hash): Promise<StoredBlob | undefined> {
      const { status, headers } = await send('HEAD', keyOf(room, hash));
      if (status === 404) return undefined;
      // An object that another tool has copied here may have lost its metadata.
      const writtenAt = Number(headers.get(WRITTEN_AT) ?? Date.parse(headers.get('last-modified') ?? ''));
      return { hash, bytes: Number(headers.get('content-length')), writtenAt };
    },
    list,
    remove,
    async removeRoom(room): Promise<void> {
      await pLimit(16).map(await list(room), ({ hash }) => remove(room, hash));
    },
  };
}
