import { readdirSync } from 'node:fs';
import {
  defaultClientConditions,
  defaultServerConditions,
  defineConfig,
  mergeConfig,
  type Plugin,
  type UserConfig,
} from 'vite';

/**
 * D3 builds its colour schemes and much else with calls, and the bundler keeps every call that is not marked as pure.
 * It also keeps the names of colours, of which the palettes use none.
 */
const onlyUsedD3: Plugin = {
  name: 'only-used-d3',
  transform: {
    filter: { id: /node_modules\/d3-(array|color|scale-chromatic|interpolate)\// },
    handler: (code) => ({
      code: code
        .replace(/^var named = \{[^}]*\}/m, 'var named = {}')
        .replace(
          /^((?:var|const) [\w$]+ =) ((?:new )?[\w$]+\([^;=]*\)(?:\.\w+)?);$/gm,
          '$1 /* @__PURE__ */ (() => $2)();',
        ),
      map: null,
    }),
  },
};

/**
 * Each of these scripts holds the modules that match, with all that they import and no earlier one has taken. Left to
 * the bundler, a molecule's first picture would need a dozen, which queue with its data for six connections.
 */
const SCRIPTS = {
  queries: /shared\/loading\/match-membership\.ts$/,
  atoms: /shared\/.*\/(tables|lattice|mark-residues)\.ts$/,
  molecules:
    /shared\/.*\/(build-sticks|link-bonds|bond-orders|cartoon\/link|kabsch-sander|residue-colours)\.ts$/,
  // What the controls share with the data's code, and then with the home page.
  columns: /shared\/.*\/(summary|id-finder|join-groups|csv)\.ts$/,
  widgets: /client\/ui\/(delete-room-button|file-drop|toasts|use-task)\.tsx$/,
  hud: /client\/ui\/hud\/hud\.tsx$/,
};

const served: UserConfig = {
  build: {
    rolldownOptions: {
      output: {
        codeSplitting: {
          groups: [
            { name: 'index', tags: ['$initial'] },
            ...Object.entries(SCRIPTS).map(([name, test]) => ({ name, test })),
          ],
        },
      },
    },
  },
};

const page: UserConfig = {
  root: 'client',
  // Relative addresses let the page work under any proxy sub-path.
  base: './',
  resolve: { conditions: ['ballroom-source', ...defaultClientConditions] },
  plugins: [onlyUsedD3],
  worker: { format: 'es' },
  build: {
    // The oldest browsers, as the README states them. Only syntax and CSS are rewritten for them, and no API.
    target: ['chrome111', 'edge111', 'firefox121', 'safari16.4', 'ios16.4'],
    outDir: '../dist/page',
    emptyOutDir: true,
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    license: { fileName: 'licences.md' },
  },
};

/** The page for an HTML file that holds a room: one script, with the lazy code and the workers in it. */
const singleFile: UserConfig = {
  resolve: { alias: [{ find: /\?worker$/, replacement: '?worker&inline' }] },
  // Chromium starts no module as a worker in a page that came from a disk.
  worker: { format: 'iife' },
  build: {
    outDir: '../dist/single-file',
    assetsInlineLimit: Infinity,
    cssCodeSplit: false,
    modulePreload: false,
    chunkSizeWarningLimit: Infinity,
    rolldownOptions: {
      input: 'client/single-file.tsx',
      transform: { define: { 'import.meta': '{}' } },
      output: { format: 'iife', entryFileNames: 'page.js', assetFileNames: 'page[extname]' },
    },
  },
};

/** What a process or a thread starts with, and the readers, which the benchmarks load. */
const SERVER_ENTRY = /^(cli\/main|.*-job|imports\/still\/tasks|formats\/index)\.ts$/;

/**
 * Node takes longer to load many small modules than to read most files. These bundles take the place of the
 * compiler's entry files; the rest of its output is the package's library.
 */
function server(): UserConfig {
  const entries = readdirSync('server', { recursive: true, encoding: 'utf8' })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => SERVER_ENTRY.test(path));
  return {
    plugins: [onlyUsedD3],
    ssr: {
      resolve: { conditions: ['ballroom-source', ...defaultServerConditions] },
      noExternal: true,
      // These look for files or optional modules beside their own.
      external: ['@resvg/resvg-wasm', 'ioredis', 'laz-perf', 'open', 'pg', 'piscina', 'ws'],
    },
    build: {
      ssr: true,
      outDir: 'dist/server',
      emptyOutDir: false,
      license: { fileName: 'bundled/licences.md' },
      rolldownOptions: {
        input: Object.fromEntries(entries.map((path) => [path.slice(0, -'.ts'.length), `server/${path}`])),
        // The engine folds constants into hot loops, and no variables.
        output: { chunkFileNames: 'bundled/[name].js', topLevelVar: false },
      },
    },
  };
}

export default defineConfig(({ mode }) =>
  mode === 'server' ? server() : mergeConfig(page, mode === 'single-file' ? singleFile : served),
);
