import { type Deferred, defer } from '../async/deferred.ts';
import { retry } from '../async/retry.ts';
import { packFrame, unpackFrame } from '../chunks/packed-frame.ts';
import type { Description } from '../data/description.ts';
import type { Frame } from '../data/frame.ts';
import { chainFrames } from '../data/join-frames.ts';
import { BallroomError } from '../protocol/errors.ts';
import { type LiveMode, MAX_LIVE_FRAME_BYTES } from '../protocol/live.ts';
import { randomId } from '../room/ids.ts';
import type { Requester } from '../sync/imports.ts';

/** Parts that wait for the server go together, up to this size. */
const BATCH_BYTES = 4 * 2 ** 20;
const MAX_WAITING_BYTES = 4 * MAX_LIVE_FRAME_BYTES;
const MOST_RESENDS = 3;

/** A script's side of one live layer. One request is under way at a time. */
export interface Publisher {
  /** How many pushed frames gave way to a newer one before they were sent. */
  readonly dropped: number;
  /** Copies the frame and returns. Throws if an earlier frame was refused. */
  send(mode: LiveMode, frame: Frame, description: Description): void;
  /** Resolves when the server has all that was sent before this call. */
  sent(): Promise<void>;
  /** Resolves when the server has stored it. A pushed frame that the server has lost is sent again. */
  flush(): Promise<void>;
  /** Flushes if a pushed frame is not known to be stored, for a server that may have been killed with it. */
  rescue(): void;
  /** Gives up on storing what has been sent, when the layer is removed or given other data. */
  abandon(): void;
}

interface Waiting {
  mode: LiveMode;
  bytes: Uint8Array<ArrayBuffer>;
  arrived: Deferred;
}

/** How many of the waiting frames go in the next request. */
function batchLength(waiting: readonly Waiting[]): number {
  let length = 0;
  for (let size = 0; waiting[length]?.mode === 'append'; length++) {
    size += waiting[length].bytes.length;
    if (size > BATCH_BYTES) break;
  }
  return Math.max(1, length);
}

function bodyOf(batch: readonly Waiting[]): Uint8Array<ArrayBuffer> {
  if (batch.length === 1) return batch[0].bytes;
  const parts = batch.map(({ bytes }) => unpackFrame(bytes));
  const joined = chainFrames(parts.map(({ frame }) => frame));
  return packFrame({ ...joined, rows: joined.skipped ? joined.rows : undefined }, parts[0].description);
}

const isLost = (error: unknown): boolean => error instanceof BallroomError && error.code === 'lost';

export function createPublisher(client: Requester, name: string): Publisher {
  const path = `layers/${encodeURIComponent(name)}`;
  const waiting: Waiting[] = [];
  let newest: Deferred | undefined;
  let unflushed: Waiting | undefined;
  /** The pushed frame that the server holds only in memory. */
  let atRisk: Waiting | undefined;
  /** The memory of a frame that a newer one has replaced on the server. New memory for each keeps the collector busy. */
  let spare: ArrayBuffer | undefined;
  let sending = false;
  let failure: Error | undefined;

  async function post(action: string, body?: Uint8Array<ArrayBuffer>): Promise<void> {
    // These two spare fetch a copy of the body, which it would keep for a redirect.
    const init: RequestInit = { method: 'POST', body, redirect: 'error', window: null };
    await retry(async () => (await client.request(`${path}/${action}`, init)).text());
  }

  async function deliver(batch: readonly Waiting[]): Promise<void> {
    const [first] = batch;
    const postBatch = (frames: readonly Waiting[]): Promise<void> =>
      post(`${frames[0].mode}?id=${randomId()}`, bodyOf(frames));
    await postBatch(batch).catch(async (error) => {
      // The parts add to a pushed frame that a killed server took with it.
      if (!isLost(error) || !atRisk) throw error;
      await postBatch([atRisk]);
      await postBatch(batch);
    });
    // A frame that is sent again takes its own place.
    if (atRisk && atRisk.bytes !== first.bytes && first.mode === 'push') spare = atRisk.bytes.buffer;
    atRisk = first.mode === 'push' ? first : undefined;
  }

  async function sendAll(): Promise<void> {
    sending = true;
    while (waiting.length > 0) {
      const batch = waiting.splice(0, batchLength(waiting));
      try {
        await deliver(batch);
        for (const { arrived } of batch) arrived.resolve();
      } catch (error) {
        failure = error as Error;
        for (const { arrived } of [...batch, ...waiting.splice(0)]) arrived.reject(failure);
      }
    }
    sending = false;
  }

  function send(mode: LiveMode, frame: Frame, description: Description): void {
    if (failure) throw failure;
    const bytes = packFrame(frame, description, spare);
    spare = undefined;
    if (bytes.length > MAX_LIVE_FRAME_BYTES) {
      throw new BallroomError('too-large', 'A live frame holds up to 64 MiB. Store this one with set().');
    }
    const replaced = mode === 'push' ? waiting.splice(0) : [];
    if (waiting.reduce((sum, part) => sum + part.bytes.length, 0) > MAX_WAITING_BYTES) {
      throw new BallroomError(
        'too-fast',
        '256 MiB of parts are waiting for the server. Await sent() between them.',
      );
    }
    publisher.dropped += replaced.filter((old) => old.mode === 'push').length;
    // Whoever waits for a replaced frame now waits for this one.
    const arrived = replaced.pop()?.arrived ?? defer();
    for (const old of replaced) arrived.promise.then(old.arrived.resolve, old.arrived.reject);
    enqueue({ mode, bytes, arrived });
  }

  function enqueue(next: Waiting): void {
    newest = next.arrived;
    unflushed = next;
    waiting.push(next);
    if (!sending) void sendAll();
  }

  async function sent(): Promise<void> {
    await newest?.promise;
  }

  async function flush(resends = MOST_RESENDS): Promise<void> {
    const last = unflushed;
    await sent();
    if (!last) return;
    try {
      await post('flush');
    } catch (error) {
      if (!isLost(error) || last.mode !== 'push' || resends === 0) throw error;
      // A newer frame makes up for the lost one.
      if (unflushed === last) enqueue({ ...last, arrived: defer() });
      return flush(resends - 1);
    }
    if (unflushed === last) abandon();
  }

  function rescue(): void {
    // The script's own next flush meets the same failure, and reports it.
    if (unflushed?.mode === 'push') flush().catch(() => {});
  }

  function abandon(): void {
    if (sending) return;
    unflushed = undefined;
    atRisk = undefined;
    spare = undefined;
  }

  const publisher = { dropped: 0, send, sent, flush, rescue, abandon };
  return publisher;
}
