import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import type { NamedBlob } from './own-blobs.ts';

/** Gives bytes the name that the server will. A plain-http page has no `crypto.subtle` to compute it. */
export function nameBlob(bytes: Uint8Array): NamedBlob {
  return { hash: bytesToHex(sha256(bytes)).slice(0, 32), bytes };
}
