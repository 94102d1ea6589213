import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Argument, program } from 'commander';
import type { Row, Suite } from './suite.ts';

const SUITES = ['draw', 'read', 'scan', 'server', 'live', 'cluster', 'features', 'query', 'molecules'];

/** A suite's peers have a package of their own, which keeps them out of Ballroom's install. */
function installPeers(suite: string): void {
  const peers = join(import.meta.dirname, suite === 'molecules' ? 'draw' : suite, 'peers');
  if (!existsSync(peers) || existsSync(join(peers, 'node_modules'))) return;
  execFileSync('npm', ['ci', '--ignore-scripts'], { cwd: peers, stdio: ['ignore', 2, 2] });
}

function formatRow({ id, ours, peer, peerName, unit, ratio }: Row): string {
  const round = (value: number): number => Number(value.toPrecision(3));
  const against = peer === null ? '' : `${peerName} ${round(peer)} ${unit}`;
  const times = ratio === null ? '' : `${round(ratio)}×`;
  return `${id.padEnd(32)}${`${round(ours)} ${unit}`.padEnd(22)}${against.padEnd(40)}${times}`.trimEnd();
}

await program
  .name('npm run bench --')
  .addArgument(new Argument('<suite>').choices(SUITES))
  .argument('[rows...]', 'only the rows whose ids start like this')
  .option('--json', 'print the rows as a JSON array')
  .action(async (name: string, only: string[], { json }) => {
    installPeers(name);
    const { suite }: { suite: Suite } = await import(`./${name}/index.ts`);
    const rows: Row[] = [];
    for await (const row of suite((id) => only.length === 0 || only.some((start) => id.startsWith(start)))) {
      rows.push(row);
      if (!json) console.log(formatRow(row));
    }
    if (json) console.log(JSON.stringify(rows, null, 2));
  })
  .parseAsync();
