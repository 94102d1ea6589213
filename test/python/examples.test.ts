import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT, reader, snippetsOf } from '../support/docs-reader.ts';
import { serverForTest, temporaryDirectory } from '../support/server.ts';
import { launch, PYTHON, pointsOf, pythonVariables, storedLayer } from '../support/ways.ts';

it("runs the HTTP page's Python snippet", async () => {
  const { run, links, layerNames } = await reader(await serverForTest());
  await run(PYTHON, '-c', ...snippetsOf('http.md', 'python'));
  await expect.poll(layerNames).toEqual(['cloud']);
  expect(await pointsOf(await storedLayer(links.view, 'cloud'))).toHaveLength(10_000);
});

it("runs the Python page's snippets", async () => {
  const cwd = temporaryDirectory();
  const code = [...snippetsOf('python.md', 'python'), 'print(png[1:4].decode())'].join('\n');
  const ended = await launch(PYTHON, ['-c', code], { cwd, env: pythonVariables(cwd) }).ended;
  expect(ended, ended.stderr).toMatchObject({ code: 0, stdout: 'PNG\n' });
});

it('streams scans, and builds a map', async () => {
  const { run, links } = await reader(await serverForTest());
  await run(PYTHON, join(ROOT, 'examples/lidar.py'), links.edit, '5');
  const [scan, map] = await Promise.all(
    ['scan', 'map'].map(async (name) => (await storedLayer(links.view, name)).frame(0)),
  );
  expect(scan.columns).toMatchObject([{ name: 'intensity' }]);
  expect(map.count / scan.count).toBeCloseTo(5 / 17, 1);
});
