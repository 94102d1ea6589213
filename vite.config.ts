import { defaultClientConditions, defineConfig } from 'vite';

export default defineConfig({
  root: 'client',
  // Relative addresses let the page work under any proxy sub-path.
  base: './',
  resolve: { conditions: ['ballroom-source', ...defaultClientConditions] },
  worker: { format: 'es' },
  build: {
    // The oldest browsers, as docs/using.md states them. Only syntax and CSS are rewritten for them, and no API.
    target: ['chrome111', 'edge111', 'firefox121', 'safari16.4', 'ios16.4'],
    outDir: '../dist/page',
    emptyOutDir: true,
    assetsInlineLimit: 0,
  },
});
