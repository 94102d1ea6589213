import type { Description } from '../balls/description.ts';
import type { Frame } from '../balls/frame.ts';
import { joinFrames } from '../balls/join-frames.ts';
import { packFrame, unpackFrame } from '../balls/packed-frame.ts';
import { type LiveMode, MAX_LIVE_FRAME_BYTES } from '../protocol/live.ts';
import { createId, type Requester } from './imports.ts';
import { retry } from './retry.ts';

/** Parts that wait for the server go together, up to this size. */
const BATCH_BYTES = 4 * 2 ** 20;
const MAX_WAITING_BYTES = 4 * MAX_LIVE_FRAME_BYTES;

/** A script's side of one live layer. One request is under way at a time. */
export interface Publisher {
  /** How many pushed frames gave way to a newer one before they were sent. */
  readonly dropped: number;
  /** Copies the frame and returns. Throws if an earlier frame was refused. */
  send(mode: LiveMode, frame: Frame, description: Description): void;
  /** Resolves when the server has all that was sent. */
  sent(): Promise<void>;
  /** Resolves when the server has stored it. */
  flush(): Promise<void>;
}

interface Waiting {
  mode: LiveMode;
  bytes: Uint8Array<ArrayBuffer>;
}

function takeBatch(waiting: Waiting[]): Waiting {
  let length = 0;
  for (let size = 0; waiting[length]?.mode === 'append'; length++) {
    size += waiting[length].bytes.length;
    if (size > BATCH_BYTES) break;
  }
  const batch = waiting.splice(0, Math.max(1, length));
  if (batch.length === 1) return batch[0];
  const parts = batch.map(({ bytes }) => unpackFrame(bytes));
  return {
    mode: 'append',
    bytes: packFrame(joinFrames(parts.map(({ frame }) => frame)), parts[0].description),
  };
}

export function createPublisher(client: Requester, name: string): Publisher {
  const path = `layers/${encodeURIComponent(name)}`;
  const waiting: Waiting[] = [];
  let sending: Promise<void> | undefined;
  let failure: unknown;
  let unstored = false;

  async function post(address: string, body?: Uint8Array<ArrayBuffer>): Promise<void> {
    await retry(async () => (await client.request(address, { method: 'POST', body })).arrayBuffer());
  }

  async function sendAll(): Promise<void> {
    try {
      while (waiting.length > 0) {
        const { mode, bytes } = takeBatch(waiting);
        await post(`${path}/${mode}?id=${createId()}`, bytes);
        unstored = true;
      }
    } catch (error) {
      failure = error;
    }
    sending = undefined;
  }

  function send(mode: LiveMode, frame: Frame, description: Description): void {
    if (failure) throw failure;
    const bytes = packFrame(frame, description);
    if (bytes.length > MAX_LIVE_FRAME_BYTES) {
      throw new RangeError(`A live frame holds up to 64 MiB, and this has ${bytes.length} bytes. Use set().`);
    }
    if (mode === 'push') publisher.dropped += waiting.splice(0).filter((old) => old.mode === 'push').length;
    if (waiting.reduce((sum, part) => sum + part.bytes.length, 0) > MAX_WAITING_BYTES) {
      throw new RangeError('256 MiB of parts are waiting for the server. Await sent() between parts.');
    }
    waiting.push({ mode, bytes });
    sending ??= sendAll();
  }

  async function sent(): Promise<void> {
    await sending;
    if (failure) throw failure;
  }

  async function flush(): Promise<void> {
    await sent();
    if (!unstored) return;
    await post(`${path}/flush`);
  }

  const publisher = { dropped: 0, send, sent, flush };
  return publisher;
}
