import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { builtPath } from '../../server/dist.ts';
import type { RunningServer } from '../../server/index.ts';
import { temporaryDirectory } from './server.ts';
import { documentAt, dumpFrame, launch } from './ways.ts';

export const ROOT = join(import.meta.dirname, '../..');
const PROTEIN = 'ATOM      1  N   ALA A   1       1.000   2.000   3.000  1.00  0.00           N\n';

export function snippetsOf(page: string, language: string): string[] {
  const text = readFileSync(join(ROOT, 'docs', page), 'utf8');
  return [...text.matchAll(/^```(\w+)\n(.*?)^```$/gms)]
    .filter(([, tag]) => tag === language)
    .map(([, , code]) => code);
}

/** A reader's folder, with Ballroom installed, the files that the docs name, and the links of a new room. */
export async function reader(server: RunningServer) {
  const { links } = await server.createRoom();
  const cwd = temporaryDirectory();
  writeFileSync(join(cwd, 'protein.pdb'), PROTEIN);
  writeFileSync(join(cwd, 'run.dump'), [0, 1, 2].map((step) => dumpFrame(step)).join(''));
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/ballroom'));
  const env = {
    EDIT_LINK: links.edit,
    VIEW_LINK: links.view,
    HOME_LINK: server.homeLink,
    BALLROOM_DATA: join(cwd, 'data'),
    no_proxy: '127.0.0.1',
  };
  async function run(program: string, ...words: string[]): Promise<string> {
    const { code, stdout, stderr } = await launch(program, words, { cwd, env }).ended;
    expect(code, stderr).toBe(0);
    return stdout;
  }
  const shell = (snippets: string[]) =>
    run(
      'bash',
      '-ec',
      [`ballroom() { "${process.execPath}" "${builtPath('server/cli/main.js')}" "$@"; }`, ...snippets].join(
        '\n',
      ),
    );
  const layerNames = async () =>
    Object.values((await documentAt(links.view)).layers)
      .map(({ name }) => name)
      .sort();
  return { links, cwd, run, shell, layerNames };
}
