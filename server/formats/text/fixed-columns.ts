import { Fields } from './fields.ts';
import type { Lines } from './lines.ts';
import { addRow, type RowField } from './rows.ts';

/** A field at fixed columns of a line, counted from 0. */
export interface FixedField extends RowField {
  from: number;
  to: number;
}

/** Used only between two waits, so readings can share it. */
const fields = new Fields();

/** Gives a function that adds the current line's fields to their builders. */
export function fixedAdder(lines: Lines, layout: readonly FixedField[]): () => void {
  const columns = Int32Array.from(layout.flatMap(({ from, to }) => [from, to]));
  return () => {
    fields.splitFixed(lines.bytes, lines.start, lines.end, columns);
    addRow(fields, layout);
  };
}
