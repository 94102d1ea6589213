import { isIP } from 'node:net';
import { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { BallroomError } from '#shared/protocol/errors';
import type { Bus } from './bus.ts';

const PING_INTERVAL = 1000;
/** How long Redis may leave a connection unanswered. A value can be a large frame, which takes time to send. */
const NEWS_SILENCE = 3000;
const VALUE_SILENCE = 15_000;

interface Subscription {
  listener(message: string): void;
  listening(): void;
}

function ignore(): void {}

/** What cannot be sent now fails now: late news is worse than none, and a queue would grow without bound. */
function createConnection(url: string, socketTimeout: number): Redis {
  const { protocol, hostname } = new URL(url);
  const isNamed = !isIP(hostname) && !hostname.startsWith('[');
  return new Redis(url, {
    // Hosted services pick the certificate, and often the database, by a name that ioredis would not send.
    ...(protocol === 'rediss:' && { tls: isNamed ? { servername: hostname } : {} }),
    lazyConnect: true,
    connectionName: 'ballroom',
    connectTimeout: 5000,
    socketTimeout,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    autoResendUnfulfilledCommands: false,
    autoResubscribe: false,
    retryStrategy: (attempt) => Math.min(1000, 100 * attempt),
    // After a failover, the old primary refuses writes until it is left.
    reconnectOnError: ({ message }) => message.startsWith('READONLY'),
  });
}

/** `connect` says only that the connection closed. The reason comes before that, as an event. */
function connect(connection: Redis): Promise<void> {
  return new Promise((resolve, reject) => connection.on('error', reject).connect().then(resolve, reject));
}

/** The driver's errors hold the command's arguments, which must stay out of the log. */
function unavailable(reason: string): BallroomError {
  const cause = new Error(`Redis: ${reason}`);
  return new BallroomError('unavailable', 'The server cannot reach its other nodes just now.', { cause });
}

class RedisBus implements Bus {
  readonly shared = true;
  /** Values have a connection of their own, so that a camera never waits behind a live frame. */
  readonly #values: Redis;
  readonly #publisher: Redis;
  readonly #subscriber: Redis;
  readonly #connections: Redis[];
  /** It holds the database's number, which Redis itself applies only to keys. */
  readonly #prefix: string;
  readonly #channels = new Map<string, Set<Subscription>>();
  readonly #log: Logger;
  #pings: NodeJS.Timeout | undefined;

  constructor(url: string, log: Logger) {
    this.#values = createConnection(url, VALUE_SILENCE);
    this.#publisher = createConnection(url, NEWS_SILENCE);
    this.#subscriber = createConnection(url, NEWS_SILENCE);
    this.#connections = [this.#values, this.#publisher, this.#subscriber];
    this.#prefix = `ballroom:${this.#values.options.db}:`;
    this.#log = log;
    this.#subscriber.on('message', (channel, message) => this.#deliver(channel, message));
  }

  get connected(): boolean {
    return this.#connections.every(({ status }) => status === 'ready');
  }

  async open(): Promise<void> {
    await Promise.all(this.#connections.map(connect));
    // An access list may allow a connection, and none of what it is for.
    await this.#publisher.publish(`${this.#prefix}check`, '');
    await this.#values.set(`${this.#prefix}check`, '', 'PX', 1);
    let wasConnected = true;
    const report = (): void => {
      if (this.connected === wasConnected) return;
      wasConnected = this.connected;
      this.#log.warn(wasConnected ? 'Redis is back' : 'Redis is lost');
      for (const [channel, subscriptions] of this.#channels) this.#listen(channel, subscriptions);
    };
    for (const connection of this.#connections) connection.on('ready', report).on('reconnecting', report);
    // A connection that only listens would never find out that Redis has gone silent.
    this.#pings = setInterval(() => this.#subscriber.ping().catch(ignore), PING_INTERVAL).unref();
  }

  publish(channel: string, message: string): void {
    if (this.connected) this.#publisher.publish(this.#prefix + channel, message).catch(ignore);
  }

  subscribe(name: string, listener: (message: string) => void, listening: () => void): () => void {
    const channel = this.#prefix + name;
    const subscription = { listener, listening };
    const subscriptions = this.#channels.get(channel) ?? new Set();
    this.#channels.set(channel, subscriptions.add(subscription));
    this.#listen(channel, [subscription]);
    return () => {
      if (!subscriptions.delete(subscription) || subscriptions.size > 0) return;
      this.#channels.delete(channel);
      this.#subscriber.unsubscribe(channel).catch(ignore);
    };
  }

  async set(key: string, { buffer, byteOffset, length }: Uint8Array, lifetime: number): Promise<void> {
    const value = Buffer.from(buffer, byteOffset, length);
    await this.#ask((redis) => redis.set(this.#prefix + key, value, 'PX', Math.ceil(lifetime)));
  }

  async get(key: string): Promise<Uint8Array | undefined> {
    const value = await this.#ask((redis) => redis.getBuffer(this.#prefix + key));
    // The reply lies at any offset in the driver's buffer, where typed columns could not be laid over it.
    return value ? new Uint8Array(value) : undefined;
  }

  async delete(key: string): Promise<void> {
    await this.#ask((redis) => redis.del(this.#prefix + key));
  }

  async claim(key: string, lifetime: number): Promise<boolean> {
    const reply = await this.#ask((redis) =>
      redis.set(this.#prefix + key, '', 'PX', Math.ceil(lifetime), 'NX'),
    );
    return reply === 'OK';
  }

  /** What has been written, such as a node's goodbye, is still sent. */
  async close(): Promise<void> {
    clearInterval(this.#pings);
    for (const connection of this.#connections) connection.disconnect();
  }

  async #ask<Reply>(command: (redis: Redis) => Promise<Reply>): Promise<Reply> {
    if (!this.connected) throw unavailable('not connected');
    return command(this.#values).catch(({ message }) => Promise.reject(unavailable(message)));
  }

  #listen(channel: string, subscriptions: Iterable<Subscription>): void {
    if (!this.connected) return;
    const waiting = [...subscriptions];
    this.#subscriber.subscribe(channel).then(() => {
      for (const each of waiting) if (this.#channels.get(channel)?.has(each)) each.listening();
    }, ignore);
  }

  #deliver(channel: string, message: string): void {
    for (const { listener } of this.#channels.get(channel) ?? []) {
      try {
        listener(message);
      } catch (err) {
        this.#log.error({ err, channel }, 'news not understood');
      }
    }
  }
}

/** Fails unless Redis answers now. From then on it reconnects by itself. */
export async function openRedisBus(url: string, log: Logger): Promise<Bus> {
  const bus = new RedisBus(url, log);
  await bus.open().catch(async (error) => {
    await bus.close();
    throw error;
  });
  return bus;
}
