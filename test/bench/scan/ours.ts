import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { builtPath } from '../../../server/dist.ts';

const REPORT_USAGE = `data:text/javascript,process.on('SIGUSR2',()=>console.error('usage',JSON.stringify(process.resourceUsage())))`;

export interface Cost {
  seconds: number;
  cpuSeconds: number;
  megabytes: number;
  diskMegabytes: number;
}

function sizeOf(folder: string): number {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) =>
    statSync(join(folder, name)),
  );
  return files.reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);
}

/** Runs `ballroom FILE` until the layer is stored, and then lends out its room's link. */
export async function importScan(
  path: string,
  count: number,
  use?: (link: string) => Promise<void>,
): Promise<Cost> {
  const folder = mkdtempSync(join(tmpdir(), 'ballroom-scan-'));
  const command = [
    builtPath('server/cli/main.js'),
    path,
    '--json',
    '--no-open',
    '--port',
    '0',
    '--data',
    folder,
  ];
  const start = performance.now();
  const child = spawn(process.execPath, ['--import', REPORT_USAGE, ...command]);
  const exited = once(child, 'exit');
  const printed = once(createInterface(child.stdout), 'line');
  const messages = createInterface(child.stderr)[Symbol.asyncIterator]();
  async function waitFor(text: string): Promise<string> {
    let said = '';
    for (let line = await messages.next(); !line.done; line = await messages.next()) {
      if (line.value.includes(text)) return line.value;
      said += `${line.value}\n`;
    }
    throw new Error(`${path} was not imported: ${said}`);
  }
  try {
    await waitFor(`: ${count.toLocaleString('en')} `);
    const seconds = (performance.now() - start) / 1000;
    child.kill('SIGUSR2');
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(
      (await waitFor('usage {')).slice('usage'.length),
    );
    const diskMegabytes = sizeOf(join(folder, 'blobs')) / 1e6;
    await use?.(JSON.parse((await printed)[0]).links.view);
    return {
      seconds,
      cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
      megabytes: maxRSS / 1000,
      diskMegabytes,
    };
  } finally {
    child.kill('SIGINT');
    await exited;
    rmSync(folder, { recursive: true });
  }
}
