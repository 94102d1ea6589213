import { build, defaultClientConditions } from 'vite';
import { launchBrowser } from '../../support/browser.ts';
import { VIEWPORT } from './scenes.ts';

export interface BenchPage<Module> {
  /** Calls one of the module's exports in the page. Arguments and results travel as JSON. */
  call<Name extends keyof Module & string>(
    name: Name,
    ...values: Module[Name] extends (...values: infer Values) => unknown ? Values : never
  ): Promise<Module[Name] extends (...values: never) => infer Result ? Awaited<Result> : never>;
  close(): Promise<void>;
}

export async function bundle(entry: string): Promise<string> {
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    define: { 'process.env.NODE_ENV': '"production"' },
    resolve: {
      conditions: ['ballroom-source', ...defaultClientConditions],
      alias: [{ find: /\?worker$/, replacement: '?worker&inline' }],
    },
    build: { write: false, lib: { entry, name: 'bench', formats: ['iife'] } },
  });
  return output[0].code;
}

/** Bundles a module and loads it into a blank page of a new browser. */
export async function openBenchPage<Module>(entry: string): Promise<BenchPage<Module>> {
  const content = await bundle(entry);
  const browser = await launchBrowser();
  const page = await browser.newPage({ viewport: VIEWPORT });
  page.on('pageerror', (error) => console.error(error));
  await page.addScriptTag({ content });
  return {
    call: (name, ...values) => page.evaluate(`bench.${name}(...${JSON.stringify(values)})`),
    close: () => browser.close(),
  };
}
