import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const root = join(import.meta.dirname, '../..');
const manual = readFileSync(join(root, 'docs/protocol.md'), 'utf8');

test('every rule of the protocol is cited by a test, and every citation is a rule', () => {
  const rules = [...manual.matchAll(/^- \*\*([A-Z]\d+)\.\*\*/gm)].map(([, rule]) => rule);
  const cited = ['test/unit', 'test/protocol']
    .flatMap((folder) => readdirSync(join(root, folder)).map((name) => join(root, folder, name)))
    .filter((path) => path.endsWith('.test.ts'))
    .flatMap((path) => [...readFileSync(path, 'utf8').matchAll(/['"`]((?:[A-Z]\d, )*[A-Z]\d): /g)])
    .flatMap(([, list]) => list.split(', '));

  expect([...new Set(cited)].sort()).toEqual(rules.sort());
});
