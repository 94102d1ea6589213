import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

/** Within a block, a folder imports only those before it. `.` stands for the block's own entry files. */
const ORDER = {
  shared: [
    'async',
    'projection',
    'data',
    'chunks',
    'chemistry',
    'query',
    'style',
    'raster',
    'shapes',
    'room',
    'charts',
    'loading',
    'scene',
    'picture',
    'protocol',
    'sync',
    'live',
    'sdk',
  ],
  server: [
    'dist.ts',
    'storage-failure.ts',
    'formats',
    'demos',
    'store',
    'bus',
    'blobs',
    'jobs',
    'rooms',
    'imports',
    'live',
    'archive',
    'intake',
    'pictures',
    'queries',
    'scripts',
    'socket',
    'http',
    '.',
    'cli',
  ],
  client: ['render', 'widgets', 'controls', 'state', 'tools', 'ui', '.'],
};

const root = new URL('../../', import.meta.url);

const files = Object.keys(ORDER).flatMap((block) =>
  readdirSync(new URL(block, root), { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => posix.join(block, file.replaceAll('\\', '/'))),
);

const imports = files.flatMap((file) =>
  [
    ...readFileSync(new URL(file, root), 'utf8').matchAll(
      /(?:\} from |^import (?:.* from )?|import\()'([^']+)'/gm,
    ),
  ].map(([, name]) => ({
    file,
    name,
    target: name.startsWith('.') ? posix.join(posix.dirname(file), name) : /^#(shared\/.*)/.exec(name)?.[1],
  })),
);

function placeOf(path) {
  const [block, folder, inner] = path.split('/');
  const order = ORDER[block] ?? [];
  return { block, rank: order.indexOf(inner || order.includes(folder) ? folder : '.') };
}

test('every folder has its place in the order', () => {
  expect(files.length).toBeGreaterThan(0);
  expect(files.filter((file) => placeOf(file).rank < 0)).toEqual([]);
});

test('imports run one way', () => {
  const backwards = imports.filter(({ file, target }) => {
    if (!target) return false;
    const [from, to] = [placeOf(file), placeOf(target)];
    return from.block === to.block ? to.rank > from.rank : to.block !== 'shared';
  });
  expect(backwards).toEqual([]);
});

test('no files import each other in a circle', () => {
  const targets = new Map(files.map((file) => [file, []]));
  for (const { file, target } of imports)
    if (target) targets.get(file).push(target.replace(/(?<!\.\w+)$/, '.ts'));
  const clear = new Set();
  function visit(file, path) {
    if (path.includes(file)) throw new Error([...path.slice(path.indexOf(file)), file].join(' → '));
    if (clear.has(file)) return;
    for (const target of targets.get(file) ?? []) visit(target, [...path, file]);
    clear.add(file);
  }
  expect(() => files.map((file) => visit(file, []))).not.toThrow();
});

test('only the server imports from Node', () => {
  expect(imports.filter(({ file, name }) => isBuiltin(name) && !file.startsWith('server/'))).toEqual([]);
});

test('what runs in Node imports only packages that are installed with it', () => {
  const { dependencies } = JSON.parse(readFileSync(new URL('package.json', root), 'utf8'));
  const packageOf = (name) => /^(@[^/]+\/)?[^/]+/.exec(name)[0];
  const missing = imports.filter(
    ({ file, name, target }) =>
      !file.startsWith('client/') && !target && !isBuiltin(name) && !dependencies[packageOf(name)],
  );
  expect(missing).toEqual([]);
});
