import { defaultClientConditions, defineConfig } from 'vite';

export default defineConfig({
  root: 'client',
  // Relative addresses let the page work under any proxy sub-path.
  base: './',
  resolve: { conditions: ['ballroom-source', ...defaultClientConditions] },
  worker: { format: 'es' },
  build: { outDir: '../dist/page', emptyOutDir: true, assetsInlineLimit: 0 },
});
