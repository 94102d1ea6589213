import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { builtPath } from '../../server/dist.ts';
import { temporaryDirectory } from '../support/server.ts';
import { ballroom } from '../support/ways.ts';

test("an embedded server loads none of a cluster's drivers", async () => {
  const env = { NODE_DEBUG: 'esm,module' };
  const server = ballroom(['serve', '--port', '0', '--data', temporaryDirectory(), '--json'], { env });
  await server.ready();
  server.child.kill();
  const { stderr } = await server.ended;
  // A bundle names each module in it.
  const bundles = [...new Set(stderr.match(/server\/bundled\/[\w.-]+\.js/g))];
  const texts = [stderr, ...bundles.map((file) => readFileSync(builtPath(file), 'utf8'))];
  const loaded = new Set(texts.join('\n').match(/(?<=node_modules\/)[\w-]+/g));
  expect(
    ['libsql', 'kysely', 'pg', 'ioredis', 'aws4fetch', 'txml'].filter((name) => loaded.has(name)),
  ).toEqual(['libsql', 'kysely']);
});

test.each([
  ['--database', 'also needs --redis'],
  ['--databse', 'unknown option'],
])('%s alone is refused, without its password', async (option, reason) => {
  const words = [
    'serve',
    '--port',
    '0',
    '--data',
    temporaryDirectory(),
    `${option}=postgres://ada:sesame@db/rooms`,
  ];
  const { code, stderr } = await ballroom(words).ended;
  expect([code, stderr]).toEqual([1, expect.stringContaining(reason)]);
  expect(stderr).not.toContain('sesame');
});
