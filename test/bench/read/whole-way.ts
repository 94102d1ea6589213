import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { builtPath } from '../../../server/dist.ts';

export interface Cost {
  milliseconds: number;
  megabytes: number;
}

const REPORT_MEMORY = `data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))`;

async function inFolder<Result>(work: (folder: string) => Result | Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'ballroom-read-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function checkPicture(png: Uint8Array): void {
  const { data } = PNG.sync.read(Buffer.from(png));
  const drawn = data.filter((value, index) => Math.abs(value - data[index % 4]) > 32).length;
  if (drawn < data.length / 50) throw new Error('The picture is empty.');
}

/** The milliseconds of `ballroom render`, from its start to a PNG on disk. */
export function timePicture(path: string): Promise<number> {
  return inFolder((folder) => {
    const output = join(folder, 'picture.png');
    const start = performance.now();
    execFileSync(process.execPath, [builtPath('server/cli/main.js'), 'render', path, '-o', output], {
      stdio: 'pipe',
    });
    const milliseconds = performance.now() - start;
    checkPicture(readFileSync(output));
    return milliseconds;
  });
}

/** What `ballroom FILE` takes from its start to the links of a stored room. */
export function timeImport(path: string, balls: number): Promise<Cost> {
  return inFolder(async (folder) => {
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
    const child = spawn(process.execPath, ['--import', REPORT_MEMORY, ...command]);
    const ended = once(child, 'close');
    let said = '';
    // The links of a long import come before its end.
    const stored = new Promise((resolve) =>
      child.stderr.on('data', (piece) => {
        said += piece;
        if (said.includes(`: ${balls.toLocaleString('en')} `)) resolve(true);
      }),
    );
    const [isStored] = await Promise.race([Promise.all([stored, once(child.stdout, 'data')]), ended]);
    const milliseconds = performance.now() - start;
    child.kill('SIGINT');
    await ended;
    if (isStored !== true) throw new Error(`${path} was not imported: ${said}`);
    return { milliseconds, megabytes: Number(/peak (\d+)\s*$/.exec(said)?.[1]) / 1000 };
  });
}
