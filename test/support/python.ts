import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

const ROOT = join(import.meta.dirname, '../..');
const PACKAGES = [
  ...['python=3.12', 'pip', 'hatchling', 'pytest', 'ruff', 'mypy', 'jupyterlab'],
  ...['numpy', 'pandas', 'polars', 'ase', 'mdanalysis', 'anndata'],
];

/** The conda-forge environment with the tools, and with the libraries whose objects `show` takes. */
export const TOOLS = join(
  process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'),
  `ballroom/python-${createHash('sha256').update(PACKAGES.join()).digest('hex').slice(0, 8)}`,
);

const run = promisify(execFile);

export async function setUpTools(): Promise<void> {
  const whole = join(TOOLS, '.whole');
  if (existsSync(whole)) return;
  console.error(`Setting up Python in ${TOOLS}…`);
  rmSync(TOOLS, { recursive: true, force: true });
  await run('micromamba', ['create', '-q', '-y', '-p', TOOLS, '-c', 'conda-forge', ...PACKAGES]).catch(
    (error) => {
      if (error.code !== 'ENOENT') throw error;
      throw new Error('The Python tests get their tools with micromamba, which is not on the PATH.');
    },
  );
  writeFileSync(whole, '');
}

/** Builds the wheel, and installs it in a new environment outside the checkout. */
export async function installWheel(): Promise<{ python: string; folder: string; remove(): void }> {
  await setUpTools();
  const cwd = mkdtempSync(join(tmpdir(), 'ballroom-wheel-'));
  const [tools, python] = [join(TOOLS, 'bin/python'), join(cwd, 'environment/bin/python')];
  const offline = ['-q', '--no-index', '--disable-pip-version-check'];
  const source = join(ROOT, 'client/python');
  await run(tools, ['-m', 'pip', 'wheel', ...offline, '--no-deps', '--no-build-isolation', source], { cwd });
  await run(tools, ['-m', 'venv', '--system-site-packages', '--without-pip', 'environment'], { cwd });
  const wheel = readdirSync(cwd).find((name) => name.endsWith('.whl'));
  await run(python, ['-m', 'pip', 'install', ...offline, wheel], { cwd });
  return { python, folder: cwd, remove: () => rmSync(cwd, { recursive: true, force: true }) };
}

/** Vitest's global set-up for the project. */
export async function setup(): Promise<() => void> {
  const { python, folder, remove } = await installWheel();
  process.env.BALLROOM_TEST_PYTHON = python;
  // The package sets its server up in the cache folder, once for all the tests.
  process.env.BALLROOM_TEST_CACHE = join(folder, 'cache');
  return remove;
}
