import pLimit from 'p-limit';
import prettyBytes from 'pretty-bytes';
import * as v from 'valibot';
import { hashSchema } from '#shared/chunks/marks';
import type { ReadBlob, WriteBlob } from '#shared/data/dataset';
import { Recent } from '#shared/data/recent';
import { BallroomError } from '#shared/protocol/errors';
import { failed } from '../storage-failure.ts';
import { hashOf, isIntact, pack, unpack } from './packing.ts';
import type { BlobStorage } from './storage.ts';

/** Other nodes write too, so a room's size is counted afresh this often. */
const RECOUNT_INTERVAL = 60_000;
const MOST_ROOMS = 1000;
/** For more blobs than this, listing the room is quicker than asking for each. */
const MOST_LOOK_UPS = 1000;

/** Rooms' immutable chunks, named by their hash and gzipped at rest. */
export class Blobs {
  readonly storage: BlobStorage;
  /** The most that one room may store, in bytes at rest. */
  readonly #roomBytes: number;
  /** What a room takes outside its blobs, which counts towards the same limit. */
  readonly #logBytes: (room: string) => Promise<number>;
  /** A lecture hall asks for the same chunk at the same moment. */
  readonly #reading = new Map<string, Promise<Buffer>>();
  readonly #counts = new Recent<string, Promise<{ bytes: number }>>(MOST_ROOMS, RECOUNT_INTERVAL);
  /** The newest counts that have ended, which writes add to. */
  readonly #usage = new Recent<string, { bytes: number }>(MOST_ROOMS);

  constructor(storage: BlobStorage, roomBytes: number, logBytes: (room: string) => Promise<number>) {
    this.#logBytes = logBytes;
    this.#roomBytes = roomBytes;
    this.storage = storage;
  }

  /** Durable once it resolves. Writes are quickest many at a time. Writing a damaged blob again mends it. */
  async write(room: string, bytes: Uint8Array): Promise<{ hash: string; isNew: boolean }> {
    const hash = hashOf(bytes);
    const existing = await this.storage.get(room, hash).catch(failed);
    if (existing && isIntact(hash, existing) && (await this.storage.renew(room, hash).catch(failed))) {
      return { hash, isNew: false };
    }
    const stored = await pack(hash, bytes);
    if (!existing) await this.#reserve(room, stored.length);
    await this.storage.put(room, hash, stored).catch(failed);
    return { hash, isNew: !existing };
  }

  async read(room: string, hash: string): Promise<Uint8Array> {
    const { buffer, byteOffset, length } = await unpack(await this.readPacked(room, hash));
    return new Uint8Array(buffer, byteOffset, length);
  }

  /** The gzipped bytes, checked. */
  readPacked(room: string, hash: string): Promise<Buffer> {
    const key = `${room}/${hash}`;
    const reading =
      this.#reading.get(key) ?? this.#readChecked(room, hash).finally(() => this.#reading.delete(key));
    this.#reading.set(key, reading);
    return reading;
  }

  /** One room's blobs, in the shape that datasets take. */
  of(room: string): { readBlob: ReadBlob; writeBlob: WriteBlob } {
    return {
      readBlob: (hash) => this.read(room, hash),
      writeBlob: async (bytes) => (await this.write(room, bytes)).hash,
    };
  }

  async has(room: string, hash: string): Promise<boolean> {
    return v.is(hashSchema, hash) && (await this.storage.stat(room, hash).catch(failed)) !== undefined;
  }

  /** One of these that the room lacks, if there is any. */
  async findMissing(room: string, hashes: ReadonlySet<string>): Promise<string | undefined> {
    const wanted = [...hashes];
    const found =
      wanted.length > MOST_LOOK_UPS
        ? await this.storage.list(room).catch(failed)
        : await pLimit(16).map(wanted, (hash) => this.storage.stat(room, hash).catch(failed));
    const present = new Set(found.map((blob) => blob?.hash));
    return wanted.find((hash) => !present.has(hash));
  }

  async size(room: string): Promise<number> {
    return (await this.storage.list(room).catch(failed)).reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** The size as last counted, for callers that cannot wait. The first call starts a count, and gives 0. */
  lastSize(room: string): number {
    const usage = this.#usage.get(room);
    if (!usage) this.#count(room).catch(() => {});
    return usage?.bytes ?? 0;
  }

  /** Removes a blob if it was last written between the two times. */
  async remove(room: string, hash: string, writtenBefore: number, writtenAfter = -Infinity): Promise<void> {
    const blob = await this.storage.stat(room, hash);
    if (!blob || blob.writtenAt >= writtenBefore || blob.writtenAt <= writtenAfter) return;
    await this.storage.remove(room, hash);
    this.#counts.delete(room);
    this.#usage.delete(room);
  }

  async #readChecked(room: string, hash: string): Promise<Buffer> {
    const stored = v.is(hashSchema, hash) ? await this.storage.get(room, hash).catch(failed) : undefined;
    if (!stored) {
      throw new BallroomError(
        'not-found',
        'A chunk of the data is missing from the server. Open its file again.',
      );
    }
    if (!isIntact(hash, stored)) {
      throw new BallroomError('corrupt', `Chunk ${hash} is corrupt on the server. Open its file again.`);
    }
    return stored;
  }

  #count(room: string): Promise<{ bytes: number }> {
    return this.#counts.load(room, async () => {
      const usage = { bytes: await this.size(room) };
      this.#usage.set(room, usage);
      return usage;
    });
  }

  async #reserve(room: string, bytes: number): Promise<void> {
    const [usage, logBytes] = await Promise.all([this.#count(room), this.#logBytes(room)]);
    if (usage.bytes + logBytes + bytes > this.#roomBytes) {
      const limit = prettyBytes(this.#roomBytes);
      throw new BallroomError('too-large', `A room can store up to ${limit}. Use a new room for more.`);
    }
    usage.bytes += bytes;
  }
}
