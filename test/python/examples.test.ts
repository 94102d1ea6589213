import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createReader } from '../support/docs-reader.ts';
import { pagesToRun, ROOT } from '../support/manual.ts';
import { PYTHON, pythonVariables, storedLayer } from '../support/ways.ts';

it.each(pagesToRun((kind) => kind === 'python'))('runs the Python blocks of %s', async (path, blocks) => {
  const { run, cwd, layerNames } = await createReader();
  for (const { code } of blocks) await run(PYTHON, ['-c', code], pythonVariables(cwd));
  if (path === 'docs/http.md') await expect.poll(layerNames).toEqual(['cloud']);
});

it('streams scans, and builds a map', async () => {
  const { run, links } = await createReader();
  await run(PYTHON, [join(ROOT, 'examples/lidar.py'), links.edit, '5']);
  const [scan, map] = await Promise.all(
    ['scan', 'map'].map(async (name) => (await storedLayer(links.view, name)).frame(0)),
  );
  expect(scan.columns).toMatchObject([{ name: 'intensity' }]);
  expect(map.count / scan.count).toBeCloseTo(5 / 17, 1);
});
