import { pathToFileURL } from 'node:url';

/**
 * What each thread of a lane runs. Piscina would `require` a job's module, and Node fails that for good when it
 * shares a module with an `import()` that an earlier job left unfinished.
 */
export default async function runJob({ file, task }: { file: string; task: unknown }): Promise<unknown> {
  return (await import(pathToFileURL(file).href)).default(task);
}
