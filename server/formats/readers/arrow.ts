import type { Column } from '#shared/data/frame';
import { columnsFromCells, LONGEST_LIST } from '../columns/from-cells.ts';
import { quote } from '../format-error.ts';
import type { Input } from '../input/input.ts';
import { refusingDamage } from '../input/library-errors.ts';
import { wholeFile } from '../input/ranges.ts';
import { checkSize, MAX_HELD_BYTES } from '../limits.ts';
import type { ParsedFrame, ReadOptions } from '../reader.ts';
import { typedTableFrame } from '../table/table-frame.ts';
import { checkedBlocks, checkStream } from './arrow-headers.ts';

const END_OF_STREAM = Buffer.from([255, 255, 255, 255, 0, 0, 0, 0]);
const MOST_UNPACKED_BYTES = 4 * MAX_HELD_BYTES;

function isStream(bytes: Uint8Array): boolean {
  return bytes[0] === END_OF_STREAM[0];
}

async function readColumns(input: Input, bytes: Uint8Array): Promise<[string, Column?][]> {
  const [{ CompressionType, setCompressionCodec, tableFromIPC }, { decompressZstd }, quirks] =
    await Promise.all([
      import('@uwdata/flechette'),
      import('hyparquet-compressors'),
      import('./arrow-quirks.ts'),
    ]);
  let unpacked = 0;
  const codec = (
    unpack: (packed: Uint8Array, length: number) => Uint8Array,
  ): Parameters<typeof setCompressionCodec>[1] => ({
    encode: (plain) => plain,
    decode(packed, length) {
      unpacked += length;
      if (unpacked > MOST_UNPACKED_BYTES)
        throw input.asWhole.fail(
          `Arrow is unpacked up to ${MOST_UNPACKED_BYTES / 1e9} GB; save it as Parquet`,
        );
      const plain = unpack(packed, length);
      return plain.byteOffset % 8 === 0 ? plain : new Uint8Array(plain);
    },
  });
  // The codecs are global, and so are set just before the one call that uses them.
  setCompressionCodec(CompressionType.LZ4_FRAME, codec(quirks.unpackLz4Frame));
  setCompressionCodec(
    CompressionType.ZSTD,
    codec((packed) => decompressZstd(packed)),
  );
  const file = quirks.bufferOf(bytes);
  if (isStream(bytes)) checkStream(file);
  const ordered = isStream(bytes) ? bytes : quirks.withDictionariesFirst(bytes, checkedBlocks(file));
  const { schema, children, numRows } = tableFromIPC(ordered, { useBigInt: true, useDate: true });
  checkSize(input.asWhole, numRows, children.length);
  return children.flatMap((column, at): [string, Column?][] => {
    const { name, type } = schema.fields[at];
    if ('stride' in type && type.stride > LONGEST_LIST) return [[name]];
    if (column.length !== numRows)
      throw new Error(`the column ${quote(name)} has another length than the table`);
    const cells = column.toArray();
    if (cells.length < numRows) throw new Error(`the column ${quote(name)} is short of values`);
    return columnsFromCells(name, [cells.length > numRows ? cells.slice(0, numRows) : cells]);
  });
}

/** Arrow's files and streams. Feather is the file under another name. */
export async function* readArrow(input: Input, options: ReadOptions): AsyncGenerator<ParsedFrame> {
  const bytes = await wholeFile(input, 'Arrow');
  const closed = isStream(bytes)
    ? END_OF_STREAM.equals(bytes.subarray(-8))
    : Buffer.from('ARROW1').equals(bytes.subarray(-6));
  if (!closed && !isStream(bytes)) throw input.asWhole.fail('the Arrow file is cut off');
  if (!closed) input.notices.add('The stream has no end mark, so it may be cut short.');
  yield typedTableFrame(
    input,
    await refusingDamage(input, 'Arrow', () => readColumns(input, bytes)),
    options,
  );
}
