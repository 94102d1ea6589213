import type { AsyncBuffer, FileMetaData, SchemaTree } from 'hyparquet';
import type { Column } from '#shared/data/frame';
import { columnsFromCells, LONGEST_LIST } from '../columns/from-cells.ts';
import { quote } from '../format-error.ts';
import type { Input } from '../input/input.ts';
import { refusingDamage } from '../input/library-errors.ts';
import { rangesOf } from '../input/ranges.ts';
import type { ParsedFrame, ReadOptions } from '../reader.ts';
import { type GroupedTable, readRowGroups } from '../table/row-groups.ts';

/** Whether a column's lists are long, by its count of values, so that they need not be read to be left out. */
function holdsLongLists({ row_groups }: FileMetaData, name: string): boolean {
  return row_groups.some(({ columns, num_rows }) =>
    columns.some(
      ({ meta_data }) =>
        meta_data?.path_in_schema[0] === name &&
        Number(meta_data.num_values) > LONGEST_LIST * Number(num_rows),
    ),
  );
}

const TIME_DECIMALS: Record<string, number | undefined> = { TIME_MILLIS: 3, TIME_MICROS: 6, TIME_NANOS: 9 };

/** hyparquet gives a time of day as a bare count. The levels inside a list have the list's name. */
function clocksIn({ element, children }: SchemaTree, name = element.name): [string, number][] {
  const { logical_type: type, converted_type: oldType = '', repetition_type: repetition } = element;
  const decimals = TIME_DECIMALS[type?.type === 'TIME' ? `TIME_${type.unit}` : oldType];
  if (decimals) return [[name, decimals]];
  const isList = oldType === 'LIST' || repetition === 'REPEATED';
  return children.flatMap((child) => clocksIn(child, isList ? name : `${name}.${child.element.name}`));
}

interface RowGroup {
  rowStart: number;
  rows: number;
}

async function openTable(input: Input, file: AsyncBuffer): Promise<GroupedTable<RowGroup>> {
  const [{ parquetMetadataAsync, parquetScan, parquetSchema }, { compressors }] = await Promise.all([
    import('hyparquet'),
    import('hyparquet-compressors'),
  ]);
  const metadata = await parquetMetadataAsync(file);
  const { children } = parquetSchema(metadata);
  const names = children.map(({ element }) => element.name);
  const clocks = new Map(children.flatMap((child) => clocksIn(child)));
  let end = 0;
  const groups = metadata.row_groups.map(({ num_rows }) => {
    end += Number(num_rows);
    return { rowStart: end - Number(num_rows), rows: Number(num_rows) };
  });

  async function readColumn(column: string, some: RowGroup[]): Promise<[string, Column?][]> {
    if (holdsLongLists(metadata, column)) return [[column]];
    // A scan keeps the last run of each of its columns, so each has its own.
    const scan = await parquetScan({ file, metadata, compressors, columns: [column], utf8: false });
    const runs: ArrayLike<unknown>[] = [];
    for (const { rowStart, rows } of some.filter((group) => group.rows > 0)) {
      runs.push(await scan.readColumn({ column, rowStart, rowEnd: rowStart + rows }));
      if (runs.at(-1)?.length !== rows)
        throw new Error(`the column ${quote(column)} has another length than the table`);
    }
    return columnsFromCells(column, runs, clocks);
  }

  async function read(some: RowGroup[]): Promise<[string, Column?][]> {
    const columns: [string, Column?][] = [];
    for (const name of names)
      columns.push(...(await refusingDamage(input, 'Parquet', () => readColumn(name, some))));
    return columns;
  }

  return { columnCount: names.length, groups, read };
}

/** Parquet, a column of some row groups at a time. */
export async function* readParquet(input: Input, options: ReadOptions): AsyncGenerator<ParsedFrame> {
  const { size, read } = await rangesOf(input, options);
  const slice = async (start: number, end = size): Promise<ArrayBuffer> =>
    new Uint8Array(await read(start, end - start)).buffer;
  const table = await refusingDamage(input, 'Parquet', () => openTable(input, { byteLength: size, slice }));
  yield* readRowGroups(input, table, options);
}
