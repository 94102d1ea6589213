import { randomId } from '#shared/room/ids';
import { startPostgres } from './postgres.ts';
import { startRedis } from './redis.ts';
import { startSeaweed } from './seaweed.ts';

/** Waits for things that start together. If one fails, the others are stopped. */
export async function allOrNone<Started extends { stop(): Promise<unknown> }[]>(
  starting: [...{ [Index in keyof Started]: Promise<Started[Index]> }],
): Promise<Started> {
  return (await Promise.all(starting).catch(async (error) => {
    await Promise.allSettled(starting.map(async (each) => (await each).stop()));
    throw error;
  })) as Started;
}

/** All that a cluster's nodes share. */
export async function startServers() {
  const [postgres, redis, seaweed] = await allOrNone([startPostgres(), startRedis(), startSeaweed()]);
  return {
    postgres,
    redis,
    seaweed,
    /** For the nodes of a new, empty cluster. */
    async options() {
      return {
        database: await postgres.createDatabase(),
        redis: redis.url,
        blobs: seaweed.urlOf(randomId()),
      };
    },
    async stop(): Promise<void> {
      await Promise.all([postgres.stop(), redis.stop(), seaweed.stop()]);
    },
  };
}

export type Servers = Awaited<ReturnType<typeof startServers>>;
