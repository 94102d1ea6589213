// Making a million ids into strings, and those into JSON, would take a quarter of a table's import. So a column in which
// each of many rows has its own label keeps them as bytes, and makes the strings only if its `labels` are read.
import type { Column, TextColumn } from './frame.ts';

/** Each row's label, in ASCII that JSON need not escape. */
export interface PackedLabels {
  /** With a word to spare after the last. */
  bytes: Uint8Array;
  /** Where each starts, and after them the end. */
  starts: Uint32Array;
}

/** By the very column, since a copy may have other values or labels. */
const packedColumns = new WeakMap<Column, PackedLabels>();

export function packedColumn(
  values: TextColumn['values'],
  packed: PackedLabels,
  unpack: () => string[],
): TextColumn {
  let labels: string[] | undefined;
  const column: TextColumn = {
    kind: 'text',
    values,
    get labels() {
      labels ??= unpack();
      return labels;
    },
  };
  packedColumns.set(column, packed);
  return column;
}

export function packedLabelsOf(column: Column): PackedLabels | undefined {
  return packedColumns.get(column);
}

/** This and `firstLabel` leave packed labels as they are. */
export function labelCount(column: TextColumn): number {
  return packedColumns.has(column) ? column.values.length : column.labels.length;
}

export function firstLabel(column: TextColumn): string | undefined {
  const packed = packedColumns.get(column);
  return packed ? new TextDecoder().decode(packed.bytes.subarray(0, packed.starts[1])) : column.labels[0];
}
