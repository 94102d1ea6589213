import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';

type Functions = Record<string, (...inputs: never[]) => unknown>;

export interface Child<Offered extends Functions> {
  call<Name extends keyof Offered>(
    name: Name,
    ...inputs: Parameters<Offered[Name]>
  ): Promise<Awaited<ReturnType<Offered[Name]>>>;
  stop(): Promise<void>;
}

/** In a child: lets the parent call these. */
export function offer(functions: Functions): void {
  process.on('message', async ([name, ...inputs]: [string, ...never[]]) => {
    process.send?.([await functions[name](...inputs)]);
  });
  process.on('disconnect', () => process.exit());
}

/** Runs a script of this folder with all its threads on one core, where Linux allows it. */
export function startChild<Offered extends Functions>(
  script: string,
  core: number,
  env = {},
): Child<Offered> {
  const child = fork(join(import.meta.dirname, script), {
    execArgv: ['--import', 'tsx', '--expose-gc'],
    env: { ...process.env, NODE_ENV: 'production', ...env },
    stdio: ['ignore', 2, 2, 'ipc'],
  });
  if (process.platform === 'linux') {
    execFileSync('taskset', ['-acp', String(core % availableParallelism()), String(child.pid)]);
  }
  const exited = once(child, 'exit');
  return {
    async call(name, ...inputs) {
      child.send([name, ...inputs]);
      const failed = exited.then(() => Promise.reject(new Error(`${script} stopped during ${String(name)}`)));
      const [[result]] = await Promise.race([once(child, 'message'), failed]);
      return result;
    },
    async stop() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}
