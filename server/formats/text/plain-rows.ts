import type { Builder } from '../columns/builder.ts';
import { LINE_FEED, SPACE, ZERO } from './characters.ts';
import { scanDecimal } from './decimal.ts';
import type { Lines } from './lines.ts';

/** Row after row of the last batch. Used only between two waits, so readings can share it. */
const batch = new Float64Array(2 ** 13);

/** Where the last batch ended. */
let batchEnd = 0;

/**
 * The short cut for most large files: takes up to `most` of the lines that have arrived, for as long as each is
 * exactly one ordinary number for each builder. Gives how many it took. Any other line is left to the caller.
 */
export function addPlainRows(
  lines: Lines,
  builders: readonly Pick<Builder, 'numbers'>[],
  most: number,
  delimiter: number,
  point: number,
): number {
  if (!builders.every(({ numbers }) => numbers)) return 0;
  const width = builders.length;
  const room = Math.min(most, Math.floor(batch.length / width));
  const rows = scanRows(lines.bytes, lines.end + 1, room, width, delimiter, point);
  if (rows === 0) return 0;
  for (let field = 0; field < width; field++) builders[field].numbers?.pushEvery(batch, field, width, rows);
  lines.pass(rows, batchEnd);
  return rows;
}

function scanRows(
  bytes: Buffer,
  start: number,
  most: number,
  width: number,
  delimiter: number,
  point: number,
): number {
  const end = bytes.length;
  let index = start;
  let rows = 0;
  for (let slot = 0; rows < most && index < end; rows++) {
    for (let left = width; left > 0; left--, slot++) {
      while (bytes[index] === SPACE) index++;
      // Text such as 007 is no number.
      if (bytes[index] === ZERO && bytes[index + 1] >= ZERO) return rows;
      index = scanDecimal(bytes, index, end, point, batch, slot);
      if (!(Math.abs(batch[slot]) <= Number.MAX_SAFE_INTEGER)) return rows;
      if (left === 1) while (bytes[index] === SPACE) index++;
      if (bytes[index++] !== (left === 1 ? LINE_FEED : delimiter)) return rows;
    }
    batchEnd = index - 1;
  }
  return rows;
}
