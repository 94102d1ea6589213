import { defaultClientConditions, defineConfig, mergeConfig, type Plugin, type UserConfig } from 'vite';

/** D3 builds each of its colour schemes with a call, and the bundler keeps every call that is not marked as pure. */
const onlyUsedColourSchemes: Plugin = {
  name: 'only-used-colour-schemes',
  transform: {
    filter: { id: /node_modules\/d3-(scale-chromatic|interpolate)\// },
    handler: (code) => ({
      code: code.replace(
        /^(var [\w$]+ =) ((?:new )?[\w$]+\([^;=]*\));$/gm,
        '$1 /* @__PURE__ */ (() => $2)();',
      ),
      map: null,
    }),
  },
};

const page: UserConfig = {
  root: 'client',
  // Relative addresses let the page work under any proxy sub-path.
  base: './',
  resolve: { conditions: ['ballroom-source', ...defaultClientConditions] },
  plugins: [onlyUsedColourSchemes],
  worker: { format: 'es' },
  build: {
    // The oldest browsers, as docs/using.md states them. Only syntax and CSS are rewritten for them, and no API.
    target: ['chrome111', 'edge111', 'firefox121', 'safari16.4', 'ios16.4'],
    outDir: '../dist/page',
    emptyOutDir: true,
    assetsInlineLimit: 0,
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

export default defineConfig(({ mode }) => (mode === 'single-file' ? mergeConfig(page, singleFile) : page));
