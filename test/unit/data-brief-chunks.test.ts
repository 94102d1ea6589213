import { expect, test } from 'vitest';
import { decodeColumns } from '#shared/chunks/codec';
import { encodeBriefly } from '#shared/chunks/writing/encode-columns';
import { isUniform } from '#shared/data/columns';

test.each([256, 257])('8-bit colour times %i takes a byte a ball, and comes back', (times) => {
  const values = Uint16Array.from({ length: 4003 }, (_, at) => ((at * 77) % 256) * times);
  const bytes = encodeBriefly([{ kind: 'number', values }]);
  expect(bytes.length).toBeLessThan(4200);
  expect(decodeColumns(bytes)[0].values).toEqual(values);
  expect([...decodeColumns(bytes, Uint32Array.of(3, 4002))[0].values]).toEqual([values[3], values[4002]]);
  values[4002]++;
  expect(decodeColumns(encodeBriefly([{ kind: 'number', values }]))[0].values).toEqual(values);
});

test.each([Uint8Array, Int16Array, Float64Array])('one other value is found anywhere in %o', (Values) => {
  for (const length of [2, 3, 4, 5, 65, 66, 67, 68]) {
    for (const offset of [0, 1]) {
      const values = new Values(length + offset).fill(7).subarray(offset);
      expect(isUniform(values)).toBe(true);
      for (let at = 0; at < length; at++) expect(isUniform(values.fill(7).fill(8, at, at + 1))).toBe(false);
    }
  }
});
