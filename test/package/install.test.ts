import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import type { Browser } from 'playwright-core';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../support/browser.ts';
import { openPage, readPixels } from '../support/page.ts';

/** `OTHER_NODES` lists further Node programs to run the installed package with, separated as in PATH. */
const NODES = [process.execPath, ...(process.env.OTHER_NODES?.split(delimiter) ?? [])];

const checkout = fileURLToPath(new URL('../..', import.meta.url));
// A dot directory, as npx installs into, and a space, as home directories have.
const scratch = mkdtempSync(join(tmpdir(), '.ballroom package-'));
const repository = join(scratch, 'repository');
const clone = join(scratch, 'clone');
const water = join(scratch, 'water.xyz');
let tarball: string;
let browser: Browser;

const CONSUMER = `
import { createProjector } from 'ballroom/projection';
import { joinRoom } from 'ballroom/sdk';
import { startServer } from 'ballroom/server';

const camera = { position: [0, 0, 0] as const, pan: 0, pitch: 0, tilt: 0, focalLength: 300 };
const order: Uint32Array = createProjector().project(Float32Array.of(0, 0, 1, 0, 0, 9), camera).order;
const server = await startServer({ port: 0 });
const room = await joinRoom((await server.createRoom('Installed')).links.edit);
await room.layer('ball').set({ positions: [1, 2, 3] });
const picture: Uint8Array = await room.picture({ width: 64, height: 48 });
await room.close();
await server.close();
console.log(JSON.stringify({ order: [...order], picture: String.fromCharCode(...picture.subarray(1, 4)) }));

// @ts-expect-error The types are real, so a wrong call is caught.
export const wrong = () => room.layer('ball').style({ opacity: 'half' });
`;

/** As in a user's shell, without what npm and vitest add for their own children. */
function environment(node = process.execPath) {
  const own = Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV$|VITE|INIT_CWD$)/.test(name));
  const paths = process.env.PATH.split(delimiter).filter((path) => !path.includes('node_modules'));
  return { ...Object.fromEntries(own), PATH: [dirname(node), ...paths].join(delimiter) };
}

async function run(cwd: string, [program, ...parts]: string[], node?: string): Promise<string> {
  return (await promisify(execFile)(program, parts, { cwd, env: environment(node) })).stdout.trim();
}

async function install(name: string, ...what: string[]): Promise<string> {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
  await run(project, ['npm', 'install', '--prefer-offline', ...what]);
  return project;
}

async function expectToShowFile(cwd: string, [program, ...parts]: string[], node?: string) {
  const options = ['--port', '0', '--no-open', '--json', '--data', mkdtempSync(join(scratch, 'data-'))];
  const child = spawn(program, [...parts, ...options], {
    cwd,
    env: environment(node),
    detached: true,
  });
  const ended = once(child, 'close');
  onTestFinished(async () => {
    if (child.exitCode === null) process.kill(-child.pid, 'SIGTERM');
    await ended;
  });
  const failed = child.stderr.toArray().then((parts) => Promise.reject(new Error(parts.join(''))));
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), failed]);
  const page = await openPage(browser, JSON.parse(line).links.view, {
    viewport: { width: 640, height: 480 },
  });
  expect((await readPixels(page)).covered).toBeGreaterThan(0.02);
}

async function expectToWork(project: string, node?: string) {
  const ballroom = join(project, 'node_modules/.bin/ballroom');
  await expectToShowFile(project, [ballroom, water], node);

  await run(project, [ballroom, 'render', water, '-o', 'water.png', '--size', '200x100'], node);
  expect(PNG.sync.read(readFileSync(join(project, 'water.png')))).toMatchObject({ width: 200, height: 100 });

  writeFileSync(join(project, 'consumer.ts'), CONSUMER);
  const nodeTypes = ['--typeRoots', join(checkout, 'node_modules/@types'), '--types', 'node'];
  const compiler = [
    join(checkout, 'node_modules/.bin/tsc'),
    '--strict',
    '--module',
    'nodenext',
    ...nodeTypes,
  ];
  await run(project, [...compiler, 'consumer.ts']).catch(({ stdout }) => expect.fail(stdout));
  expect(JSON.parse(await run(project, ['node', 'consumer.js'], node))).toEqual({
    order: [1, 0],
    picture: 'PNG',
  });
}

beforeAll(async () => {
  writeFileSync(water, '3\nwater\nO 0 0 0\nH 0.96 0 0\nH -0.24 0.93 0\n');
  // A repository of the working tree, so that what is not yet committed is tested too.
  const files = await run(checkout, ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of files.split('\0').filter(Boolean)) cpSync(join(checkout, file), join(repository, file));
  const git = [
    'git',
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.com',
    '-c',
    'commit.gpgsign=false',
  ];
  for (const step of [['init'], ['add', '.'], ['commit', '-m', 'Ballroom'], ['clone', '.', clone]]) {
    await run(repository, [...git, ...step]);
  }
  await run(clone, ['npm', 'install', '--prefer-offline']);
  tarball = join(clone, (await run(clone, ['npm', 'pack', '--silent'])).split('\n').at(-1));
  browser = await launchBrowser();
});

afterAll(async () => {
  await browser?.close();
  rmSync(scratch, { recursive: true, force: true });
});

test("the README's command sets up a fresh clone, and opens a file from the folder where it was typed", async () => {
  const fresh = join(scratch, 'fresh');
  await run(scratch, ['git', 'clone', repository, fresh]);
  expect(readFileSync(join(fresh, 'README.md'), 'utf8')).toMatch(/^```sh\nnpm start -- /m);
  cpSync(water, join(fresh, 'docs/water.xyz'));
  await expectToShowFile(join(fresh, 'docs'), ['npm', 'start', '--silent', '--', 'water.xyz']);
  expect(await run(fresh, ['git', 'status', '--porcelain'])).toBe('?? docs/water.xyz');
});

test('a tarball installs and works', async () => {
  await expectToWork(await install('plain', tarball));
});

test('a local git URL installs and works', async () => {
  await expectToWork(await install('git', `git+${pathToFileURL(repository)}`));
});

describe('a tarball installed with --ignore-scripts', () => {
  let project: string;
  beforeAll(async () => {
    project = await install('no-scripts', '--ignore-scripts', tarball);
  });

  test.each(NODES)('works on %s', (node) => expectToWork(project, node));
});
