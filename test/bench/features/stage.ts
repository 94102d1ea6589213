import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Browser, Page } from 'playwright-core';
import type { Room } from '#shared/sdk/room';
import { createRoom, linksOf } from '#shared/sync/api';
import { builtPath } from '../../../server/dist.ts';
import { readOwner } from '../../../server/imports/owner.ts';
import { launchBrowser } from '../../support/browser.ts';
import { bundle } from '../draw/harness.ts';
import type { Input } from './inputs.ts';

/** A running `ballroom FILE`. */
export interface Host {
  link: string;
  /** A scratch folder. */
  folder: string;
  /** Milliseconds from the start of the process to its links. */
  openedIn: number;
  /** Makes another room, and gives its edit link. */
  emptyRoom(): Promise<string>;
  stop(): Promise<void>;
}

/** What a trial has to work with: one file in a room, a script in it, and a viewer if the trial needs one. */
export interface Stage extends Input {
  host: Host;
  script: Room;
  page: Page;
  /** Opens a link as a new viewer. The caller closes the page. */
  open(link: string): Promise<Page>;
}

/** Gives milliseconds, and throws unless the work was done. */
export type Trial = (stage: Stage) => Promise<number>;

export function layerOf({ script }: Stage) {
  return script.layer(Object.values(script.document.layers)[0].name);
}

export const VIEWPORT = { width: 1280, height: 720 };

/** On the machine's clock, which the page shares. */
export function now(): number {
  return performance.timeOrigin + performance.now();
}

export async function timed<Result>(work: () => Promise<Result>): Promise<[number, Result]> {
  const start = now();
  const result = await work();
  return [now() - start, result];
}

/** Runs a command to its end, and gives its standard output. */
export async function runCommand(...words: string[]): Promise<string> {
  const child = spawn(process.execPath, [builtPath('server/cli/main.js'), ...words]);
  const [output, said, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  if (code !== 0) throw new Error(said);
  return output;
}

export async function startHost({ path, balls }: Input): Promise<Host> {
  const folder = mkdtempSync(join(tmpdir(), 'ballroom-features-'));
  const words = [path, '--json', '--no-open', '--port', '0', '--data', join(folder, 'data')];
  const start = now();
  const child = spawn(process.execPath, [builtPath('server/cli/main.js'), ...words]);
  const ended = once(child, 'exit');
  const failed = ended.then(() => Promise.reject(new Error(`${path} was not opened.`)));
  const stored = new Promise((resolve) =>
    child.stderr.on('data', (said) => String(said).includes(`: ${balls.toLocaleString('en')} `) && resolve()),
  );
  const [[line]] = await Promise.race([Promise.all([once(child.stdout, 'data'), stored]), failed]);
  return {
    link: JSON.parse(line).links.edit,
    folder,
    openedIn: now() - start,
    async emptyRoom() {
      const { link } = await readOwner(join(folder, 'data'));
      return linksOf(link.base, await createRoom(link, { name: 'Empty' })).edit;
    },
    async stop() {
      child.kill('SIGINT');
      await ended;
      rmSync(folder, { recursive: true });
    },
  };
}

/** Starts a browser when the first viewer comes. Each viewer has an empty cache. */
export function createViewers(): { open: Stage['open']; close(): Promise<void> } {
  let started: Promise<[Browser, string]> | undefined;
  return {
    async open(link) {
      started ??= Promise.all([launchBrowser(), bundle(join(import.meta.dirname, 'probe.ts'))]);
      const [browser, probe] = await started;
      const page = await browser.newPage({ viewport: VIEWPORT, reducedMotion: 'reduce' });
      page.on('pageerror', (error) => console.error(error));
      await page.addInitScript(probe);
      await page.goto(link);
      return page;
    },
    close: async () => (await started)?.[0].close(),
  };
}
