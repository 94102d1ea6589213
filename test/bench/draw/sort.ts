import { join } from 'node:path';
import { compare, type Row, type Suite, worst } from '../suite.ts';
import { openBenchPage } from './harness.ts';
import type * as SortPage from './sort-page.ts';

export const sortRows: Suite = async function* (wanted) {
  if (!wanted('sort')) return;
  const page = await openBenchPage<typeof SortPage>(join(import.meta.dirname, 'sort-page.ts'));
  try {
    const rows: Row[] = [];
    for (const count of [1e5, 1e6]) {
      const { ours, peer } = await page.call('timeSort', count);
      console.error(`sort, ${count}: ${ours.toFixed(2)} ms against ${peer.toFixed(2)} ms`);
      rows.push(compare('sort', ours, peer, 'three.js radixSort', 'ms'));
    }
    yield worst(rows);
  } finally {
    await page.close();
  }
};
