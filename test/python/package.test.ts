import { join } from 'node:path';
import { expect, it } from 'vitest';
import { builtPath } from '../../server/dist.ts';
import { ROOT } from '../support/manual.ts';
import { TOOLS } from '../support/python.ts';
import { temporaryDirectory } from '../support/server.ts';
import { launch, PYTHON, pythonVariables } from '../support/ways.ts';

async function expectToPass(program: string, words: string[], options: Parameters<typeof launch>[2]) {
  const { code, stdout, stderr } = await launch(program, words, options).ended;
  expect(code, stdout + stderr).toBe(0);
}

it('passes pytest, installed from its wheel', { timeout: 400_000 }, async () => {
  const cwd = temporaryDirectory();
  const env = { ...pythonVariables(cwd), BUILT_COMMAND: builtPath('server/cli/main.js') };
  const words = ['-B', '-m', 'pytest', '-q', '-p', 'no:cacheprovider', import.meta.dirname];
  await expectToPass(PYTHON, words, { cwd, env });
});

it('passes Ruff in all the Python', async () => {
  for (const words of [['check'], ['format', '--check']])
    await expectToPass(join(TOOLS, 'bin/ruff'), [...words, '--no-cache'], { cwd: ROOT });
});

it('passes mypy in the package', async () => {
  const cwd = join(ROOT, 'client/python');
  await expectToPass(join(TOOLS, 'bin/mypy'), ['--cache-dir', join(TOOLS, '.mypy')], { cwd });
});
