import type { DataType } from '@uwdata/flechette';
import { sum } from 'd3-array';
import type { Column } from '#shared/data/frame';
import { columnsFromCells, LONGEST_LIST } from '../../columns/from-cells.ts';
import { quote } from '../../format-error.ts';
import type { Input } from '../../input/input.ts';
import { refusingDamage } from '../../input/library-errors.ts';
import { checkSize, MAX_HELD_BYTES } from '../../limits.ts';
import type { ParsedFrame, ReadOptions } from '../../reader.ts';
import { readRowGroups } from '../../table/row-groups.ts';
import { arrowMessages, type Message } from './messages.ts';

const MOST_UNPACKED_BYTES = 4 * MAX_HELD_BYTES;

const [TIME, STRUCT] = [9, 13];

/** flechette gives a time of day as a bare count of its unit, from seconds to nanoseconds. */
function clocksIn(name: string, type: DataType): [string, number][] {
  if (type.typeId === TIME && 'unit' in type) return [[name, 3 * type.unit]];
  if ('dictionary' in type) return clocksIn(name, type.dictionary);
  return ('children' in type ? type.children : []).flatMap((child) =>
    clocksIn(type.typeId === STRUCT ? `${name}.${child.name}` : name, child.type),
  );
}

async function readColumns(input: Input, messages: Message[]): Promise<[string, Column?][]> {
  const [{ CompressionType, setCompressionCodec, tableFromIPC }, { decompressZstd }, { unpackLz4Frame }] =
    await Promise.all([
      import('@uwdata/flechette'),
      import('hyparquet-compressors'),
      import('./lz4-frames.ts'),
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
  setCompressionCodec(CompressionType.LZ4_FRAME, codec(unpackLz4Frame));
  setCompressionCodec(
    CompressionType.ZSTD,
    codec((packed) => decompressZstd(packed)),
  );
  const stream = messages.map(({ bytes }) => bytes);
  const { schema, children, numRows } = tableFromIPC(stream, { useBigInt: true, useDate: true });
  if (numRows !== sum(messages, ({ rows }) => rows))
    throw new Error('its batches have other lengths than they state');
  checkSize(input.asWhole, numRows, children.length);
  return children.flatMap((column, at): [string, Column?][] => {
    const { name, type } = schema.fields[at];
    if ('stride' in type && type.stride > LONGEST_LIST) return [[name]];
    if (column.length !== numRows)
      throw new Error(`the column ${quote(name)} has another length than the table`);
    const cells = column.toArray();
    if (cells.length < numRows) throw new Error(`the column ${quote(name)} is short of values`);
    return columnsFromCells(
      name,
      [cells.length > numRows ? cells.slice(0, numRows) : cells],
      new Map(clocksIn(name, type)),
    );
  });
}

/** Arrow's files and streams. Feather is the file under another name. */
export async function* readArrow(input: Input, options: ReadOptions): AsyncGenerator<ParsedFrame> {
  const messages = arrowMessages(input, options);
  const { value: schema } = await messages.next();
  if (!schema) throw input.asWhole.fail('the Arrow stream is empty');
  let shared: Message[] = [schema];
  let held = 0;

  async function* groups(): AsyncGenerator<Message> {
    for await (const message of messages) {
      held += message.bytes.length;
      if (held > MAX_HELD_BYTES)
        throw input.asWhole.fail(
          `Arrow is read up to ${MAX_HELD_BYTES / 1e9} GB at a time; leave out its longest columns`,
        );
      yield message;
    }
  }

  function read(some: Message[]): Promise<[string, Column?][]> {
    const all = shared.concat(some);
    shared = all.filter(({ isRecords }) => !isRecords);
    held = sum(shared, ({ bytes }) => bytes.length);
    return refusingDamage(input, 'Arrow', () => readColumns(input, all));
  }

  yield* readRowGroups(input, { columnCount: schema.columnCount, groups: groups(), read }, options);
}
