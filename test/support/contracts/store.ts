import { expect, onTestFinished, test } from 'vitest';
import type { Database } from '../../../server/store/database.ts';
import type { Entry } from '../../../server/store/room-log.ts';
import { Store } from '../../../server/store/store.ts';
import { MIGRATIONS } from '../../../server/store/tables.ts';

/** NUL, a lone surrogate, quotes and an emoji. */
const AWKWARD = `a\0b\ud800'"; drop table rooms; -- 🎱`;
const FAR_AHEAD = 2 ** 50;

function entry(seq: number, fields: Partial<Entry> = {}): Entry {
  return {
    seq,
    client: 'ada',
    n: seq,
    at: 1000 * seq,
    changes: [],
    released: [],
    ...fields,
  };
}

/** `create` makes an empty database, and gives the way to connect to it. */
export function storeContract(create: () => Promise<() => Database | Promise<Database>>): void {
  async function withRoom() {
    const connect = await create();
    const open = async () => {
      const store = await Store.open(await connect());
      onTestFinished(() => store.close());
      return store;
    };
    const store = await open();
    await store.createRoom('room', 'Room', 'start');
    const append = (...entries: Entry[]) => store.transact('room', (log) => log.append(entries, 'Room'));
    return { store, open, append, log: store.log('room') };
  }

  test('keeps its key, its rooms and their logs when opened again', async () => {
    const { store, open, append } = await withRoom();
    await append(entry(1), entry(2));
    await store.close();
    const again = await open();
    expect(again.key).toBe(store.key);
    expect(await again.log('room').snapshot()).toEqual({ seq: 0, state: 'start' });
    expect(await again.log('room').entriesAfter(0)).toEqual([entry(1), entry(2)]);
    expect(await again.log('other').head()).toBeUndefined();
  });

  test('gives back any text, and times as exact numbers', async () => {
    const { store, log } = await withRoom();
    const written = entry(1, {
      at: 1_798_893_980_009.25,
      changes: [{ type: 'settings', fields: { name: AWKWARD } }],
      released: ['a', 'b'],
    });
    await store.transact('room', (locked) => locked.append([written], AWKWARD));
    await store.createRoom('named', AWKWARD, '', AWKWARD);
    expect(await log.entriesAfter(0)).toEqual([written]);
    expect(await store.listRooms()).toContainEqual(
      expect.objectContaining({ id: 'room', name: AWKWARD, seq: 1, updatedAt: written.at }),
    );
    expect(await store.listRooms(AWKWARD)).toMatchObject([{ id: 'named', name: AWKWARD }]);
  });

  test('lets transactions on one room take turns', async () => {
    const { store, log } = await withRoom();
    const next = () => store.transact('room', (locked, head) => locked.append([entry(head.seq + 1)], 'Room'));
    await Promise.all(Array.from({ length: 30 }, next));
    expect((await log.entriesAfter(0)).map(({ seq }) => seq)).toEqual(
      Array.from({ length: 30 }, (_, at) => at + 1),
    );
  });

  test('leaves nothing of a transaction that fails', async () => {
    const { store, log, append } = await withRoom();
    const failing = store.transact('room', async (locked) => {
      await locked.append([entry(1)], 'Renamed');
      throw new Error('Changed my mind');
    });
    await expect(failing).rejects.toThrow('Changed my mind');
    expect(await log.head()).toMatchObject({ seq: 0, logBytes: 0 });
    await append(entry(1));
    await expect(append(entry(2), entry(1))).rejects.toThrow();
    expect(await log.entriesAfter(0)).toEqual([entry(1)]);
  });

  test("keeps each client's receipt, and counts the log's size as it grows and is pruned", async () => {
    const { store, log, append } = await withRoom();
    const rejections = [{ code: 'forbidden', message: AWKWARD, n: 1, seq: 0 } as const];
    const first = new Map([['ada', { n: 1, rejections: [] }]]);
    const second = new Map([
      ['ada', { n: 2, rejections }],
      ['bo', { n: 1, rejections: [] }],
    ]);
    await log.saveReceipts(first, new Map());
    await log.saveReceipts(second, first);
    expect(await log.receipts(['ada', 'bo', 'cy'])).toEqual(second);

    const ofReceipts = await store.logBytes('room');
    await append(entry(1, { changes: [{ type: 'settings', fields: { name: '🎱'.repeat(100) } }] }));
    const grown = await store.logBytes('room');
    expect(grown - ofReceipts).toBeGreaterThan(400);
    await log.prune(FAR_AHEAD);
    expect(await store.logBytes('room')).toBe(grown);
    await log.saveSnapshot({ seq: 1, state: 'later' });
    await log.prune(FAR_AHEAD);
    expect(await store.logBytes('room')).toBe(ofReceipts);
  });

  test('prunes only the entries that are both old and in the snapshot', async () => {
    const { log, append } = await withRoom();
    await append(entry(1, { released: ['a'] }), entry(2, { released: ['b'] }), entry(3));
    await log.saveSnapshot({ seq: 2, state: 'later' });
    expect(await log.releasedSince(2000)).toEqual(['b']);
    await log.prune(2000);
    expect(await log.entriesAfter(0)).toMatchObject([{ seq: 2 }, { seq: 3 }]);
    await log.prune(FAR_AHEAD);
    expect(await log.entriesAfter(0)).toMatchObject([{ seq: 3 }]);
  });

  test('keeps the generations of links', async () => {
    const { log } = await withRoom();
    const generations = { owner: 0, edit: 2, comment: 3, view: 1, pictures: 0 };
    await log.saveGenerations(generations);
    expect(await log.head()).toEqual({ seq: 0, generations, logBytes: 0 });
  });

  test('hides an erased room, and hands it to one collector', async () => {
    const { store, log, append } = await withRoom();
    await append(entry(1));
    await store.deletions.mark('room');
    expect([await log.head(), await store.listRooms()]).toEqual([undefined, []]);
    await store.deletions.finish();
    expect([await log.snapshot(), await log.entriesAfter(0)]).toEqual([undefined, []]);
    const claims = await Promise.all([1, 2, 3].map(() => store.claimForCollection(FAR_AHEAD)));
    expect(claims.filter(Boolean)).toEqual([{ id: 'room', deletedAt: expect.any(Number) }]);
    await store.forgetDeletedRoom('room');
    expect(await store.claimForCollection(2 * FAR_AHEAD)).toBeUndefined();
  });

  test("keeps the newest of each layer's journal, until it is removed or its room erased", async () => {
    const { store } = await withRoom();
    const { journal } = store;
    await journal.write('room', 'map', { parts: 1 });
    await journal.write('room', 'map', { parts: 2, request: AWKWARD });
    await journal.write('room', 'scan', {});
    await journal.remove('room', 'scan');
    expect(await journal.list()).toEqual([{ room: 'room', layer: 'map' }]);
    expect(await journal.read('room', 'map')).toEqual({ parts: 2, request: AWKWARD });
    await store.deletions.mark('room');
    await store.deletions.finish();
    expect(await journal.read('room', 'map')).toBeUndefined();
  });

  test('agrees on the first value offered', async () => {
    const { store } = await withRoom();
    const agreed = await Promise.all(['a', 'b', 'c'].map((value) => store.agreeOn('letter', value)));
    expect(new Set(agreed).size).toBe(1);
    expect(await store.agreeOn('letter', 'd')).toBe(agreed[0]);
  });

  test('refuses a database that a newer version has migrated, which still opens it', async () => {
    const { store, open } = await withRoom();
    await store.close();
    async function asNewerVersion(): Promise<unknown> {
      MIGRATIONS['9999-later'] = { up: async () => {} };
      const newer = await open().finally(() => delete MIGRATIONS['9999-later']);
      return newer.listRooms().finally(() => newer.close());
    }
    const rooms = await asNewerVersion();
    await expect(open()).rejects.toMatchObject({ code: 'newer-data' });
    expect(await asNewerVersion()).toEqual(rooms);
  });
}
