import { randomBytes } from 'node:crypto';
import { pino } from 'pino';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { randomId } from '#shared/room/ids';
import { Blobs } from '../../server/blobs/blobs.ts';
import { parseBucket } from '../../server/blobs/bucket.ts';
import { openS3Storage } from '../../server/blobs/s3.ts';
import { openRedisBus } from '../../server/bus/redis.ts';
import { openPostgres } from '../../server/store/postgres.ts';
import { Store } from '../../server/store/store.ts';
import { startPgBouncer } from '../support/cluster/pgbouncer.ts';
import { query } from '../support/cluster/postgres.ts';
import { type Servers, startServers } from '../support/cluster/servers.ts';
import { blobsContract } from '../support/contracts/blobs.ts';
import { busContract, listen } from '../support/contracts/bus.ts';
import { storeContract } from '../support/contracts/store.ts';

let servers: Servers;
let bouncer: Awaited<ReturnType<typeof startPgBouncer>>;

beforeAll(async () => {
  servers = await startServers();
  bouncer = await startPgBouncer(servers.postgres.port);
});
afterAll(() => Promise.all([servers?.stop(), bouncer?.stop()]));

describe.each(['direct', 'behind PgBouncer'])('a store on Postgres, %s', (way) => {
  const createDatabase = async () => {
    const url = await servers.postgres.createDatabase();
    return way === 'direct' ? url : bouncer.reroute(url);
  };

  async function openStore(url: string): Promise<Store> {
    const store = await Store.open(await openPostgres(url));
    onTestFinished(() => store.close());
    return store;
  }

  storeContract(async () => {
    const url = await createDatabase();
    return () => openPostgres(url);
  });

  test('is migrated once by nodes that start together', async () => {
    for (let round = 0; round < 5; round++) {
      const url = await createDatabase();
      const stores = await Promise.all(Array.from({ length: 6 }, () => openStore(url)));
      expect(new Set(stores.map(({ key }) => key)).size).toBe(1);
      await Promise.all(stores.map((store) => store.close()));
    }
  });

  test('takes a room back from a node that freezes in mid-transaction', async () => {
    const url = await createDatabase();
    const [frozen, other] = [await openStore(url), await openStore(url)];
    await frozen.createRoom('room', 'Room', '');
    const generations = { owner: 1, edit: 1, comment: 1, view: 1, pictures: 1 };
    const stuck = frozen.transact('room', async (log) => {
      await log.saveGenerations(generations);
      expect(await other.transact('room', async (_log, head) => head.generations.owner)).toBe(0);
    });
    await expect(stuck).rejects.toThrow(/connection|queryable/i);
    expect((await frozen.log('room').head()).generations.owner).toBe(0);
  });

  test('outlives its idle connections', async () => {
    const url = await createDatabase();
    const store = await openStore(url);
    const own = "application_name = 'ballroom' and datname = current_database() and pid <> pg_backend_pid()";
    await query(url, `select pg_terminate_backend(pid) from pg_stat_activity where ${own}`);
    await expect.poll(() => store.listRooms()).toEqual([]);
  });
});

describe('a bus on Redis', () => {
  async function openBus(database = 0) {
    const bus = await openRedisBus(`${servers.redis.url}/${database}`, pino({ level: 'silent' }));
    onTestFinished(() => bus.close());
    return bus;
  }

  busContract(() => Promise.all([openBus(), openBus()]));

  test('keeps clusters on different database numbers apart', async () => {
    const [one, two] = await Promise.all([openBus(1), openBus(2)]);
    const [first, second] = await Promise.all([listen(one, 'a'), listen(two, 'a')]);
    one.publish('a', 'for one');
    await expect.poll(() => first.heard).toEqual(['for one']);
    two.publish('a', 'for two');
    await expect.poll(() => second.heard).toEqual(['for two']);
  });

  test('sends its last words before it closes', async () => {
    const [leaving, staying] = await Promise.all([openBus(), openBus()]);
    const { heard } = await listen(staying, 'a');
    leaving.publish('a', 'goodbye');
    await leaving.close();
    await expect.poll(() => heard).toEqual(['goodbye']);
  });

  test('notices a Redis that has gone silent, fails at once, and subscribes again afterwards', async () => {
    const bus = await openBus();
    const heard = [];
    bus.subscribe(
      'a',
      (message) => heard.push(message),
      () => bus.publish('a', 'listening'),
    );
    await expect.poll(() => heard).toEqual(['listening']);
    servers.redis.daemon.signal('SIGSTOP');
    onTestFinished(() => servers.redis.daemon.signal('SIGCONT'));
    await expect.poll(() => bus.connected).toBe(false);
    bus.publish('a', 'stale');
    await expect(bus.get('key')).rejects.toMatchObject({ code: 'unavailable' });
    servers.redis.daemon.signal('SIGCONT');
    await expect.poll(() => heard).toEqual(['listening', 'listening']);
  });
});

describe('blobs on S3', () => {
  const bucket = () => parseBucket(new URL(servers.seaweed.urlOf(`some/${randomId()}`)), {});

  blobsContract(() => {
    const shared = bucket();
    return () => openS3Storage(shared);
  });

  test('are on a server that checks signatures', async () => {
    const signed = bucket();
    await openS3Storage(signed).put('aa', 'name', Uint8Array.of(1));
    const wrong = openS3Storage({
      ...signed,
      credentials: { ...signed.credentials, secretAccessKey: 'wrong' },
    });
    await expect(wrong.get('aa', 'name')).rejects.toThrow('403 SignatureDoesNotMatch');
    await expect(wrong.put('aa', 'name', Uint8Array.of(2))).rejects.toThrow('403 SignatureDoesNotMatch');
    await expect(wrong.list('aa')).rejects.toThrow('403 SignatureDoesNotMatch');
    expect((await fetch(`${signed.url}${signed.prefix}aa/name`)).status).toBe(403);
  });

  test('are served from memory once read, and never taken for missing when S3 is away', async () => {
    const blobs = new Blobs(openS3Storage(bucket()), 1e9, async () => 0);
    const [read, unread] = await Promise.all([1, 2].map(() => blobs.write('aa', randomBytes(100))));
    const bytes = await blobs.read('aa', read.hash);
    await servers.seaweed.daemon.stop('SIGKILL');
    expect(await blobs.read('aa', read.hash)).toEqual(bytes);
    await expect(blobs.read('aa', unread.hash)).rejects.toMatchObject({ code: 'unavailable' });
    await expect(blobs.has('aa', unread.hash)).rejects.toMatchObject({ code: 'unavailable' });
  });
});
