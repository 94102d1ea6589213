import * as v from 'valibot';
import { whole } from '../data/number-schemas.ts';

/**
 * The envelope of every blob and packed frame, little-endian:
 * `BALL`, version (u32), checksum of all that follows (u32), header length (u32), a JSON header, then the
 * sections, each starting on a multiple of eight bytes so that it can be viewed in place.
 */
export const CHUNK_VERSION = 2;

export const MAGIC = 0x4c4c4142;
export const PREFIX_BYTES = 16;
const CHECKED_FROM_WORD = 3;

const envelopeSchema = v.object({
  sections: v.array(whole),
  content: v.unknown(),
});

export class ChunkError extends Error {
  readonly code: 'corrupt-data' | 'newer-version';

  constructor(message: string, code: ChunkError['code'] = 'corrupt-data') {
    super(message);
    this.code = code;
  }
}

export function corrupt(cause: string): ChunkError {
  return new ChunkError(`The ball data is corrupt: ${cause}.`);
}

export function padded(length: number): number {
  return Math.ceil(length / 8) * 8;
}

/** Browsers do not check gzip's own checksum, so the data carries one from end to end. */
export function checksum(words: Int32Array): number {
  let sum = 0;
  for (let at = CHECKED_FROM_WORD, { length } = words; at < length; at++) {
    sum = Math.imul(((sum << 13) | (sum >>> 19)) ^ words[at], 0x9e3779b1);
  }
  return sum;
}

export function isContainer(bytes: Uint8Array): boolean {
  return (
    bytes.length >= PREFIX_BYTES && new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true) === MAGIC
  );
}

function parseHeader<Output>(schema: v.GenericSchema<unknown, Output>, read: () => unknown): Output {
  try {
    return v.parse(schema, read());
  } catch (error) {
    throw corrupt(`its header is not as expected (${(error as Error).message.slice(0, 120)})`);
  }
}

/** Checks and opens what `seal` made. The sections are views, not copies. */
export function unseal<Content>(
  sealed: Uint8Array,
  schema: v.GenericSchema<unknown, Content>,
): { content: Content; sections: Uint8Array[] } {
  if (!isContainer(sealed)) throw corrupt('it does not start with "BALL"');
  const bytes = sealed.byteOffset % 8 === 0 ? sealed : new Uint8Array(sealed);
  const words = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length >>> 2);
  const [, version, sum, headerLength] = words;
  if (version > CHUNK_VERSION) {
    const message = `The ball data has format ${version}, and this Ballroom reads up to ${CHUNK_VERSION}. Upgrade Ballroom.`;
    throw new ChunkError(message, 'newer-version');
  }
  if (version === 0 || sum !== checksum(new Int32Array(words.buffer, words.byteOffset, words.length)) >>> 0)
    throw corrupt('its checksum is wrong');

  const header = new TextDecoder().decode(bytes.subarray(PREFIX_BYTES, PREFIX_BYTES + headerLength));
  const envelope = parseHeader(envelopeSchema, () => JSON.parse(header));
  let offset = PREFIX_BYTES + padded(headerLength);
  const sections = envelope.sections.map((length) => {
    const section = bytes.subarray(offset, offset + length);
    offset += padded(length);
    return section;
  });
  if (offset !== bytes.length) throw corrupt(`it has ${bytes.length} bytes, expected ${offset}`);
  return { content: parseHeader(schema, () => envelope.content), sections };
}
