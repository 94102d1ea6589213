import { inOrder } from '#shared/async/time-slices';
import { CutOff, FormatError } from '../../format-error.ts';
import type { Input } from '../../input/input.ts';
import type { Ranges } from '../../input/ranges.ts';
import { MAX_BALLS } from '../../limits.ts';
import type { ReadOptions } from '../../reader.ts';
import { findRecord, type LasHeader, WAVEFORM_FORMATS } from './header.ts';
import { decodeLaz, type LazChunks } from './laz-chunks.ts';
import { createTableDecoder } from './laz-table.ts';

/** In place of the number of points in a chunk, where the table has each chunk's own. */
const VARIABLE = 0xffffffff;
/** Chunks are decoded together until they have this many points. */
const POINTS_AT_ONCE = 200_000;
/** A chunk's two numbers never take more of the table. */
const MOST_ENTRY_BYTES = 16;
/** Few enough to stay in the cache while each field passes over them. */
const TAKEN_BYTES = 2 ** 17;

interface Group extends Pick<LazChunks, 'chunks'> {
  offset: number;
  length: number;
  count: number;
}

async function readGroups(
  name: string,
  ranges: Ranges,
  header: LasHeader,
  chunkPoints: number,
): Promise<Group[]> {
  const read = async (offset: number, length: number): Promise<Buffer> =>
    Buffer.from(await ranges.read(offset, length));
  const end = `offset ${ranges.size}`;
  if (ranges.size < header.bytes.length + 16) throw new CutOff(name, end, 'the file ends before its points');
  const stated = (await read(header.bytes.length, 8)).readBigInt64LE();
  // A writer that cannot seek puts the place of the table at the end.
  const tableAt = Number(stated === -1n ? (await read(ranges.size - 8, 8)).readBigInt64LE() : stated);
  if (tableAt + 8 > ranges.size) throw new CutOff(name, end, 'the file ends before its table of chunks');
  const damaged = new FormatError(name, `offset ${header.bytes.length}`, 'the table of chunks is damaged');
  let offset = header.bytes.length + 8;
  if (tableAt < offset) throw damaged;
  const chunkCount = (await read(tableAt + 4, 4)).readUInt32LE();
  // A chunk starts with a whole point.
  if (chunkCount > 1 + (tableAt - offset) / header.stride) throw damaged;
  const next = createTableDecoder(await read(tableAt + 8, MOST_ENTRY_BYTES * (chunkCount + 1)));
  const groups: Group[] = [];
  let left = header.count;
  for (let chunk = 0; chunk < chunkCount && left > 0; chunk++) {
    const count = Math.min(left, chunkPoints === VARIABLE ? next(0) : chunkPoints);
    const length = next(1);
    if (count > MAX_BALLS || offset + length > tableAt) throw damaged;
    if (!((groups.at(-1)?.count ?? Infinity) < POINTS_AT_ONCE))
      groups.push({ offset, length: 0, count: 0, chunks: [] });
    const group = groups[groups.length - 1];
    group.chunks.push({ length, count });
    group.length += length;
    group.count += count;
    offset += length;
    left -= count;
  }
  if (left > 0) throw damaged;
  return groups;
}

/** Gives a way to take a LAZ file's points as LAS records, up to so many at a time. A few chunks are decoded ahead. */
export async function openLazPoints(
  input: Input,
  ranges: Ranges,
  header: LasHeader,
  options: ReadOptions,
): Promise<(most: number) => Promise<Buffer>> {
  const { stride, format } = header;
  const settings = findRecord(header.bytes, 'laszip encoded', 22204);
  if (WAVEFORM_FORMATS.includes(format) || !settings || settings.length < 16 || settings[0] < 2) {
    throw input.fail('LAZ with waveforms, or from before LASzip 2, is not supported; convert it to LAS');
  }
  const groups = await readGroups(input.name, ranges, header, settings.readUInt32LE(12));
  const decode = (groups.length > 1 && options.decodeLaz) || decodeLaz;
  const decoded = inOrder(groups.length, async (index) => {
    const { offset, length, chunks } = groups[index];
    const records = await decode({ bytes: await ranges.read(offset, length), chunks, format, stride });
    if (records) return Buffer.from(records.buffer, records.byteOffset, records.length);
    throw new FormatError(
      input.name,
      `offset ${offset}`,
      'the compressed points that start here are damaged',
    );
  });
  let records: Buffer = Buffer.alloc(0);
  return async (most) => {
    if (records.length === 0) records = (await decoded.next()).value ?? records;
    const taken = records.subarray(0, stride * Math.min(most, Math.ceil(TAKEN_BYTES / stride)));
    records = records.subarray(taken.length);
    return taken;
  };
}
