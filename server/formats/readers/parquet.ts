import type { AsyncBuffer, FileMetaData } from 'hyparquet';
import type { Column } from '#shared/data/frame';
import { columnsFromCells, LONGEST_LIST } from '../columns/from-cells.ts';
import { quote } from '../format-error.ts';
import type { Input } from '../input/input.ts';
import { refusingDamage } from '../input/library-errors.ts';
import { rangesOf } from '../input/ranges.ts';
import { checkSize } from '../limits.ts';
import type { ParsedFrame, ReadOptions } from '../reader.ts';
import { typedTableFrame } from '../table/table-frame.ts';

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

async function readColumns(input: Input, file: AsyncBuffer): Promise<[string, Column?][]> {
  const [{ parquetMetadataAsync, parquetScan, parquetSchema }, { compressors }] = await Promise.all([
    import('hyparquet'),
    import('hyparquet-compressors'),
  ]);
  const metadata = await parquetMetadataAsync(file);
  const names = parquetSchema(metadata).children.map(({ element }) => element.name);
  const rows = metadata.row_groups.reduce((sum, group) => sum + Number(group.num_rows), 0);
  checkSize(input.asWhole, rows, names.length);
  const columns: [string, Column?][] = [];
  for (const column of names) {
    if (holdsLongLists(metadata, column)) {
      columns.push([column]);
      continue;
    }
    // A scan keeps the last run of each of its columns, so each has its own.
    const scan = await parquetScan({ file, metadata, compressors, columns: [column], utf8: false });
    const runs: ArrayLike<unknown>[] = [];
    for (const range of scan.ranges) runs.push(await scan.readColumn({ column, ...range }));
    if (runs.reduce((sum, run) => sum + run.length, 0) !== rows)
      throw new Error(`the column ${quote(column)} has another length than the table`);
    columns.push(...columnsFromCells(column, runs));
  }
  return columns;
}

/** Parquet, a column at a time. */
export async function* readParquet(input: Input, options: ReadOptions): AsyncGenerator<ParsedFrame> {
  const { size, read } = await rangesOf(input);
  const slice = async (start: number, end = size): Promise<ArrayBuffer> =>
    new Uint8Array(await read(start, end - start)).buffer;
  const columns = await refusingDamage(input, 'Parquet', () =>
    readColumns(input, { byteLength: size, slice }),
  );
  yield typedTableFrame(input, columns, options);
}
