import { createHash } from 'node:crypto';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { CHUNK_VERSION } from '#shared/chunks/container';
import { manifestSchema } from '#shared/chunks/manifest';
import { hashSchema, idsBlobSchema, replaceMarked } from '#shared/chunks/marks';
import { importRequestSchema } from '#shared/protocol/imports';
import { clientMessageSchema, PROTOCOL_VERSION } from '#shared/protocol/messages';
import { noticeSchema } from '#shared/protocol/notices';
import { applyChanges } from '#shared/room/apply';
import { blobsOfChanges, blobsOfDocument, releasedBlobs } from '#shared/room/blob-references';
import { createDocument, createLayer } from '#shared/room/document';
import { DOCUMENT_VERSION, MIGRATIONS, migrateChanges, migrateDocument } from '#shared/room/migrations';
import { documentSchema } from '#shared/room/schemas';
import { patch, put } from '../support/records.ts';

const FORMATS = [
  { name: 'document', version: DOCUMENT_VERSION, schemas: [documentSchema] },
  { name: 'chunks', version: CHUNK_VERSION, schemas: [manifestSchema] },
  {
    name: 'protocol',
    version: PROTOCOL_VERSION,
    schemas: [clientMessageSchema, importRequestSchema, noticeSchema],
  },
];

/** A release copies its versions' hashes here from test/fixtures/schemas, where they could be renewed. */
const RELEASED = { 'chunks-1': 'd2615c28dbe06cf4' };

/** What a schema accepts, without its messages and code. */
function hashOf(schemas) {
  const text = JSON.stringify(schemas, (key, value) => {
    if (key === 'message' || key === 'expects' || key.startsWith('~')) return undefined;
    return value instanceof RegExp ? String(value) : value;
  });
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

test.each(FORMATS)('the $name schemas change only with their version', async ({ name, version, schemas }) => {
  const released = RELEASED[`${name}-${version}`];
  if (released) expect(hashOf(schemas), `Version ${version} is released: raise it`).toBe(released);
  else {
    await expect(`${hashOf(schemas)}\n`).toMatchFileSnapshot(
      `../fixtures/schemas/${name}-${version}.txt`,
      'This version is not released: npm run renew-schemas',
    );
  }
});

test('migrations are numbered from 2 without a gap', () => {
  expect(MIGRATIONS.map(({ version }) => version)).toEqual(MIGRATIONS.map((_, index) => index + 2));
});

const [first, second] = ['a', 'b'].map((digit) => digit.repeat(32));
const renaming = (from, to) => (fields) => {
  const { [from]: value, ...rest } = fields;
  return from in fields ? { ...rest, [to]: value } : fields;
};
const migrations = [
  { version: 2, rewrites: { layers: renaming('label', 'title') } },
  { version: 3, rewrites: { layers: renaming('title', 'name') } },
  { version: 4, rewrites: { layers: (fields, whole) => (whole ? { pivot: null, ...fields } : fields) } },
];

test('a snapshot and its log give the same document, whichever is migrated', () => {
  const { name: _, pivot: __, ...old } = createLayer('', first, 0);
  const log = [put('layers', 'scan', { ...old, label: 'Scan' }), patch('layers', 'scan', { label: 'Site' })];
  const empty = createDocument('Room');
  const expected = { ...empty, layers: { scan: createLayer('Site', first, 0) } };

  expect(applyChanges(empty, migrateChanges(1, log, { migrations }))).toEqual(expected);
  expect(migrateDocument(1, applyChanges(empty, log), migrations)).toEqual(expected);
  expect(migrateDocument(4, expected, migrations)).toBe(expected);
});

test('what a migration makes is validated', () => {
  const change = patch('layers', 'scan', { label: 7 });
  expect(() => migrateChanges(1, [change], { migrations })).toThrow('Expected string');
});

test('every blob name in the document carries a mark', () => {
  const unmarked = [];
  JSON.stringify(documentSchema, (key, value) => {
    if (value?.kind === 'schema' && v.getMetadata(value).mark) return undefined;
    if (value === hashSchema.pipe[1]) unmarked.push(key);
    return value;
  });
  expect(unmarked).toEqual([]);
});

test('a mark is found inside lists, tuples, records, variants and optional fields', () => {
  const part = v.variant('by', [
    v.object({ by: v.literal('ids'), of: idsBlobSchema }),
    v.object({ by: v.literal('query'), of: v.string() }),
  ]);
  const schema = v.record(v.string(), v.object({ parts: v.nullish(v.array(v.tuple([v.number(), part]))) }));
  const using = (hash) => ({
    one: {
      parts: [
        [1, { by: 'ids', of: hash }],
        [2, { by: 'query', of: first }],
      ],
    },
    two: { parts: null },
    three: {},
  });
  expect(replaceMarked(schema, using(first), () => second)).toEqual(using(second));
});

test('edits, documents and the log agree on the blobs that are named', () => {
  const adding = [
    put('layers', 'scan', createLayer('Scan', first, 0)),
    put('views', 'start', { selections: { mine: { ids: second } } }),
  ];
  const before = applyChanges(createDocument('Room'), adding);
  const named = new Map([
    [first, 'manifest'],
    [second, 'ids'],
  ]);

  expect([blobsOfChanges(adding), blobsOfDocument(before)]).toEqual([named, named]);
  expect(releasedBlobs(before, applyChanges(before, [patch('layers', 'scan', { name: 'Site' })]))).toEqual(
    [],
  );
  expect(releasedBlobs(before, applyChanges(before, [patch('views', 'start', { selections: {} })]))).toEqual([
    second,
  ]);
});
