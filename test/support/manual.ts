import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');

const FENCED = /^ *```([^\n]*)\n(.*?)^ *```$/gms;

/** The blocks that no test can run as they stand, and why. */
export const NOT_RUN: Record<string, string> = {
  'README.md#ballroom sh': 'It starts this very suite. test/package runs `npm start` in a fresh clone',
  'docs/architecture.md#folders text': 'A list of folders',
  'docs/cluster.md#cluster sh': 'It needs Postgres, Redis and S3. test/cluster starts nodes on them',
  'docs/python.md#installing sh':
    "It needs PyPI. The Python tests' set-up builds and installs the wheel offline",
};

export interface Block {
  /** Its page, heading and kind, as in `NOT_RUN`. */
  name: string;
  /** What follows the opening fence, such as `sh` or `json style`. */
  kind: string;
  code: string;
}

/** A heading's anchor, by GitHub's rule. */
function anchorOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-');
}

function anchorsIn(text: string): string[] {
  return [...text.replace(FENCED, '').matchAll(/^#+ (.*)/gm)].map(([, heading]) => anchorOf(heading));
}

export function readPage(path: string) {
  const text = readFileSync(join(ROOT, path), 'utf8');
  const blocks = [...text.matchAll(FENCED)].map(
    ({ 1: kind, 2: code, index }): Block => ({
      name: `${path}#${anchorsIn(text.slice(0, index)).at(-1)} ${kind}`,
      kind,
      code,
    }),
  );
  const prose = text.replace(FENCED, '').replace(/`[^`]*`/g, '');
  const links = [...prose.matchAll(/\]\(([^)]+)\)/g)].map(([, target]) => target);
  return { path, text, blocks, links, anchors: anchorsIn(text) };
}

export const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`),
]
  .filter((path) => path.endsWith('.md'))
  .map(readPage);

/** Each page that has blocks to run of the wanted kinds, with those blocks. */
export function pagesToRun(isWanted: (kind: string) => boolean): [path: string, blocks: Block[]][] {
  return PAGES.flatMap(({ path, blocks }) => {
    const wanted = blocks.filter(({ name, kind }) => isWanted(kind) && !NOT_RUN[name]);
    // A name that the server is only told is no address to reach.
    const outward = wanted.find(({ code }) => /:\/\/|\bpdb:/.test(code.replace(/--public-url \S+/g, '')));
    if (outward)
      throw new Error(`${outward.name} has an address. A block may reach only the test's own links.`);
    return wanted.length > 0 ? [[path, wanted] as const] : [];
  });
}
