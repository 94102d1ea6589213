// Every fenced block of the manual is run here, or by test/python/examples.test.ts, or is in `NOT_RUN`.
import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, it } from 'vitest';
import { ERROR_STATUS } from '#shared/protocol/errors';
import { parseLink } from '#shared/protocol/link';
import { readJson } from '#shared/sync/api';
import { builtPath } from '../../server/dist.ts';
import { join as joinBytes, pack } from '../support/binary-writers.ts';
import { createReader, FILES, type Reader } from '../support/docs-reader.ts';
import { NOT_RUN, PAGES, pagesToRun, ROOT, readPage } from '../support/manual.ts';
import { openRawSocket } from '../support/raw-socket.ts';

/** A command that serves is stopped once it is ready, as Ctrl-C would stop it. */
const BALLROOM = `
ballroom() {
  local command=("${process.execPath}" "${builtPath('server/cli/main.js')}" "$@")
  if [[ $1 == serve || -e $1 ]]; then
    mkfifo ready
    "\${command[@]}" --json > ready &
    read -r < ready
    rm ready
    kill $!
    wait $!
  else
    "\${command[@]}"
  fi
}`;

function runShell(reader: Reader, script: string): Promise<string> {
  return reader.run('bash', ['-e', '-o', 'pipefail', '-c', `${BALLROOM}\n${script}`]);
}

function upload(reader: Reader, layer: string, file: keyof typeof FILES) {
  return reader.request('PUT', `layers/${layer}`, FILES[file]);
}

/** By kind of block. Each is given all of a page's blocks of that kind, in order. */
const RUNNERS: Record<string, (reader: Reader, codes: string[]) => Promise<void>> = {
  async sh(reader, codes) {
    await runShell(reader, codes.join('\n'));
  },

  /** A command after `$ `, and then what it prints. */
  async console(reader, codes) {
    for (const code of codes) {
      const [command, ...printed] = code.split('\n');
      expect(await runShell(reader, `${command.slice(2)} 2>&1 || true`)).toBe(printed.join('\n'));
    }
  },

  /** Comments at the end are what it prints. */
  async js(reader, codes) {
    for (const code of codes) {
      const printed = await reader.run(process.execPath, ['--input-type=module', '-e', code]);
      const promised = /(?<=\n)(\/\/ .*\n)+$/.exec(code)?.[0];
      if (promised) expect(printed).toBe(promised.replace(/^\/\/ /gm, ''));
    }
  },

  /** Each line finds balls in one of the files. */
  async query(reader, codes) {
    const files = ['protein.pdb', 'cells.csv', 'survey.las'] as const;
    for (const file of files) await upload(reader, file, file);
    for (const where of codes.join('').trim().split('\n')) {
      const answers = await Promise.allSettled(
        files.map((file) =>
          readJson(reader.request('POST', `layers/${file}/count`, JSON.stringify({ where }))),
        ),
      );
      expect(
        answers.filter((answer) => answer.status === 'fulfilled' && answer.value.count > 0),
        where,
      ).not.toEqual([]);
    }
  },

  async 'json style'(reader, codes) {
    await upload(reader, 'protein', 'protein.pdb');
    for (const code of codes)
      expect((await reader.request('POST', 'layers/protein/style', code)).ok).toBe(true);
  },

  /** The header of an `.arrays` file, whose values are all 0 here. */
  async 'json arrays'(reader, codes) {
    for (const code of codes) {
      const values = JSON.parse(code).arrays.map(({ type, length }) =>
        Buffer.alloc((length * type.slice(1)) / 8),
      );
      const header = Buffer.from(code);
      const file = joinBytes('ARRAYS\x001', pack('i4', [header.length]), header, ...values);
      expect((await readJson(reader.request('PUT', 'layers/arrays', file))).balls).toBeGreaterThan(0);
    }
  },

  /** One talk on a socket. The client's messages are sent, and the server's must come. */
  async 'json socket'(reader, codes) {
    await upload(reader, 'protein', 'protein.pdb');
    const { room, secret } = parseLink(reader.links.edit);
    const socket = await openRawSocket(reader.links.edit);
    const talk = codes.join('').replace('ROOM', room).replace('SECRET', secret);
    for (const message of talk.split(/^(?=\{)/m).map((text) => JSON.parse(text))) {
      if (message.type === 'committed') {
        expect(await socket.next('committed', 'error')).toEqual({ ...message, seq: expect.any(Number) });
        continue;
      }
      socket.send(message);
      if (message.type === 'hello') expect((await socket.next('welcome', 'error')).type).toBe('welcome');
    }
  },
};

/** What a page's blocks must leave: the room's layers, and a mark in each of some files. */
const OUTCOMES: Record<string, { layers: string[]; files?: Record<string, string> }> = {
  'docs/cli.md': { layers: ['protein.pdb', 'run'], files: { 'pocket.csv': 'LEU' } },
  'docs/handing-over.md': {
    layers: ['run'],
    files: {
      'movie/frame-0002.png': 'PNG',
      'run.mp4': 'avc1',
      'lesson.svg': '<circle',
      'room.html': 'room.json',
    },
  },
  'docs/hosting.md': { layers: [], files: { 'backup/ballroom.db': 'SQLite' } },
  'docs/http.md': { layers: ['arrays', 'protein', 'run.dump'], files: { 'room.png': 'PNG' } },
  'docs/sdk.md': { layers: ['wave'] },
};

it.each(pagesToRun((kind) => kind !== 'python'))('runs the blocks of %s', async (path, blocks) => {
  const reader = await createReader();
  if (path === 'docs/handing-over.md') await upload(reader, 'run', 'run.dump');
  for (const kind of new Set(blocks.map(({ kind }) => kind))) {
    expect(Object.keys(RUNNERS), 'Give the block one of these kinds, or list it in NOT_RUN').toContain(kind);
    await RUNNERS[kind](
      reader,
      blocks.filter((block) => block.kind === kind).map(({ code }) => code),
    );
  }
  const { layers, files = {} } = OUTCOMES[path] ?? {};
  if (layers) await expect.poll(reader.layerNames).toEqual(layers);
  for (const [name, mark] of Object.entries(files))
    expect(readFileSync(join(reader.cwd, name), 'latin1'), name).toContain(mark);
});

it('excuses only blocks that exist, each by a name of its own', () => {
  const names = PAGES.flatMap(({ blocks }) => blocks.map(({ name }) => name));
  expect(names.filter((name) => NOT_RUN[name]).sort()).toEqual(Object.keys(NOT_RUN).sort());
});

it('has only links that lead somewhere', () => {
  const broken = PAGES.flatMap(({ path, links }) =>
    links
      .filter((link) => {
        if (URL.canParse(link)) return false;
        const [file, anchor] = link.split('#');
        const target = file ? posix.join(posix.dirname(path), file) : path;
        return !existsSync(join(ROOT, target)) || (anchor && !readPage(target).anchors.includes(anchor));
      })
      .map((link) => `${path}: ${link}`),
  );
  expect(broken).toEqual([]);
});

it('gives each HTTP error its true status', () => {
  const rows = [...readPage('docs/http.md').text.matchAll(/^\| (\d{3}) +\| ([^|]+)\|/gm)];
  const listed = rows.flatMap(([, status, codes]) =>
    codes.match(/[\w-]+/g).map((code) => [code, Number(status)]),
  );
  expect(listed.length).toBeGreaterThan(0);
  expect(ERROR_STATUS).toMatchObject(Object.fromEntries(listed));
});
