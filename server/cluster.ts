import type { Logger } from 'pino';
import { BallroomError } from '#shared/protocol/errors';
import { randomId } from '#shared/room/ids';
import { Blobs } from './blobs/blobs.ts';
import { openDirectoryStorage } from './blobs/directory.ts';
import { openS3Storage } from './blobs/s3.ts';
import type { BlobStorage } from './blobs/storage.ts';
import { openRedisBus } from './bus/redis.ts';
import type { ClusterOptions, ClusterSettings } from './cluster-settings.ts';
import type { Backends } from './rooms/services.ts';
import { openPostgres } from './store/postgres.ts';
import { Store } from './store/store.ts';

/** Beside the rooms' folders, whose names are hexadecimal. */
const MARKERS = 'cluster';

/** A failed fetch hides its reason in a cause, and a host with several addresses has one for each. */
function reasonOf(error: Error): string {
  const inner = error instanceof AggregateError ? error.errors[0] : error.cause;
  return inner instanceof Error ? reasonOf(inner) : error.message.replace(/\.$/, '');
}

/** Only the text goes on, since a driver's error can carry the address that it was given. */
function blame(option: keyof ClusterOptions): (error: Error) => never {
  return (error) => {
    if (error instanceof BallroomError) throw error;
    throw new BallroomError('unavailable', `--${option} cannot be used: ${reasonOf(error)}.`);
  };
}

/**
 * A node whose blobs are its own would take uploads that the others cannot serve. So each writes a marker,
 * the database keeps the name of the first, and a node that cannot find that one does not start.
 */
async function checkShared(storage: BlobStorage, store: Store): Promise<void> {
  const own = randomId(16);
  await storage.put(MARKERS, own, Buffer.from('A Ballroom cluster knows its blobs by this file.\n'));
  const first = await store.agreeOn('blobs', own);
  if (first !== own) await storage.remove(MARKERS, own);
  await storage.list(MARKERS);
  if (await storage.get(MARKERS, first)) return;
  const remedy = 'Give every node the same bucket and prefix, or the same shared directory.';
  throw new BallroomError('invalid', `--blobs is not where this database's blobs are kept. ${remedy}`);
}

export async function openCluster(
  settings: ClusterSettings,
  roomBytes: number,
  log: Logger,
): Promise<Backends> {
  const storage =
    typeof settings.blobs === 'string' ? openDirectoryStorage(settings.blobs) : openS3Storage(settings.blobs);
  const store = await openPostgres(settings.database).then(Store.open).catch(blame('database'));
  try {
    await checkShared(storage, store).catch(blame('blobs'));
    const bus = await openRedisBus(settings.redis, log).catch(blame('redis'));
    return { store, bus, blobs: new Blobs(storage, roomBytes, store.logBytes) };
  } catch (error) {
    await store.close();
    throw error;
  }
}
