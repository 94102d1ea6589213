import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { defer } from '#shared/async/deferred';
import { referencedBlobs } from '#shared/chunks/blob-tree';
import { openDataset } from '#shared/chunks/open-dataset';
import { BallroomError } from '#shared/protocol/errors';
import { PIECE_BYTES } from '#shared/protocol/imports';
import { parseLink } from '#shared/protocol/link';
import { replaceLink } from '#shared/sync/api';
import { runImport } from '#shared/sync/imports';
import { addDemo, cancelImport, readAgain, uploadFiles, uploadSource } from '#shared/sync/upload';
import { joinRoom, until } from '../support/server.ts';
import { documentAt, dumpFrame, pointsOf, storedLayer, useTwoNodes } from '../support/ways.ts';

const { nodes, createRoom } = useTwoNodes();
const file = (name: string, content: string | Uint8Array) => new File([content], name);
const TABLE = 'x,y,z,u,v\n1,2,3,10,20\n4,5,6,40,50\n';
const dump = (frames: number, count: number) =>
  Array.from({ length: frames }, (_, step) => dumpFrame(step, count)).join('');
/** Quick to send and slow to read, since each of its many frames is a write to disk. */
const LONG = file('long.dump', dump(30_000, 2));

describe('an upload', () => {
  it('goes in small pieces over several nodes, survives lost requests, and leaves only the layer', async () => {
    const room = await createRoom();
    const sizes = [];
    const request = async (path, init) => {
      sizes.push(new Blob([init.body]).size);
      const response = await room.request(path, init);
      if (sizes.length % 3 === 0) throw new BallroomError('unreachable', 'The answer was lost.');
      return response;
    };
    const shares = { uploading: [], reading: [] };
    const [result] = await uploadFiles({ request }, [file('run.dump', dump(8, 40_000))], {
      onProgress: ({ stage, share }) => shares[stage].push(share),
    });

    expect(result).toMatchObject({ name: 'run.dump', balls: 40_000, frames: 8 });
    expect(Math.max(...sizes)).toBe(PIECE_BYTES);
    expect(shares.uploading.at(-1)).toBe(1);
    expect((await pointsOf(await storedLayer(room.links.view, 'run.dump'), 7))[1]).toEqual([1, 62, 7]);
    const { blobs } = nodes[0].context;
    const needed = await referencedBlobs(
      (await documentAt(room.links.view)).layers[result.layer].manifest,
      blobs.of(room.id).readBlob,
    );
    const left = await Promise.all(
      (await room.blobNames()).filter((hash) => !needed.has(hash)).map((hash) => blobs.read(room.id, hash)),
    );
    expect(left.filter((bytes) => bytes.length > 100_000)).toEqual([]);
  });

  it('shows its first frames while the rest is read, and can be cancelled from another node', async () => {
    const room = await createRoom();
    const [viewer, editor] = [await joinRoom(room.links.view), await joinRoom(room.far)];
    const outcome = uploadFiles(editor, [LONG]).catch((error) => error);
    await until(viewer, () => viewer.notices[0]?.manifest);
    const [notice] = viewer.notices;
    expect(await pointsOf(await openDataset(notice.manifest, viewer.readBlob))).toEqual([
      [0, 0, 0],
      [1, 62, 0],
    ]);
    expect(viewer.document.layers).toEqual({});

    await cancelImport(await joinRoom(room.links.edit), notice.layer);
    expect(await outcome).toMatchObject({ code: 'cancelled' });
    await until(viewer, () => viewer.notices.length === 0);
    expect((await documentAt(room.links.view)).layers).toEqual({});
    expect(await room.blobNames()).toEqual([]);
  });

  it('ends when the link that it came by is replaced, also on another node', async () => {
    const room = await createRoom();
    const viewer = await joinRoom(room.links.view);
    const outcome = uploadFiles(await joinRoom(room.far), [LONG]).catch((error) => error);
    await until(viewer, () => viewer.notices[0]?.manifest);
    await replaceLink(parseLink(room.links.owner), 'edit');

    expect((await outcome).code).toMatch(/link-replaced|unauthorised/);
    await until(viewer, () => viewer.notices[0]?.error?.includes('replaced this link'));
    expect((await documentAt(room.links.view)).layers).toEqual({});
  });

  it('holds up no other room', async () => {
    const [busy, other] = [await createRoom(), await createRoom()];
    const stop = new AbortController();
    let ended = false;
    const reading = defer();
    const outcome = uploadFiles(busy, [LONG], {
      signal: stop.signal,
      onProgress: ({ stage, share }) => stage === 'reading' && share > 0 && reading.resolve(),
    })
      .catch((error) => error)
      .finally(() => {
        ended = true;
      });
    await reading.promise;
    expect(await uploadFiles(other, [file('a.csv', TABLE)])).toMatchObject([{ balls: 2 }]);
    expect(ended).toBe(false);
    stop.abort();
    expect(await outcome).toMatchObject({ name: 'AbortError' });
    await expect.poll(busy.blobNames).toEqual([]);
  });

  it('leaves nothing when it is cancelled between pieces', async () => {
    const room = await createRoom();
    const stop = new AbortController();
    async function* open() {
      yield new Uint8Array(PIECE_BYTES).fill(1);
      await new Promise((resolve) => stop.signal.addEventListener('abort', resolve));
      yield new Uint8Array(PIECE_BYTES).fill(2);
    }
    const upload = uploadFiles(room, [{ name: 'a.csv', size: 2 * PIECE_BYTES, open }], {
      signal: stop.signal,
      onProgress: ({ share }) => share > 0 && stop.abort(),
    });
    await expect(upload).rejects.toMatchObject({ name: 'AbortError' });
    expect(await room.blobNames()).toEqual([]);
  });

  it('outlasts the cancelled upload of the same file, whose pieces it shared', async () => {
    const room = await createRoom();
    const twice = file('twice.dump', dump(4, 40_000));
    let cancelled = false;
    async function request(path, init) {
      if (path === 'imports' && !cancelled) {
        cancelled = true;
        const stop = new AbortController();
        const onProgress = ({ share }) => share > 0 && stop.abort();
        await uploadFiles(room, [twice], { signal: stop.signal, onProgress }).catch(() => {});
      }
      return room.request(path, init);
    }
    expect(await uploadFiles({ request }, [twice])).toMatchObject([{ balls: 40_000, frames: 4 }]);
  });

  it.each([
    ['in a draft', (draft) => `blobs?draft=${draft}`],
    ['with plain requests', () => 'blobs'],
  ])('leaves the pieces that a slower upload of the same bytes has sent %s', async (_, pathOf) => {
    const room = await createRoom();
    const same = file('same.dump', dump(8, 40_000));
    const request = (path, init) => room.request(path.startsWith('blobs') ? pathOf('slow') : path, init);
    const slow = await uploadSource({ request }, same, { draft: 'slow' });
    await uploadFiles(room, [same]);
    expect(
      await runImport(room, { from: 'file', layer: 'slow', file: slow }, { draft: 'slow' }),
    ).toMatchObject({ frames: 8 });
  });

  it('says in one line why a file is broken, and leaves the room as it was, shared chunks included', async () => {
    const room = await createRoom();
    const viewer = await joinRoom(room.links.view);
    await uploadFiles(room, [file('good.dump', dump(1, 50))]);
    const [before, blobs] = [await documentAt(room.links.view), await room.blobNames()];
    const broken = file(
      'bad.dump',
      dump(3, 50) + dumpFrame(3).replace('ATOMS\n2', 'ATOMS\nmany') + dumpFrame(4),
    );

    const error = await uploadFiles(room, [broken]).catch((error) => error);
    expect(error).toMatchObject({
      code: 'unreadable',
      message: expect.stringMatching(/^bad\.dump, line \d+: [^\n]+$/),
    });
    await until(viewer, () => viewer.notices[0]?.error === error.message);
    expect(await documentAt(room.links.view)).toEqual(before);
    expect(await room.blobNames()).toEqual(blobs);
  });

  it('refuses a small gzip that expands without end', async () => {
    const bomb = file('bomb.csv.gz', gzipSync(Buffer.alloc(60e6, '\n')));
    await expect(uploadFiles(await createRoom(), [bomb])).rejects.toMatchObject({ code: 'unreadable' });
  });

  it("names no file on the server's disk without the local key", async () => {
    const own = { name: 'a.csv', size: 1, path: import.meta.filename };
    await expect(
      runImport(await createRoom(), { from: 'file', layer: 'a', file: own }),
    ).rejects.toMatchObject({ code: 'forbidden' });
    const uploaded = { name: 'a.dump', size: 0, pieces: [] };
    await expect(
      runImport(await createRoom(), { from: 'file', layer: 'a', file: uploaded, parts: [own] }),
    ).rejects.toMatchObject({ code: 'forbidden' });
  });
});

it('makes one layer of numbered dumps', async () => {
  const files = [file('step.10.dump', dump(2, 7)), file('step.9.dump', dump(3, 5))];
  expect(await uploadFiles(await createRoom(), files)).toMatchObject([
    { name: 'step.9.dump', balls: 5, frames: 5 },
  ]);
});

it("changes a table's columns with no second upload, and keeps its layer when the new ones are wrong", async () => {
  const room = await createRoom();
  const [{ layer }] = await uploadFiles(room, [file('a.csv', TABLE)]);
  await readAgain(room, layer, { columns: ['u', 'v', 'x'] });
  expect(await pointsOf(await storedLayer(room.links.view, 'a.csv'))).toEqual([
    [10, 20, 1],
    [40, 50, 4],
  ]);

  await expect(readAgain(room, layer, { columns: ['u', 'v', 'w'] })).rejects.toThrow(/a\.csv.*"w"/);
  await readAgain(room, layer, { columns: ['z', 'y', 'x'] });
  expect(await pointsOf(await storedLayer(room.links.view, 'a.csv'))).toEqual([
    [3, 2, 1],
    [6, 5, 4],
  ]);
});

it('makes a demo with its style and motion, and names the demos when asked for another', async () => {
  const room = await createRoom();
  const { layer } = await addDemo(room, 'cube');
  const { layers, styles } = await documentAt(room.links.view);
  expect(layers[layer].spin.rate.some(Boolean)).toBe(true);
  expect(styles[layer]).toMatchObject({ sorted: true });
  await expect(addDemo(room, 'teapot')).rejects.toThrow(/field, cube/);
});
