import type { WriteBlob } from '#shared/data/dataset';
import { BallroomError } from '#shared/protocol/errors';
import type { Thinning } from '#shared/protocol/room-file';
import { isDamage } from '../blobs/damage.ts';
import { pack } from '../blobs/packing.ts';
import { FairQueue } from '../jobs/fair-queue.ts';
import { type SnapshotOptions, withSnapshot } from '../live/snapshot.ts';
import type { ServerContext } from '../rooms/context.ts';
import type FitJob from './fit-job.ts';
import { archiveOf } from './write-archive.ts';
import { type HtmlSource, htmlOf } from './write-html.ts';

/** Each holds one blob and the list of its room's. Those that wait hold nothing. */
const EXPORTS_AT_ONCE = 16;

interface ExportOptions extends SnapshotOptions {
  signal: AbortSignal;
  /** Asks for an HTML file in place of an archive. */
  html?: Thinning;
}

/** What a running export has written to temporary files. */
interface DiskUse {
  room: string;
  bytes: number;
}

/** One node's exports of whole rooms. */
export class Exporter {
  readonly #context: ServerContext;
  readonly #queue = new FairQueue(EXPORTS_AT_ONCE);
  readonly #diskUses = new Set<DiskUse>();

  constructor(context: ServerContext) {
    this.#context = context;
  }

  /** Waits for the room's turn, which lasts until `send` has taken the file's bytes. */
  export(
    room: string,
    options: ExportOptions,
    send: (file: { bytes: AsyncIterable<Uint8Array>; thinned?: string }) => Promise<void>,
  ): Promise<void> {
    const { blobs, jobs } = this.#context;
    const { signal, html } = options;
    const use = { room, bytes: 0 };
    return this.#queue.run(room, signal, () =>
      withSnapshot(this.#context, room, options, async (document, readBlob, writeAside) => {
        // The chunks of a live frame or of a thinned layer are not among the room's blobs.
        const readPacked = (hash: string): Promise<Buffer> =>
          blobs.readPacked(room, hash).catch(async (error) => {
            if (!isDamage(error)) throw error;
            return pack(hash, await readBlob(hash));
          });
        if (!html) return send({ bytes: await archiveOf(document, readPacked) });
        const runFitting: HtmlSource['runFitting'] = (input, host) =>
          jobs.run<typeof FitJob>('archive/fit-job', input, { room, lane: 'exports', host, signal });
        const writeBlob = this.#counted(writeAside, use);
        await send(await htmlOf(document, { readBlob, writeBlob, readPacked, runFitting }, html));
      }).finally(() => this.#diskUses.delete(use)),
    );
  }

  /** Any view link can ask for thinned files, so the room's other exports limit what this one may write. */
  #counted(write: WriteBlob, use: DiskUse): WriteBlob {
    this.#diskUses.add(use);
    return async (bytes) => {
      const others = [...this.#diskUses].filter((other) => other !== use && other.room === use.room);
      const held = others.reduce((sum, other) => sum + other.bytes, 0);
      // Of those that pass the limit together, the one that has got furthest goes on.
      const isBehind = others.some((other) => other.bytes > use.bytes);
      use.bytes += bytes.length;
      if (!isBehind || held + use.bytes <= this.#context.limits.exportBytes) return write(bytes);
      throw new BallroomError('too-fast', 'Other large exports of this room are running. Try again shortly.');
    };
  }
}
