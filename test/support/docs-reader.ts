import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { parseLink } from '#shared/protocol/link';
import { requestRoom } from '#shared/sync/api';
import { writeDcd, writeLas, writeXtc } from './binary-writers.ts';
import { ROOT } from './manual.ts';
import { atomLines, foldChain } from './proteins.ts';
import { serverForTest, temporaryDirectory } from './server.ts';
import { lines, writeGro } from './text-writers.ts';
import { documentAt, dumpFrame, launch } from './ways.ts';

const chain = foldChain('HHHHHHHH');
const [x, y, z] = chain[1].place;
const haem = { name: 'N', residue: 'HEM', number: 9, chain: 'A', place: [x, y, z + 3] as const };
const frames = [0, 1].map((step) => [0, 1, 2].map((ball) => [ball, 2 * ball, step]));
const groundPoint = () => Buffer.of(0, 0, 0, 2, 0, 0, 0, 0);
const tile = (east: number) => writeLas([[[east, 0, 425]]], 0, groundPoint);

/** The files that the manual names. */
export const FILES = {
  'protein.pdb': lines(atomLines([...chain, haem])),
  'run.dump': [0, 1, 2].map((step) => dumpFrame(step)).join(''),
  'md.gro': writeGro(frames.slice(0, 1)),
  'md.xtc': writeXtc(frames),
  'md.dcd': writeDcd(frames),
  'cells.csv': lines('x,y,z,pct_mito,cell_type', '1,2,3,12.5,B naive', '2,3,1,4.5,NK'),
  'survey.las': tile(0),
  'tiles/west.las': tile(0),
  'tiles/east.las': tile(100),
};

/** A reader of the manual: a folder with Ballroom installed and with `FILES`, a server, and the links of a new room. */
export async function createReader() {
  const cwd = temporaryDirectory();
  for (const [name, content] of Object.entries(FILES)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), content);
  }
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/ballroom'));
  const server = await serverForTest({ data: join(cwd, 'served') });
  const { links } = await server.createRoom();
  const env = {
    EDIT_LINK: links.edit,
    VIEW_LINK: links.view,
    OWNER_LINK: (await server.createRoom()).links.owner,
    HOME_LINK: server.homeLink,
    DATA: join(cwd, 'served'),
    // The servers that a snippet starts keep away from the user's own port, rooms and browser.
    BALLROOM_PORT: '0',
    BALLROOM_DATA: join(cwd, 'data'),
    BALLROOM_NO_OPEN: '1',
    no_proxy: '127.0.0.1',
  };

  /** Runs a program to a good end, and gives what it printed. */
  async function run(program: string, words: string[], variables = {}): Promise<string> {
    const ended = await launch(program, words, { cwd, env: { ...env, ...variables } }).ended;
    expect(ended.code, ended.stderr).toBe(0);
    return ended.stdout;
  }
  const request = (method: string, path: string, body: string | Uint8Array) =>
    requestRoom(parseLink(links.edit), path, { method, body });
  const layerNames = async () =>
    Object.values((await documentAt(links.view)).layers)
      .map(({ name }) => name)
      .sort();
  return { cwd, links, run, request, layerNames };
}

export type Reader = Awaited<ReturnType<typeof createReader>>;
