import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Cost } from './ours.ts';

export const CACHE = join(import.meta.dirname, '../.cache');

function findPdal(): string {
  const prefix = join(CACHE, 'pdal');
  if (!process.env.PDAL && !existsSync(prefix))
    execFileSync('micromamba', ['create', '-y', '-p', prefix, '-c', 'conda-forge', 'libpdal-core'], {
      stdio: ['ignore', 2, 2],
    });
  return process.env.PDAL ?? join(prefix, 'bin/pdal');
}

export function compress(las: string, laz: string): void {
  execFileSync(findPdal(), ['translate', las, laz, '--writers.las.forward=all']);
}

/** From the file to COPC, which is LAZ in an octree of levels. Linux tells the process's peak memory. */
export async function writeCopc(path: string, count: number): Promise<Omit<Cost, 'cpuSeconds'>> {
  const output = join(CACHE, 'peer.copc.laz');
  const pdal = findPdal();
  const start = performance.now();
  const child = spawn(pdal, ['translate', path, output, '--writers.copc.forward=all'], {
    stdio: ['ignore', 2, 2],
  });
  let kilobytes = 0;
  const watch = setInterval(() => {
    const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'));
    kilobytes = Number(peak?.[1] ?? kilobytes);
  }, 100);
  await once(child, 'exit').finally(() => clearInterval(watch));
  const seconds = (performance.now() - start) / 1000;
  const written = JSON.parse(execFileSync(pdal, ['info', '--summary', output], { encoding: 'utf8' })).summary
    .num_points;
  if (written !== count) throw new Error(`PDAL wrote ${written} of ${count} points.`);
  const diskMegabytes = statSync(output).size / 1e6;
  rmSync(output);
  return { seconds, megabytes: kilobytes / 1000, diskMegabytes };
}
