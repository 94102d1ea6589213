import { once, setMaxListeners } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type DestinationStream, type LevelWithSilent, pino } from 'pino';
import { formatServerLink, type ServerLink } from '#shared/protocol/link';
import type { Role } from '#shared/room/document';
import { linksOf } from '#shared/sync/api';
import { type Backends, closeBackends, openBackends } from './backends.ts';
import { type ClusterOptions, clusterSettings } from './cluster-settings.ts';
import { createApp } from './http/app.ts';
import { addressesOf, listen } from './http/listen.ts';
import { startIntake } from './intake/start.ts';
import { Jobs } from './jobs/jobs.ts';
import { Backlog } from './rooms/backlog.ts';
import { keepCollecting } from './rooms/collector.ts';
import type { ServerContext } from './rooms/context.ts';
import { noRoom } from './rooms/ledger.ts';
import { DEFAULT_LIMITS, type Limits } from './rooms/limits.ts';
import { Rooms, shuttingDown } from './rooms/rooms.ts';
import { serverSecret } from './rooms/secrets.ts';
import { NO_COUNTS, type Services } from './rooms/services.ts';
import { createOriginCheck } from './socket/origins.ts';
import { createSockets } from './socket/sockets.ts';

export type { Limits };

export interface ServerOptions extends ClusterOptions {
  /** The default, 0, takes any free one. */
  port?: number;
  /** The default is 127.0.0.1. */
  host?: string;
  /** Where rooms are kept. Without one, or a cluster, they last only until the server closes. */
  data?: string;
  /** The address that people use, when the server is behind a proxy. */
  publicUrl?: string;
  /** Other origins whose pages may call the server. Their host names may also be used to reach it. */
  allowOrigins?: string[];
  limits?: Partial<Limits>;
  /** The default is `warn`. */
  logLevel?: LevelWithSilent;
  /** Gets a line of JSON for each event. The default is standard error. */
  logStream?: DestinationStream;
  /** Lets the server change V8's settings, which hold for the whole process, so that pushed frames take less CPU. */
  ownsProcess?: boolean;
  /** Storage that the caller has opened, and will close. */
  backends?: Backends;
}

export interface RunningServer {
  /** The address from this machine, ending in a slash. */
  url: string;
  port: number;
  /** The address for other people: `publicUrl`, or this machine's own when the server listens on all of them. */
  publicBase: string | null;
  /** The address with the server's key, which lists and creates rooms. */
  link: ServerLink;
  homeLink: string;
  context: ServerContext;
  createRoom(name?: string): Promise<{ id: string; links: Record<Role, string> }>;
  /** Stores the edits that wait, disconnects everyone and lets go of the data, within a few seconds. */
  close(): Promise<void>;
}

/** How long each stage of closing may take. */
const DRAIN_TIME = 3000;

function atMost(time: number, work: Promise<unknown>): Promise<unknown> {
  return Promise.race([work, sleep(time, undefined, { ref: false })]);
}

export async function startServer(options: ServerOptions = {}): Promise<RunningServer> {
  const { publicUrl, allowOrigins = [] } = options;
  const checkOrigin = createOriginCheck([...allowOrigins, ...(publicUrl ? [publicUrl] : [])]);
  const subPath = publicUrl ? new URL(publicUrl).pathname.replace(/\/?$/, '/') : '/';
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const log = pino({ level: options.logLevel ?? 'warn' }, options.logStream ?? process.stderr);
  const cluster = clusterSettings(options, process.env);
  // A cluster's drivers are loaded only for a cluster, whose nodes keep nothing of their own.
  const given =
    options.backends ??
    (cluster && (await (await import('./cluster.ts')).openCluster(cluster, limits.roomBytes, log)));
  const data = cluster ? undefined : options.data;
  const dataDirectory = data ? resolve(data) : await mkdtemp(join(tmpdir(), 'ballroom-'));
  const backends = given ?? (await openBackends(dataDirectory, limits));

  async function releaseData(): Promise<void> {
    if (!options.backends) await closeBackends(backends).catch((err) => log.error({ err }, 'storage failed'));
    if (!data) await rm(dataDirectory, { recursive: true, force: true });
  }

  const server = await listen(options.port ?? 0, options.host ?? '127.0.0.1').catch(async (error) => {
    await releaseData();
    throw error;
  });
  const { port, local: url, lan } = addressesOf(server);
  const publicBase = publicUrl ? new URL(subPath, publicUrl).href : lan;
  const backlog = new Backlog(limits.nodeBacklogBytes);
  const services: Services = { ...backends, limits, log, counters: { ...NO_COUNTS }, backlog };
  const closing = new AbortController();
  const closingTasks: (() => void | Promise<void>)[] = [];
  const context: ServerContext = {
    ...services,
    rooms: new Rooms(services),
    jobs: new Jobs(services.blobs),
    dataDirectory,
    publicBase,
    ownsProcess: options.ownsProcess ?? false,
    closing: closing.signal,
    onClose: (task) => void closingTasks.push(task),
  };
  setMaxListeners(0, closing.signal);
  context.rooms.on('deleted', (room) => context.jobs.end(noRoom(), room));
  const sockets = createSockets(context, checkOrigin);
  server.on('request', createApp(startIntake(context), checkOrigin, subPath)).on('upgrade', sockets.upgrade);
  server.on('error', (err) => log.error({ err }, 'connection failed'));
  const collecting = context.rooms.finishDeletions().then(() => keepCollecting(services, closing.signal));
  log.info({ url, publicBase }, 'listening');

  async function drain(): Promise<void> {
    const stopped = once(server.close(), 'close');
    closing.abort();
    const tasks = closingTasks.map(async (task) => task());
    const logged = tasks.map((task) => task.catch((err) => log.error({ err }, 'closing failed')));
    await atMost(DRAIN_TIME, Promise.all([...logged, collecting]));
    context.jobs.end(shuttingDown());
    await atMost(DRAIN_TIME, context.rooms.close());
    sockets.close();
    // A connection whose request ends now would otherwise be kept alive.
    const closeIdle = setInterval(() => server.closeIdleConnections(), 20);
    await atMost(DRAIN_TIME / 3, stopped);
    clearInterval(closeIdle);
    server.closeAllConnections();
    await releaseData();
    log.info('closed');
  }

  const link = { base: url, secret: serverSecret(backends.store.key) };
  let closed: Promise<void> | undefined;
  return {
    url,
    port,
    publicBase,
    link,
    homeLink: formatServerLink(link),
    context,
    async createRoom(name = 'Room'): ReturnType<RunningServer['createRoom']> {
      const room = await context.rooms.create({ name });
      return { id: room.id, links: linksOf(url, room) };
    },
    close(): Promise<void> {
      closed ??= drain();
      return closed;
    },
  };
}
