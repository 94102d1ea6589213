import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { parseServerLink } from '#shared/protocol/link';
import { builtPath } from '../../server/dist.ts';

/** Runs `ballroom serve` on a free port until it is stopped or the test ends. `before` are words to put before it. */
export async function startServerProcess(data: string, before: string[] = []) {
  const command = [builtPath('server/cli/main.js'), 'serve', '--port', '0', '--data', data, '--json'];
  const [program, ...words] = [...before, process.execPath, ...command];
  const child = spawn(program, words, { stdio: ['ignore', 'pipe', 'pipe'] });
  let log = '';
  child.stderr.on('data', (text) => {
    log += text;
  });
  const exited = once(child, 'exit');
  const stop = async (signal: NodeJS.Signals): Promise<number | null> => {
    child.kill(signal);
    return (await exited)[0];
  };
  onTestFinished(async () => void (await stop('SIGKILL')));
  const failed = exited.then(() => Promise.reject(new Error(`The server stopped: ${log}`)));
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), failed]);
  const link = parseServerLink(JSON.parse(line).links.home);
  return { link, port: Number(new URL(link.base).port), pid: child.pid, stop };
}
