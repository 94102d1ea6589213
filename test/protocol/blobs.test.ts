import { createHash } from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { referencedBlobs } from '#shared/chunks/blob-tree';
import { readManifest } from '#shared/chunks/manifest';
import { encodeIndex } from '#shared/chunks/writing/encode-index';
import { createLayer } from '#shared/room/document';
import { inDraft } from '#shared/sync/draft';
import { collectRoom, sweep } from '../../server/rooms/collector.ts';
import { addLayer, noteBy, put, remove, storeBalls } from '../support/records.ts';
import { joinRoom, serverForTest } from '../support/server.ts';

async function roomOnDisk() {
  const server = await serverForTest({ logLevel: 'silent' });
  const { id, links } = await server.createRoom();
  const directory = join(server.context.dataDirectory, 'blobs', id);
  const editor = await joinRoom(links.edit);
  return {
    id,
    editor,
    context: server.context,
    directory,
    pathOf: (hash: string) => join(directory, hash),
    stored: () => new Set(readdirSync(directory)),
    ageAll: () => {
      for (const name of readdirSync(directory)) utimesSync(join(directory, name), 1, 1);
    },
  };
}

test('B1: a blob is named by its hash, and comes gzipped and cacheable, or plain to a client that asks', async () => {
  const { editor } = await roomOnDisk();
  const bytes = new TextEncoder().encode('<script>balls</script>'.repeat(1000));
  const hash = await editor.writeBlob(bytes);
  const packed = await editor.request(`blobs/${hash}`);
  const plain = await editor.request(`blobs/${hash}`, { headers: { 'accept-encoding': 'identity' } });

  expect(hash).toBe(createHash('sha256').update(bytes).digest('hex').slice(0, 32));
  expect(Object.fromEntries(packed.headers)).toMatchObject({
    'content-encoding': 'gzip',
    'content-type': 'application/octet-stream',
    'cache-control': 'private, max-age=31536000, immutable',
  });
  expect(plain.headers.has('content-encoding')).toBe(false);
  for (const response of [packed, plain]) expect(new Uint8Array(await response.arrayBuffer())).toEqual(bytes);
  await expect(editor.request('blobs/..%2F..%2Fballroom.db')).rejects.toMatchObject({ code: 'not-found' });
});

test('B2: a missing, flipped, cut or swapped chunk is reported and not sent, and writing it again mends it', async () => {
  const { editor, pathOf } = await roomOnDisk();
  const bytes = Uint8Array.from({ length: 500 }, (_, index) => index * index);
  const [hash, other] = [await editor.writeBlob(bytes), await editor.writeBlob(Uint8Array.of(1))];
  const path = pathOf(hash);
  const flip = (at: number) =>
    writeFileSync(
      path,
      readFileSync(path).map((byte, index) => (index === at ? byte ^ 1 : byte)),
    );
  const damages: [() => void, string][] = [
    [() => rmSync(path), 'not-found'],
    [() => flip(3), 'corrupt'],
    [() => flip(40), 'corrupt'],
    [() => truncateSync(path, 30), 'corrupt'],
    [() => truncateSync(path, 0), 'corrupt'],
    [() => copyFileSync(pathOf(other), path), 'corrupt'],
  ];
  for (const [damage, code] of damages) {
    damage();
    await expect(editor.readBlob(hash)).rejects.toMatchObject({ code });
    await editor.writeBlob(bytes);
    expect(await editor.readBlob(hash)).toEqual(bytes);
  }
});

test('B3: old blobs that nothing names are collected; named, recent and undoable ones are not', async () => {
  const { id, editor, context, pathOf, stored, ageAll } = await roomOnDisk();
  const named = (manifest: string) => referencedBlobs(manifest, editor.readBlob);
  const [kept, deleted] = [
    await named(await addLayer(editor, 'kept', 1)),
    await named(await addLayer(editor, 'deleted', 2)),
  ];
  const [selected, inView] = [
    await editor.writeBlob(Uint8Array.of(1)),
    await editor.writeBlob(Uint8Array.of(2)),
  ];
  const { author, camera } = noteBy(editor);
  const selection = (ids: string) => ({ author, layer: 'kept', ids, count: 1, effect: 'hide' });
  const view = {
    name: '',
    caption: '',
    order: 0,
    camera,
    frame: 0,
    styles: {},
    selections: { a: selection(inView) },
  };
  await editor.edit([
    put('selections', 'a', selection(selected)),
    put('views', 'v', view),
    remove('layers', 'deleted'),
  ]);
  await storeBalls(editor, 3);
  await editor.writeBlob(Uint8Array.of(3));
  writeFileSync(pathOf('left.by-a-crash'), '');
  ageAll();
  const renewed = await editor.writeBlob(Uint8Array.of(3));

  await sweep(context, Date.now() + 1);
  expect(stored()).toEqual(new Set([...kept, ...deleted, selected, inView, renewed]));

  await collectRoom({ ...context, limits: { ...context.limits, blobGrace: -1000 } }, id);
  expect(stored()).toEqual(new Set([...kept, selected, inView]));
});

test.each([
  ['cut short', (path) => truncateSync(path, 20)],
  ['lost', (path) => rmSync(path)],
])(
  'B3: a manifest that is %s keeps its chunks, and stops no collection of later blobs',
  async (_, damage) => {
    const { id, editor, context, pathOf, stored, ageAll } = await roomOnDisk();
    const manifest = await addLayer(editor, 'one');
    const [bytes, chunks] = [
      await editor.readBlob(manifest),
      await referencedBlobs(manifest, editor.readBlob),
    ];
    damage(pathOf(manifest));
    ageAll();
    await collectRoom(context, id);
    ageAll();
    const garbage = await editor.writeBlob(Uint8Array.of(1));
    utimesSync(pathOf(garbage), 2, 2);
    await collectRoom(context, id);
    expect(stored()).not.toContain(garbage);
    await expect(editor.request('export')).rejects.toThrow('The data of the layer "one" is damaged');

    await editor.writeBlob(bytes);
    await collectRoom(context, id);
    expect(stored()).toEqual(chunks);
  },
);

test('B4: the blobs of an open draft outlast the grace period, and those of a closed one do not', async () => {
  const { id, editor, context, stored, ageAll } = await roomOnDisk();
  await inDraft(editor, async (writeBlob) => {
    const manifest = await storeBalls({ writeBlob });
    ageAll();
    await collectRoom(context, id);
    expect(stored()).toEqual(await referencedBlobs(manifest, editor.readBlob));
  });
  await collectRoom(context, id);
  expect(stored()).toEqual(new Set());
});

test('E8: a layer takes only a whole manifest whose chunks are in the room', async () => {
  const { editor, pathOf } = await roomOnDisk();
  const good = await storeBalls(editor);
  const manifest = await readManifest(good, editor.readBlob);
  const [frame] = manifest.lastPage.frames;
  const withFrames = (frames) => encodeIndex({ ...manifest, lastPage: { ...manifest.lastPage, frames } });
  const add = (hash) => editor.edit([put('layers', 'one', createLayer('one', hash, 1))]);
  for (const junk of [
    Uint8Array.of(1, 2, 3),
    await editor.readBlob(frame.positions[0]),
    encodeIndex({ ...manifest, description: { ...manifest.description, kind: 'atoms' } }),
    withFrames([]),
    withFrames([{ ...frame, cell: [10, 10, 10] }]),
    withFrames([{ ...frame, count: 1e6 }]),
    withFrames([{ ...frame, ids: 7 }]),
  ]) {
    await expect(add(await editor.writeBlob(junk))).rejects.toMatchObject({ code: 'invalid' });
  }
  rmSync(pathOf(frame.positions[0]));
  await expect(add(good)).rejects.toMatchObject({ code: 'not-found' });
  expect(editor.document.layers).toEqual({});
});

test('B3: what an import writes after its room was deleted is collected, and the log is trimmed to its snapshot', async () => {
  const { id, editor, context, directory } = await roomOnDisk();
  const hasty = { ...context, limits: { ...context.limits, blobGrace: -1000, logRetention: -1000 } };
  for (const name of ['a', 'b', 'c'])
    await editor.edit([put('notes', name, noteBy(editor, 'x'.repeat(4000)))]);
  await collectRoom(hasty, id);
  expect((await context.store.log(id).entriesAfter(0)).map(({ seq }) => seq)).toEqual([3]);

  await context.rooms.delete(id);
  await context.blobs.write(id, Uint8Array.of(1));
  await sweep(hasty, Date.now() + 1);
  expect(existsSync(directory)).toBe(false);
});
