import { mkdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import prettyBytes from 'pretty-bytes';
import { say } from './terminal.ts';

/** Refuses, before any work, a name that the result could not or must not take. */
export async function checkOutput(output: string, inputs: readonly string[]): Promise<void> {
  if ((await stat(output).catch(() => undefined))?.isFile() === false)
    throw new Error(`${output} is not a file. Give the name of one.`);
  if (inputs.some((input) => resolve(input) === resolve(output)))
    throw new Error(`${output} is one of the files to read. Give the result another name.`);
}

/** Has a file written under another name, so that an earlier one lasts until this one is whole. */
export async function writeWhole(output: string, write: (path: string) => Promise<void>): Promise<void> {
  const partial = `${output}.partial`;
  await mkdir(dirname(output), { recursive: true });
  try {
    await write(partial);
    await rename(partial, output);
  } finally {
    await rm(partial, { force: true });
  }
  say(`Wrote ${output} (${prettyBytes((await stat(output)).size)}).`);
}
