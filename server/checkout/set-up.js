// Makes a checkout ready to run. It is JavaScript because it runs before there is a compiler.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const ROOT = join(import.meta.dirname, '../..');
const SOURCES = ['server', 'client', 'shared', 'package-lock.json', 'tsconfig.json', 'vite.config.ts'];

/**
 * When a file, or anything in a folder, last changed; 0 if it is absent.
 * @param {string} path
 * @returns {number}
 */
function changedAt(path) {
  const stats = statSync(join(ROOT, path), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
  return Math.max(stats.mtimeMs, ...readdirSync(join(ROOT, path)).map((name) => changedAt(join(path, name))));
}

/**
 * Runs npm with its output on stderr, since stdout belongs to Ballroom.
 * @param {string} purpose
 * @param {string} command
 */
function npm(purpose, command) {
  console.error(`${purpose}…`);
  const { status } = spawnSync(`npm ${command}`, { cwd: ROOT, shell: true, stdio: ['ignore', 2, 2] });
  if (status === 0) return;
  console.error(`ballroom: "npm ${command}" failed in ${ROOT}.`);
  process.exit(1);
}

// npm writes its own copy of the lock file last, and the build its page, so an interrupted step runs again.
if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  npm('Installing', 'ci --include=dev --ignore-scripts --no-audit --no-fund');
}
if (changedAt('dist/page/index.html') < Math.max(...SOURCES.map(changedAt))) {
  npm('Building', 'run --silent build');
}
