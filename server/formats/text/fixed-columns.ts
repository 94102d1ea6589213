import type { Builder } from '../columns/builder.ts';
import { SPACE } from './characters.ts';
import type { Lines } from './lines.ts';

/** A field at fixed columns of a line, counted from 0. */
export interface FixedField {
  name: string;
  from: number;
  to: number;
  builder: Builder;
}

/** Adds the current line's fields. Those past its end are empty. */
export function addFixed({ bytes, start, end }: Lines, layout: readonly FixedField[]): void {
  for (let field = 0; field < layout.length; field++) {
    const { from, to, builder } = layout[field];
    let last = Math.min(start + to, end);
    let first = Math.min(start + from, last);
    while (first < last && bytes[first] <= SPACE) first++;
    while (last > first && bytes[last - 1] <= SPACE) last--;
    builder.add(bytes, first, last);
  }
}
