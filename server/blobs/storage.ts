export interface StoredBlob {
  hash: string;
  bytes: number;
  /** When it was last written or renewed, in milliseconds. */
  writtenAt: number;
}

/** How often a call that failed in passing is repeated. The waits add up to between 4 and 8 s. */
export const STORAGE_RETRIES = 5;

/** Where blobs rest. Rooms and hashes have been checked to be plain names. */
export interface BlobStorage {
  /** Whole or not at all, and durable once it resolves. */
  put(room: string, hash: string, stored: Uint8Array): Promise<void>;
  /** Makes a blob count as written now. False when it is not there, or when putting it again is the only way. */
  renew(room: string, hash: string): Promise<boolean>;
  get(room: string, hash: string): Promise<Buffer | undefined>;
  stat(room: string, hash: string): Promise<StoredBlob | undefined>;
  list(room: string): Promise<StoredBlob[]>;
  remove(room: string, hash: string): Promise<void>;
  removeRoom(room: string): Promise<void>;
}
