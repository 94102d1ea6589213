import { randomBytes } from 'node:crypto';
import pLimit from 'p-limit';
import { expect, test } from 'vitest';
import { Blobs } from '../../../server/blobs/blobs.ts';
import type { BlobStorage } from '../../../server/blobs/storage.ts';

/** More than one page of an S3 listing. */
const MANY = 1010;

/** `create` makes an empty place for blobs, and gives the way to open it as one more node. */
export function blobsContract(create: () => () => BlobStorage): void {
  function twoNodes(roomBytes = 1e9): Blobs[] {
    const open = create();
    return [1, 2].map(() => new Blobs(open(), roomBytes, async () => 0));
  }

  test.each([0, 1, 9e6])(
    'gives another node the %i bytes that were written, in that room alone',
    async (length) => {
      const [here, there] = twoNodes();
      const bytes = randomBytes(length);
      const { hash, isNew } = await here.write('aa', bytes);
      expect(bytes.equals(await there.read('aa', hash))).toBe(true);
      expect([isNew, await there.has('aa', hash), await there.has('bb', hash)]).toEqual([true, true, false]);
      expect(await there.write('aa', bytes)).toEqual({ hash, isNew: false });
      await expect(there.read('bb', hash)).rejects.toMatchObject({ code: 'not-found' });
    },
  );

  test('keeps one whole copy when nodes write the same blob together', async () => {
    const nodes = twoNodes();
    const bytes = randomBytes(200_000);
    const [{ hash }] = await Promise.all([...nodes, ...nodes].map((blobs) => blobs.write('aa', bytes)));
    expect(await nodes[0].storage.list('aa')).toMatchObject([{ hash }]);
    expect(bytes.equals(await nodes[1].read('aa', hash))).toBe(true);
  });

  test('reports a damaged blob, and mends it when it is written again', async () => {
    const [here, there] = twoNodes();
    const bytes = randomBytes(100);
    const { hash } = await here.write('aa', bytes);
    await here.storage.put('aa', hash, randomBytes(100));
    await expect(there.read('aa', hash)).rejects.toMatchObject({ code: 'corrupt' });
    await here.write('aa', bytes);
    expect(bytes.equals(await there.read('aa', hash))).toBe(true);
  });

  test('spares a blob that was written again after its removal was decided', async () => {
    const [here, there] = twoNodes();
    const bytes = randomBytes(100);
    const { hash } = await here.write('aa', bytes);
    const decidedAt = Date.now() + 1;
    await expect.poll(() => Date.now()).toBeGreaterThan(decidedAt + 20);
    await there.write('aa', bytes);
    await here.remove('aa', hash, decidedAt);
    expect(await there.has('aa', hash)).toBe(true);
    await there.remove('aa', hash, Date.now() + 2);
    await here.storage.remove('aa', hash);
    await expect(there.read('aa', hash)).rejects.toMatchObject({ code: 'not-found' });
  });

  test('lists and removes all of a room, and nothing of one whose name starts alike', async () => {
    const [here, there] = twoNodes();
    const names = Array.from({ length: MANY }, (_, index) => String(index).padStart(32, '0'));
    await pLimit(16).map(names, (name) => here.storage.put('aa', name, Uint8Array.of(1, 2, 3)));
    await here.storage.put('aab', names[0], Uint8Array.of(1));
    const listed = await there.storage.list('aa');
    expect(listed.map(({ hash }) => hash).sort()).toEqual(names);
    expect(Math.abs(Date.now() - listed[0].writtenAt)).toBeLessThan(600_000);
    expect(await there.size('aa')).toBe(3 * MANY);
    await there.storage.removeRoom('aa');
    await there.storage.removeRoom('never');
    expect([await here.size('aa'), await here.size('aab')]).toEqual([0, 1]);
  });

  test("counts what other nodes wrote towards a room's limit", async () => {
    const [here, there] = twoNodes(1500);
    await here.write('aa', randomBytes(1000));
    await expect(there.write('aa', randomBytes(1000))).rejects.toMatchObject({ code: 'too-large' });
  });
}
