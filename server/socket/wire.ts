import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import { BallroomError } from '#shared/protocol/errors';
import type { Holder } from '../rooms/backlog.ts';
import { type Packet, packet } from '../rooms/peer.ts';
import type { Services } from '../rooms/services.ts';
import { frame } from './frame.ts';

/** With this much waiting to be sent, passing news would only arrive stale. */
const BEHIND_BYTES = 256 * 1024;
/** A message this short goes straight to the kernel, unless others wait before it. */
export const SHORT_BYTES = 16 * 1024;
/** The seconds of its rate that a socket may use up at once. */
const BURST_SECONDS = 2;
const BEAT_GROUPS = 20;

/** One socket's flow control: beats, what a slow reader is spared, and how fast a flood is read. */
export abstract class Wire implements Holder {
  protected readonly services: Services;
  protected open = true;
  readonly #socket: WebSocket;
  readonly #stream: Duplex;
  #timer: NodeJS.Timeout;
  /** When the beat that has no answer yet was sent. */
  #beatAt: number | undefined;
  #late = false;
  #missedNews = false;
  #roundTrip = 0;
  /** The time by which all that it has sent is paid for. */
  #paidAt = 0;

  constructor(socket: WebSocket, stream: Duplex, services: Services) {
    this.services = services;
    this.#socket = socket;
    this.#stream = stream;
    const silent = (): void => this.end(new BallroomError('too-slow', 'The first message must be a hello.'));
    this.#timer = setTimeout(silent, services.limits.silence);
  }

  /**
   * Writes past `ws`, which would frame a broadcast again for each socket: that takes a tenth more CPU in the
   * lecture of the server benchmark. Without compression `ws` queues nothing, so the order holds.
   */
  send(message: Packet): void {
    if (!this.#takesMore()) return;
    message.framed ??= frame(message);
    this.#stream.write(message.framed, this.#account(message.framed));
  }

  sendPieces(pieces: readonly Buffer[]): void {
    // Copying a short message costs less than a write for each piece.
    const fragments = pieces.every(({ length }) => length < SHORT_BYTES) ? [Buffer.concat(pieces)] : pieces;
    if (!this.#takesMore()) return;
    for (const [index, bytes] of fragments.entries())
      this.#socket.send(bytes, { binary: false, fin: index === fragments.length - 1 }, this.#account(bytes));
  }

  offer(news: Packet): void {
    this.#missedNews ||= this.#late || this.#stream.writableLength > BEHIND_BYTES;
    if (!this.#missedNews) this.send(news);
    // Its answer is how the server learns that the reader has caught up.
    else if (this.#beatAt === undefined) this.#sendBeat();
  }

  /** Proxies drop close codes and scripts cannot read them, so the reason goes in a message. */
  end(reason: BallroomError): void {
    if (!this.open) return;
    if (reason.code === 'too-fast' || reason.code === 'too-slow') this.services.counters.droppedSockets++;
    this.send(packet({ type: 'error', ...reason.toJSON() }));
    this.#socket.resume();
    this.#socket.close(reason.code === 'unavailable' ? 1012 : 1008);
    this.closed();
  }

  drop(): void {
    if (this.open) this.services.counters.droppedSockets++;
    this.#socket.terminate();
    this.closed();
  }

  closed(): void {
    if (!this.open) return;
    this.open = false;
    clearTimeout(this.#timer);
    // The room may be in the middle of a broadcast or a census.
    queueMicrotask(() => this.left());
  }

  protected abstract left(): void;

  protected abstract resync(): void;

  protected startBeating(): void {
    clearTimeout(this.#timer);
    // In a few groups: a crowd that joined at once is not asked at once, and the process is not woken for each.
    const step = this.services.limits.beatInterval / BEAT_GROUPS;
    const wait = step * Math.ceil(BEAT_GROUPS * Math.random()) - (performance.now() % step);
    this.#timer = setTimeout(() => this.#beat(), wait);
  }

  protected heardBeat(): void {
    if (this.#beatAt === undefined) return;
    this.#roundTrip = Math.min(this.#roundTrip || Number.POSITIVE_INFINITY, performance.now() - this.#beatAt);
    this.#beatAt = undefined;
    this.#late = false;
    if (this.#missedNews) this.resync();
    this.#missedNews = false;
  }

  /** Stops reading from a socket that is over its rate, until it is not. */
  protected charge(cost: number): void {
    const now = performance.now();
    this.#paidAt = Math.max(this.#paidAt, now) + (1000 * cost) / this.services.limits.messageRate;
    const wait = this.#paidAt - now - 1000 * BURST_SECONDS;
    if (wait <= 0 || this.#socket.isPaused) return;
    this.#socket.pause();
    this.#resumeWhenPaid();
  }

  #resumeWhenPaid(): void {
    const wait = this.#paidAt - performance.now() - 1000 * (BURST_SECONDS - 0.05);
    if (wait <= 0 || !this.open) this.#socket.resume();
    else setTimeout(() => this.#resumeWhenPaid(), wait).unref();
  }

  /** The kernel's buffers hide a reader who has stopped. An answer to a beat shows that all before it was read. */
  #beat(): void {
    const { beatInterval, silence } = this.services.limits;
    this.#timer = setTimeout(() => this.#beat(), beatInterval);
    if (this.#beatAt === undefined) this.#sendBeat();
    else if (performance.now() - this.#beatAt < silence) this.#late = true;
    else this.end(new BallroomError('too-slow', 'This connection stopped reading.'));
  }

  #sendBeat(): void {
    this.#beatAt = performance.now();
    this.send(packet({ type: 'beat', time: Math.round(Date.now() + this.#roundTrip / 2) }));
  }

  #takesMore(): boolean {
    if (this.open && this.#stream.writableLength > this.services.limits.backlogBytes) this.drop();
    return this.open && this.#socket.readyState === this.#socket.OPEN;
  }

  /** For bytes that may have to wait, gives what to call once they are written, or never will be. */
  #account(bytes: Buffer): (() => void) | undefined {
    this.services.counters.bytesSent += bytes.length;
    const mayWait = this.#stream.writableLength > 0 || bytes.length >= SHORT_BYTES;
    return mayWait ? this.services.backlog.hold(this, bytes) : undefined;
  }
}
