import type { NumberArray } from '../../data/frame.ts';
import { CHUNK_BALLS } from '../../data/levels.ts';

// The engine compiles a constant array's address and length into a loop. Together with taking four at a time, that
// makes these twice as quick as `pickValues`.
const rows = new Int32Array(CHUNK_BALLS);
const picked64 = new Float64Array(3 * CHUNK_BALLS);
const picked32 = new Int32Array(picked64.buffer);

// A loop that has seen several array types runs several times slower, so each width has its own.
function pick64(values: Float64Array, count: number, first: number): void {
  for (let at = 0, to = first; at < count; at += 4, to += 4) {
    picked64[to] = values[rows[at]];
    picked64[to + 1] = values[rows[at + 1]];
    picked64[to + 2] = values[rows[at + 2]];
    picked64[to + 3] = values[rows[at + 3]];
  }
}

function pick32(values: Int32Array, count: number, first: number): void {
  for (let at = 0, to = first; at < count; at += 4, to += 4) {
    picked32[to] = values[rows[at]];
    picked32[to + 1] = values[rows[at + 1]];
    picked32[to + 2] = values[rows[at + 2]];
    picked32[to + 3] = values[rows[at + 3]];
  }
}

function pick16(values: Uint16Array, count: number, first: number): void {
  for (let at = 0, to = first; at < count; at += 4, to += 2) {
    picked32[to] = values[rows[at]] | (values[rows[at + 1]] << 16);
    picked32[to + 1] = values[rows[at + 2]] | (values[rows[at + 3]] << 16);
  }
}

function pick8(values: Uint8Array, count: number, first: number): void {
  for (let at = 0, to = first; at < count; at += 4, to++) {
    const low = values[rows[at]] | (values[rows[at + 1]] << 8);
    picked32[to] = low | (values[rows[at + 2]] << 16) | (values[rows[at + 3]] << 24);
  }
}

/** The values of one chunk's rows. They serve until the next call with the same `slot`, of which there are three. */
export function gather<Values extends NumberArray>(values: Values, chunk: Uint32Array, slot = 0): Values {
  const { buffer, byteOffset, length, BYTES_PER_ELEMENT: width } = values;
  const count = chunk.length;
  const start = 8 * slot * CHUNK_BALLS;
  rows.set(chunk);
  rows.fill(0, count, count + 3);
  if (values instanceof Float64Array) pick64(values, count, start >> 3);
  else if (width === 4) pick32(new Int32Array(buffer, byteOffset, length), count, start >> 2);
  else if (width === 2) pick16(new Uint16Array(buffer, byteOffset, length), count, start >> 2);
  else pick8(new Uint8Array(buffer, byteOffset, length), count, start >> 2);
  return new (values.constructor as typeof Uint8Array)(picked64.buffer, start, count) as Values;
}
