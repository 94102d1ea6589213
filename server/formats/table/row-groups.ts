import { countUp, pickRows } from '#shared/data/columns';
import type { Column } from '#shared/data/frame';
import { rowsInBatch } from '../batches.ts';
import type { Axes } from '../frames/assemble.ts';
import type { Input } from '../input/input.ts';
import { checkSize, checkStillSize } from '../limits.ts';
import type { ParsedFrame, ReadOptions } from '../reader.ts';
import { laterTypedFrame, typedTableFrame } from './table-frame.ts';

/** A table that is stored in groups of rows, each of which a library reads as a whole. */
export interface GroupedTable<Group> {
  columnCount: number;
  groups: AsyncIterable<Group> | Iterable<Group>;
  /** The columns of some groups that follow one another. It is given each group once, in order. */
  read(groups: Group[]): Promise<[string, Column?][]>;
}

/** Small groups together, up to `most` rows. */
async function* gather<Group extends { rows: number }>(
  input: Input,
  { groups, columnCount }: GroupedTable<Group>,
  most: number,
): AsyncGenerator<{ some: Group[]; rows: number; isLast: boolean }> {
  let some: Group[] = [];
  let [rows, total] = [0, 0];
  for await (const group of groups) {
    if (rows > 0 && group.rows > 0 && rows + group.rows > most) {
      yield { some, rows, isLast: false };
      [some, rows] = [[], 0];
    }
    some.push(group);
    rows += group.rows;
    total += group.rows;
    checkSize(input.asWhole, rows, columnCount);
    checkStillSize(input.asWhole, total);
  }
  yield { some, rows, isLast: true };
}

/** Reads the table in batches, where those are asked for. The first settles the coordinates. */
export async function* readRowGroups<Group extends { rows: number }>(
  input: Input,
  table: GroupedTable<Group>,
  options: ReadOptions,
): AsyncGenerator<ParsedFrame> {
  const most = rowsInBatch(table.columnCount, options);
  let axes: Axes | undefined;
  for await (const { some, rows, isLast } of gather(input, table, most)) {
    const all = await table.read(some);
    for (let first = 0; first === 0 || first < rows; first += most) {
      const picked = rows > most && countUp(Math.min(most, rows - first), first);
      const columns = all.map(([name, column]): [string, Column?] => [
        name,
        column && picked ? pickRows(column, picked) : column,
      ]);
      const parsed = axes ? laterTypedFrame(input, columns, axes) : typedTableFrame(input, columns, options);
      axes = parsed.description.axes;
      yield { ...parsed, unfinished: !isLast || first + most < rows };
    }
  }
}
