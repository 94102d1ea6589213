import { createReadStream } from 'node:fs';
import Papa from 'papaparse';
import type { Read } from '../run.ts';

/** Streamed, in fast mode, with `Number` in place of its slower dynamic typing. */
export const read: Read = (path) =>
  new Promise((resolve, reject) => {
    let columns: number[][] | undefined;
    Papa.parse(createReadStream(path, 'utf8'), {
      delimiter: ',',
      newline: '\n',
      fastMode: true,
      chunk({ data }) {
        columns ??= data.shift().map(() => []);
        for (const row of data) {
          if (row.length === 1) continue;
          for (let field = 0; field < row.length; field++) columns[field].push(Number(row[field]));
        }
      },
      complete: () => resolve([columns.slice(0, 3)]),
      error: reject,
    });
  });
