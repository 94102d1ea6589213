import { defaultServerConditions } from 'vite';
import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';

function project(name: string, timeout: number, globalSetup?: string): TestProjectInlineConfiguration {
  return {
    extends: true,
    test: {
      name,
      include: [`test/${name}/**/*.test.ts`],
      globalSetup,
      testTimeout: timeout,
      hookTimeout: timeout,
      expect: { requireAssertions: true, poll: { timeout: timeout / 3, interval: 25 } },
    },
  };
}

export default defineConfig({
  ssr: { resolve: { conditions: ['ballroom-source', ...defaultServerConditions] } },
  test: {
    maxWorkers: 2,
    projects: [
      project('unit', 60_000),
      project('protocol', 90_000),
      project('browser', 120_000),
      project('programs', 120_000),
      project('webkit', 120_000),
      project('python', 120_000, 'test/support/python.ts'),
      project('cluster', 180_000),
      project('package', 300_000),
    ],
  },
});
