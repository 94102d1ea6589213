import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openDataset } from '#shared/chunks/open-dataset';
import { createDatasetWriter } from '#shared/chunks/writing/dataset-writer';
import { encodeJson } from '#shared/chunks/writing/encode-json';
import { textColumn } from '#shared/data/columns';
import { hashOf } from '../../server/blobs/packing.ts';

const encoded = (value) => Buffer.concat([...encodeJson(value)]).toString();

test('a header in pieces has the bytes of JSON.stringify, so the same data keeps its hash', () => {
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: 'binary' }), (value) => {
      const header = { absent: undefined, method() {}, value, list: [undefined, Number.NaN] };
      expect(encoded(header)).toBe(JSON.stringify(header));
    }),
    { seed: 1 },
  );
  const long = { labels: ['a', '"🙂'.repeat(500_000), '', 'b'.repeat(2 ** 20), 'c'] };
  expect(encoded(long) === JSON.stringify(long)).toBe(true);
});

test('long texts are kept whole in their chunks, and stay out of the manifest', async () => {
  const blobs = new Map();
  const writer = createDatasetWriter(async (bytes) => blobs.set(hashOf(bytes), bytes) && hashOf(bytes));
  const x = Float32Array.from({ length: 100 }, (_, row) => row);
  const texts = (length) => textColumn(100, (row) => String(row).padEnd(length, '.'));
  const wide = Array.from({ length: 60 }, (_, index) => [`wide ${index}`, texts(1000)]);
  await writer.add(
    { x, y: x, z: x, columns: new Map([['kind', texts(5)], ['prose', texts(20_000)], ...wide]) },
    { kind: 'table', axes: ['x', 'y', 'z'], roles: {}, notices: [] },
  );
  const manifest = await writer.manifest();
  const frame = await (await openDataset(manifest, async (hash) => blobs.get(hash))).frame(0);

  expect(frame.columns.slice(0, 2).map(({ classes }) => classes?.length)).toEqual([100, undefined]);
  expect(blobs.get(manifest).length).toBeLessThan(5e6);
  expect((await frame.column('prose', 0).load()).labels).toEqual(texts(20_000).labels);
});
