import { columnValue, textColumn } from '../data/columns.ts';
import type { ChunkedFrame, Dataset } from '../data/dataset.ts';
import { findColumn } from '../data/fields.ts';
import { findElement } from './elements.ts';

const ELEMENT = 'element';

/** A dataset with an element for each of its types, in place of any that the file gives. A type left out has none. */
export function withElements(dataset: Dataset, byType: Readonly<Record<string, string>>): Dataset {
  const { description } = dataset;
  const symbols = new Map(
    Object.entries(byType).map(([type, symbol]) => [type, findElement(symbol)?.symbol ?? '']),
  );
  const name = description.roles.element ?? ELEMENT;

  function addElements(frame: ChunkedFrame): ChunkedFrame {
    const types = findColumn(frame, description.roles.category);
    if (!types?.classes) return frame;
    const counts = new Map<string, number>();
    for (const { label, count } of types.classes) {
      const symbol = symbols.get(label) ?? '';
      counts.set(symbol, (counts.get(symbol) ?? 0) + count);
    }
    const classes = [...counts.keys()].sort().map((label) => ({ label, count: counts.get(label) ?? 0 }));
    return {
      ...frame,
      columns: [...frame.columns.filter((column) => column.name !== name), { name, kind: 'text', classes }],
      column(wanted, chunk) {
        if (wanted !== name) return frame.column(wanted, chunk);
        const { key, load } = frame.column(types.name, chunk);
        return {
          key: `elements:${[...symbols]}:${key}`,
          async load(signal) {
            const column = await load(signal);
            return textColumn(
              column.values.length,
              (ball) => symbols.get(String(columnValue(column, ball))) ?? '',
            );
          },
        };
      },
    };
  }

  return {
    ...dataset,
    description: { ...description, roles: { ...description.roles, element: name } },
    frame: async (index, signal) => addElements(await dataset.frame(index, signal)),
  };
}
