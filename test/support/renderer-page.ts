import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build, preview } from 'vite';
import { launchBrowser } from './browser.ts';

/** Builds and serves a page that holds the renderers alone, as `window.harness`. */
export async function serveRendererPage() {
  const outDir = await mkdtemp(join(tmpdir(), 'ballroom-renderers-'));
  const config = {
    configFile: join(import.meta.dirname, '../../vite.config.ts'),
    root: join(import.meta.dirname, 'renderer-page'),
    logLevel: 'error',
    build: { outDir },
    preview: { host: '127.0.0.1', port: 0 },
  };
  await build(config);
  const [server, browser] = await Promise.all([preview(config), launchBrowser()]);
  /** Uncaught errors, and WebGL's complaints, from every page. */
  const problems = [];
  return {
    problems,
    async open(options = {}) {
      const page = await browser.newPage(options);
      page.on('pageerror', (error) => problems.push(error.message));
      page.on('console', (message) => {
        if (/GL_INVALID|WebGL: INVALID|WebGL failed/.test(message.text())) problems.push(message.text());
      });
      await page.goto(server.resolvedUrls.local[0]);
      return page;
    },
    async close() {
      await browser.close();
      await server.close();
      await rm(outDir, { recursive: true });
    },
  };
}
