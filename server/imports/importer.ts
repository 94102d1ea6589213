import { setTimeout as sleep } from 'node:timers/promises';
import { BallroomError } from '#shared/protocol/errors';
import type { ImportResult, ImportStatus } from '#shared/protocol/imports';
import type { ImportNotice } from '#shared/protocol/notices';
import { getValue, setValue } from '../bus/values.ts';
import type { JobHost, JobProgress } from '../jobs/job.ts';
import type { ServerContext } from '../rooms/context.ts';
import { shuttingDown } from '../rooms/rooms.ts';
import { failed } from '../storage-failure.ts';
import { DraftBlobs } from './draft-blobs.ts';

const BEAT = 250;
/** An import that has been silent this long was lost with its node. */
const RUNNING_LIFETIME = 10_000;
const ENDED_LIFETIME = 10 * 60_000;
const ERROR_NOTICE_LIFETIME = 5000;
/** The pieces of a smaller upload can wait for the collector. */
const MANY_PIECES = 4;
const JUST_STARTED: ImportStatus = { state: 'reading', progress: 0, frames: 0 };

export interface Import {
  room: string;
  /** Also the draft of its upload. */
  id: string;
  layer: string;
  name: string;
  /** The uploaded blobs that it reads. */
  pieces: string[];
  /** Reads the data, and commits it in one operation. */
  work(host: Omit<JobHost, 'readLive'>, signal: AbortSignal): Promise<ImportResult>;
}

const statusKey = ({ room, id }: Import): string => `import:${room}:${id}`;
/** Holds the id of the one import that may go on into this layer. */
const turnKey = (room: string, layer: string): string => `import-turn:${room}:${layer}`;

/** Runs imports. What other nodes need to know of one is on the bus, so any node can report on it or cancel it. */
export class Importer {
  readonly #context: ServerContext;
  readonly #running = new Map<string, Promise<ImportStatus>>();

  constructor(context: ServerContext) {
    this.#context = context;
  }

  /** Starts the import unless it has been started, and gives its status when it ends or after `patience`. */
  async ask(wanted: Import, patience: number): Promise<ImportStatus> {
    const { bus, closing } = this.#context;
    const key = statusKey(wanted);
    if (closing.aborted) throw shuttingDown();
    if (!this.#running.has(key) && (await bus.claim(key, RUNNING_LIFETIME))) {
      this.#running.set(
        key,
        this.#run(wanted).finally(() => this.#running.delete(key)),
      );
    }
    const running = this.#running.get(key) ?? [];
    const read = async (): Promise<ImportStatus> => (await getValue<ImportStatus>(bus, key)) ?? JUST_STARTED;
    const status = await read();
    if (status.state !== 'reading') return status;
    return (await Promise.race([sleep(patience, undefined), running].flat())) ?? read();
  }

  cancel(room: string, layer: string): Promise<void> {
    return setValue(this.#context.bus, turnKey(room, layer), '', ENDED_LIFETIME);
  }

  async drained(): Promise<void> {
    await Promise.allSettled(this.#running.values());
  }

  async #run(wanted: Import): Promise<ImportStatus> {
    const { bus, rooms, store, closing, log } = this.#context;
    const { room, layer, name, pieces } = wanted;
    const blobs = new DraftBlobs(this.#context, room, wanted.id);
    const notice: ImportNotice = { kind: 'import', layer, name, progress: 0, manifest: null, error: null };
    let status: ImportStatus;
    try {
      await store.drafts.renew(room, wanted.id).catch(failed);
      status = { state: 'done', result: await this.#supervise(wanted, blobs, notice) };
      await rooms.clearNotice(room, notice);
    } catch (error) {
      if (closing.aborted) {
        // Its pieces stay, and the next request for it starts it again on another node.
        await Promise.allSettled([bus.delete(statusKey(wanted)), rooms.clearNotice(room, notice)]);
        return JUST_STARTED;
      }
      if (!(error instanceof BallroomError)) log.error({ room, err: error }, 'import failed');
      const { code, message } =
        error instanceof BallroomError
          ? error
          : new BallroomError('internal', `${name}: the server failed to read it. The cause is in its log.`);
      status = { state: 'failed', code, message };
      if (code === 'cancelled') await rooms.clearNotice(room, notice);
      else await rooms.publishNotice(room, { ...notice, error: message }, ERROR_NOTICE_LIFETIME);
    }
    const added = status.state === 'failed';
    await this.#whileAlive(wanted, () =>
      blobs.discard({ added, pieces: added || pieces.length > MANY_PIECES ? pieces : [] }),
    ).catch((err) => log.warn({ room, err }, 'blobs left for collection'));
    await setValue(bus, statusKey(wanted), status, ENDED_LIFETIME).catch(() => {});
    return status;
  }

  /** Keeps other nodes from taking the import for lost. */
  async #whileAlive(wanted: Import, tidy: () => Promise<void>): Promise<void> {
    const { bus } = this.#context;
    const alive = setInterval(() => {
      setValue(bus, statusKey(wanted), { ...JUST_STARTED, progress: 1 }, RUNNING_LIFETIME).catch(() => {});
    }, RUNNING_LIFETIME / 4);
    await tidy().finally(() => clearInterval(alive));
  }

  /** Does the work, while telling the room how far it is and watching for a reason to stop. */
  async #supervise(wanted: Import, blobs: DraftBlobs, notice: ImportNotice): Promise<ImportResult> {
    const { bus, rooms, closing } = this.#context;
    const { room, id, layer, name } = wanted;
    const stop = new AbortController();
    const progress: JobProgress = { share: 0, frames: 0, manifest: null };
    const ended = new AbortController();

    async function beat(): Promise<void> {
      await rooms.open(room);
      const turn = await getValue<string>(bus, turnKey(room, layer));
      if (turn !== undefined && turn !== id) {
        stop.abort(
          new BallroomError('cancelled', `${name}: ${turn ? 'newer data took its place' : 'cancelled'}.`),
        );
      }
      const { share, frames, manifest } = progress;
      await setValue(bus, statusKey(wanted), { state: 'reading', progress: share, frames }, RUNNING_LIFETIME);
      await rooms.publishNotice(room, { ...notice, progress: share, manifest }, RUNNING_LIFETIME);
    }

    await setValue(bus, turnKey(room, layer), id, ENDED_LIFETIME);
    const beating = (async () => {
      while (!ended.signal.aborted) {
        await beat().catch((error) => error.code === 'no-room' && stop.abort(error));
        await sleep(BEAT, undefined, { signal: ended.signal }).catch(() => {});
      }
    })();
    closing.addEventListener('abort', () => stop.abort(), { signal: ended.signal });
    try {
      const report = async (news: Partial<JobProgress>): Promise<void> => void Object.assign(progress, news);
      return await wanted.work({ readBlob: blobs.readBlob, writeBlob: blobs.writeBlob, report }, stop.signal);
    } finally {
      ended.abort();
      await beating;
    }
  }
}
